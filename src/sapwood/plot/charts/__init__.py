"""The charts that serve any kind of target."""
