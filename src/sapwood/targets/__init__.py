"""What a tree predicts. Each kind of target is a folder here, with its `Target`, `NodeStatistics` and `NodeSummary`."""
