"""Turns the tables that Python users hold (pandas, Polars, Arrow, NumPy, lists) into what trees read."""
