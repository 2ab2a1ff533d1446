"""Listening histories and charts, as services export them and as people keep them in tables."""

from undersong.connect.histories.echoes import find_echoes
from undersong.connect.histories.reading import (
    Fault,
    Log,
    check_header,
    is_history,
    read_history,
    read_plays,
)
from undersong.connect.histories.unpacking import is_bundle

__all__ = [
    "Fault",
    "Log",
    "check_header",
    "find_echoes",
    "is_bundle",
    "is_history",
    "read_history",
    "read_plays",
]
