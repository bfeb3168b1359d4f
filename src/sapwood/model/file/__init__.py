"""The model file: its format, and reading and writing it."""
