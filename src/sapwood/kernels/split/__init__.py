"""Finds the best split of one node."""
