"""Sends rows down a tree, and sums what the answers are worth."""
