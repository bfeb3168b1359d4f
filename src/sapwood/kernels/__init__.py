"""All compiled code. It imports nothing else of ours, and loads Numba only when a kernel first runs compiled."""
