"""CSV: our own, and the tables that Exportify, iTunes, Soundiiz and TuneMyMusic export."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from undersong.connect.playlists.entry import Entry, Listing, seconds
from undersong.connect.playlists.locations import as_line
from undersong.names import one_line

if TYPE_CHECKING:
    from undersong.connect.tables import Columns, Table

_SPELLINGS = {
    "title": [
        *("track name", "track title", "song name", "song title", "title", "song", "name", "track"),
        *("titelname", "titel", "titre", "nom", "título", "nombre", "titolo", "nome"),
    ],
    "artist": [
        *("artist name(s)", "artist name", "artist", "artists", "track artist", "creator"),
        *("performer", "künstler", "interpret", "artiste", "artista", "album artist"),
    ],
    "album": ["album name", "album title", "album", "release"],
    "duration_ms": ["track duration (ms)", "duration (ms)", "length (ms)"],
    "duration": [
        *("duration (s)", "duration (sec)", "duration (seconds)", "duration", "length", "time"),
        *("total time", "dauer", "durée", "duración", "durata"),
    ],
    "location": [
        *("path", "file path", "location", "file", "file name", "url", "uri"),
        *("ort", "speicherort", "emplacement", "ubicación", "posizione"),
    ],
    "start": ["start_s"],
    "end": ["end_s"],
    "playlist": ["playlist name", "playlist"],
}
# No track lasts this many seconds, nor so few milliseconds.
_SURELY_MS = 10_000

_HEADER = "position", "title", "artist", "album", "duration_s", "path", "start_s", "end_s"
# A spreadsheet takes such a cell for a formula, unless an apostrophe comes first. A cell that has
# apostrophes there already gets one more, so that reading can always take one away.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def write(entries: Iterable[Entry], title: str, remark: str) -> str:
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


def is_listing(table: "Table") -> bool:
    """Whether a header names tracks. So does a history's, which has dates as well."""
    return _columns(table, {}) is not None


def parse(table: "Table") -> Listing | None:
    """None if no header names titles or paths."""
    faults: dict[int, str] = {}
    if (columns := _columns(table, faults)) is None:
        return None
    names = tuple(columns["playlist"].drop_nulls().unique(maintain_order=True))
    title, parts = (names[0], ()) if len(names) == 1 else ("", names)
    # A duration only helps to choose, so one that cannot be read is no fault of its row.
    return Listing(_entries(columns), title, bad_rows=dict(faults), parts=parts)


def _columns(table: "Table", faults: dict[int, str]) -> "Columns | None":
    found = (table.find(_SPELLINGS, needs=[key], faults=faults) for key in ("title", "location"))
    return next((columns for columns in found if columns is not None), None)


def _entries(columns: "Columns") -> Iterator[Entry]:
    fields = "location", "artist", "title", "album", "duration", "duration_ms", "start", "end"
    texts = [map(_from_text, columns[field].fill_null("")) for field in fields]
    milliseconds = columns.numbers("duration_ms", whole=True)
    for ms, *cells in zip(milliseconds, *texts, strict=True):
        location, artist, title, album, duration, written_ms, start, end = cells
        duration_s = ms / 1000 if ms else seconds(written_ms, unit_s=0.001) or seconds(duration)
        if duration_s and duration_s >= _SURELY_MS:
            duration_s /= 1000
        if location or title or artist:
            yield Entry(
                location=location,
                artist=artist,
                title=title,
                album=album,
                duration_s=duration_s,
                start_s=seconds(start),
                end_s=seconds(end),
            )


def _from_text(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _as_text(cell: str) -> str:
    cell = one_line(cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell
