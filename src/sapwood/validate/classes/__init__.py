"""Scores and evaluations that are about classes by nature."""
