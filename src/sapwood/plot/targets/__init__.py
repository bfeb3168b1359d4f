"""The drawing that depends on the kind of target."""
