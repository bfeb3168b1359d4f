"""Reading tables as people save them, and writing them back.

Every format becomes a `Grid` of cells, so the rules for headers, types, missing words and identifiers are written once.
"""

from sapwood.data.files.new import Batch, NewTable, read_new
from sapwood.data.files.options import ReadOptions, Roles
from sapwood.data.files.reading import ColumnReading, Reading
from sapwood.data.files.sheets import fits_a_sheet
from sapwood.data.files.training import TrainingTable, inspect_table, read_table, read_training
from sapwood.data.files.writer import TableWriter, append_columns, write_table

__all__ = [
    "Batch",
    "ColumnReading",
    "NewTable",
    "ReadOptions",
    "Reading",
    "Roles",
    "TableWriter",
    "TrainingTable",
    "append_columns",
    "fits_a_sheet",
    "inspect_table",
    "read_new",
    "read_table",
    "read_training",
    "write_table",
]
