"""What each address answers. A handler runs on a thread of its own, so that no page waits for another."""
