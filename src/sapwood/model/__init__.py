"""A trained tree: its nodes, its answers and its file. Nothing here knows how trees are grown."""
