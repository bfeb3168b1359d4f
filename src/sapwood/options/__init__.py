"""The algorithms and the options of a tree. The command's help reads them, so importing them loads no NumPy."""
