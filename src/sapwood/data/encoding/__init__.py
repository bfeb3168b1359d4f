"""From typed columns, whichever library or file they came from, to the floats and codes that trees read."""
