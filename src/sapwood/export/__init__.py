"""A model as text, rules or code."""
