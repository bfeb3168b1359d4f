"""From bytes to cells. Each subclass of `RawTable` in a module here is a format, and needs no registering.

Every module here is imported when the first file is opened, so each imports its library inside a function.
"""
