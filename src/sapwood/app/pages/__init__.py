"""What each address answers. A handler takes a `Visit`, and runs on a thread so that no page waits for another."""
