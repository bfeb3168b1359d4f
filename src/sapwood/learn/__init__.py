"""Grows and prunes trees."""
