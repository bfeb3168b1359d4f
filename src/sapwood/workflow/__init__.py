"""The jobs that the commands and the app share, from a file to files."""
