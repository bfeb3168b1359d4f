"""The sizes past which sapwood refuses a job, so that a mistake fails quickly and in bounded memory."""

MAX_CLASSES = 2_000
MAX_LEVELS = 1_000_000
MAX_COLUMNS = 50_000
MAX_ROWS = 2_000_000_000
MAX_GRID_CELLS = 100_000
MAX_WORKBOOK_BYTES = 2 * 1024**3
"""Of a workbook once unpacked."""
MAX_MODEL_BYTES = 512 * 1024**2
MAX_TREE_ENTRIES = 200_000_000
"""Nodes times classes."""
