"""All compiled code. It imports none of our logic, and loads Numba only when a kernel first runs compiled."""
