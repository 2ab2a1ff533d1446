"""CSV: a row a track, under a header."""

import csv
import io
import re
from collections.abc import Iterable

from undersong.connect.playlists.entry import Entry
from undersong.connect.playlists.locations import as_line
from undersong.names import one_line

_HEADER = "position", "title", "artist", "album", "duration_s", "path", "start_s", "end_s"
# A spreadsheet takes such a cell for a formula, unless an apostrophe comes first. A cell that has
# apostrophes there already gets one more, so that reading can always take one away.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def write(entries: Iterable[Entry], title: str) -> str:
    """It starts with a byte order mark, without which Excel does not read UTF-8."""
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(_HEADER)
    for position, entry in enumerate(entries, 1):
        names = map(_as_text, (entry.title, entry.artist, entry.album))
        times = entry.duration_s, entry.start_s, entry.end_s
        duration, *span = ("" if time_s is None else f"{time_s:.2f}" for time_s in times)
        rows.writerow([position, *names, duration, _as_text(as_line(entry.location)), *span])
    return "\ufeff" + text.getvalue()


def _as_text(cell: str) -> str:
    cell = one_line(cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell
