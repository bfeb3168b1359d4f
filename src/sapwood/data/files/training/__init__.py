"""A whole file in memory, to learn from: which column is the target, which are features, and what to say of it."""
