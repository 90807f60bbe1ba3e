"""Sizes past which a file is refused. Each is far above any survey's."""

MB = 1_000_000

CELL_CHARACTERS = 100_000
ROW_BYTES = 1 * MB
ROW_LINES = 200
COLUMNS = 16_384  # Excel's own limit

# Workbooks, Stata and SPSS files and JSON arrays are held in memory whole. CSV and JSON Lines have no size limit.
LOADED_BYTES = 250 * MB
LOADED_CELLS = 10_000_000
JSON_ARRAY_BYTES = 50 * MB
