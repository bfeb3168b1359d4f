"""The one-pass grid search, and what its answers are worth."""
