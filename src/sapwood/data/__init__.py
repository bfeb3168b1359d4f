"""From a user's table, in a file or in a frame, to the dataset that trees learn from.

`files` reads a file into a frame of typed columns, `frames` takes any frame apart, and `encoding` turns its columns
into the floats that trees read. So a file and a frame become a `Dataset` in the same way.
"""
