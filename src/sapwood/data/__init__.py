"""From a user's table, in a file or in a frame, to the dataset that trees learn from."""
