"""Delimited tables, as programs export them and as people save them from a spreadsheet."""

from undersong.connect.tables.columns import Columns
from undersong.connect.tables.errors import (
    MOST_FAULTS,
    BadTableError,
    TooManyFaultsError,
    note_fault,
)
from undersong.connect.tables.reading import LARGEST_BYTES, MOST_LINES, parse_table, read_table
from undersong.connect.tables.table import Table, fold_header

__all__ = [
    "LARGEST_BYTES",
    "MOST_FAULTS",
    "MOST_LINES",
    "BadTableError",
    "Columns",
    "Table",
    "TooManyFaultsError",
    "fold_header",
    "note_fault",
    "parse_table",
    "read_table",
]
