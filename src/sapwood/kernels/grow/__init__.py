"""Grows a tree: which node is next, its histogram, and dealing its rows to its children."""
