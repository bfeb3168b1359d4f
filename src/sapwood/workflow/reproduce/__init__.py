"""Writes down a job twice over: as the command, and as the Python script, that repeat it."""
