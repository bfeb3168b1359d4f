"""The drawing that is about classes."""
