"""A target of classes. A node's statistics are the weight of each class, and its outputs are their shares."""
