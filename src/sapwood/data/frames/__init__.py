"""Taking apart the tables that Python users hold (pandas, Polars, Arrow, NumPy, lists) into typed columns."""
