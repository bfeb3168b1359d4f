"""What each output format provides."""

from typing import Protocol

import polars as pl


class Sink(Protocol):
    def write(self, frame: pl.DataFrame, header: list[str]) -> None:
        """Add a batch, whose columns are called by their `working_name`."""
