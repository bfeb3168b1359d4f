"""Finds rows that are copies of others. Parted between folds, they let a tree pass by memory alone."""

from sapwood.validate.copies.finding import Copies, find_copies

__all__ = ["Copies", "find_copies"]
