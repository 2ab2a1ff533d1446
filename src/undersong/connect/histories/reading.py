"""Recognising a history by its content, and reading it."""

import re
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import polars as pl

from undersong.connect.histories import flattening, unpacking
from undersong.connect.histories.layouts import LASTFM_WITHOUT_HEADER, LAYOUTS, Layout
from undersong.connect.histories.plays import check_count, plays
from undersong.connect.histories.records import BadJsonError, is_json, records
from undersong.connect.tables import (
    LARGEST_BYTES,
    MOST_FAULTS,
    MOST_LINES,
    BadTableError,
    Columns,
    Table,
    TooManyFaultsError,
    fold_header,
    parse_table,
)
from undersong.connect.text import count_lines
from undersong.domain.clock import local_time, utc_offset_s
from undersong.domain.listen import Outcome

_START_BYTES, _SAMPLE = 1 << 16, 100
_TRIED_FROM_BYTES = 1 << 20
_MARGIN = 1.2
"""For rows that are longer further on than at a table's start."""
_NAMED_AS_HISTORY = re.compile(r"(?:history|endsong)[^/]*$", re.IGNORECASE)
# What a playlist has under "Date" or "Time".
_YEAR_OR_LENGTH = r"^(?:\d{1,4}(?:[.,]\d+)?(?:[Ee]\+0[0-3])?|\d\d?(?::\d\d){1,2})$"
_DATE_AND_TIME = re.compile(r"(?:\d{4}|\d[-/.]\w+[-/.]\d).*\d:\d\d")
_NO_HISTORY = (
    "it holds no plays that are known here, so give an export of Spotify, Last.fm or ListenBrainz, "
    "Apple Music's Play History Daily Tracks, or a table with the columns date, artist and title"
)


class Fault(NamedTuple):
    file: str
    line: int
    reason: str

    def as_error(self, more: str = "") -> BadTableError:
        return BadTableError(self.file, self.reason + more, self.line)


@dataclass(frozen=True, slots=True, eq=False)
class Log:
    plays: pl.DataFrame
    """`source`, `at` in seconds since the epoch, `offset_s`, `artist`, `title`, `outcome`,
    `heard_s`, `left_s`, `rank` in a chart, and `nth` among equal plays. Null is not known."""
    faults: tuple[Fault, ...] = ()
    """Rows that were left out."""
    not_music: int = 0
    """Rows that are no play of music, such as podcasts."""
    passed_over: tuple[str, ...] = ()
    """Files of a folder or a ZIP that hold no plays."""


def is_history(path: Path) -> bool:
    """For a single file. Any JSON is taken for one, and reading it tells whether that is so."""
    for name, file in unpacking.files(path):
        with unpacking.reading(name):
            return is_json(start := _start(file)) or _starts_a_history(start, name)
    return False


def read_history(path: Path, *, date_order: str | None = None) -> Log:
    """Every play in a file, a folder or a ZIP. One that several files hold comes once."""
    logs, others, count, bundle = [], [], 0, unpacking.is_bundle(path)
    for name, file in unpacking.files(path):
        with unpacking.reading(name):
            if is_json(start := _start(file)):
                log = _read_json(file, name, date_order, among_others=bundle)
            elif not bundle or _starts_a_history(start, name):
                log = _read_table(file, name, date_order)
            else:
                log = None
        if log is None:
            others.append(name)
        else:
            logs.append(log)
            check_count(count := count + len(log.plays) + len(log.faults), str(path))
    if not logs:
        raise BadTableError(str(path), _NO_HISTORY)
    found = pl.concat(log.plays for log in logs).unique(maintain_order=True)
    faults = tuple(fault for log in logs for fault in log.faults)
    if len(faults) > len(found):
        raise faults[0].as_error(" (most rows are bad, so none was taken)")
    return Log(found, faults, sum(log.not_music for log in logs), tuple(others))


def read_plays(
    path: Path, *, date_order: str | None = None, on_fault: Callable[[Fault], object] | None = None
) -> pl.DataFrame:
    """`Log.plays` in time order with each one's local `date`, without skips and false starts.

    Where a source gives only UTC, the date is by this computer's present offset.
    """
    log = read_history(path, date_order=date_order)
    if on_fault:
        for fault in log.faults:
            on_fault(fault)
    local_s = pl.col("at") + pl.col("offset_s").fill_null(utc_offset_s(local_time()))
    heard = log.plays.filter(
        pl.col("outcome").is_in([Outcome.FINISHED.value, Outcome.PLAYED.value])
    )
    dated = heard.with_columns(date=pl.from_epoch(local_s.cast(pl.Int64)).dt.date())
    return dated.sort("at", maintain_order=True)


def check_header(table: Table) -> None:
    """Refuse what may be plays under no header. Nothing in a name says whose or what it is."""
    first = next((row for row in table.head() if sum(map(bool, row)) > 2), ())
    if timed := [place for place, cell in enumerate(first, 1) if _DATE_AND_TIME.search(cell)]:
        raise BadTableError(
            table.name,
            f"it has no header, and its times are in column {timed[0]} and not in Last.fm's "
            "fourth, so put a line above its rows that names its columns, such as date, artist "
            "and title",
        )


def _start(file: IO[bytes]) -> bytes:
    start = file.read(_START_BYTES)
    file.seek(0)
    return start


def _starts_a_history(start: bytes, name: str) -> bool:
    """Whole lines are tried, and fewer if a quotation runs past the last of them."""
    lines = start.splitlines(keepends=True)
    for count in len(lines) - (len(start) == _START_BYTES), 1:
        try:
            return _recognised(parse_table(b"".join(lines[:count]), name)) is not None
        except BadTableError:
            continue
    return False


def _recognised(table: Table) -> tuple[Layout, Columns] | None:
    for layout in LAYOUTS:
        columns = table.find(layout.spellings, needs=layout.needs, fold=_fold, faults={})
        if columns is None:
            continue
        dates = columns["date"].head(_SAMPLE).drop_nulls()
        if 2 * dates.str.contains(_YEAR_OR_LENGTH).sum() <= len(dates):
            return layout, columns
    # Under any header, a fourth column of times is something else, such as the sunrise.
    fourth = [row[3] for row in table.head() if len(row) > 3 and row[3]]
    if fourth and _DATE_AND_TIME.search(fourth[0]):
        columns = table.by_position({"artist": 0, "title": 2, "date": 3}, faults={})
        if columns is not None:
            return LASTFM_WITHOUT_HEADER, columns
    return None


def _fold(header: str) -> str:
    """lastfmstats.com writes the listener's name into a header, as in "Date#ada"."""
    return fold_header(re.sub(r"^Date#.*", "Date", header))


def _read_table(file: IO[bytes], name: str, date_order: str | None) -> Log | None:
    content = file.read(LARGEST_BYTES + 1)
    # Where the start is so bad that a part would do for a refusal, the rest is spared.
    if _TRIED_FROM_BYTES < len(content) <= LARGEST_BYTES:
        faults = _count_faults(content[:_START_BYTES], name, date_order)
        enough = _START_BYTES * (2 + round(_MARGIN * MOST_FAULTS / max(faults, 1)))
        if enough < len(content) / 2 and count_lines(content) <= MOST_LINES:
            _count_faults(content[:enough], name, date_order)
    return _log_of_table(content, name, date_order)


def _count_faults(part: bytes, name: str, date_order: str | None) -> int:
    """Any other failure may come of the cut, and is left for the whole table to show."""
    try:
        log = _log_of_table(part, name, date_order)
    except TooManyFaultsError:
        raise
    except BadTableError:
        return 0
    return len(log.faults) if log else 0


def _log_of_table(content: bytes, name: str, date_order: str | None) -> Log | None:
    found = _recognised(parse_table(content, name))
    return None if found is None else _log(*found, date_order)


def _read_json(
    file: IO[bytes], name: str, date_order: str | None, *, among_others: bool
) -> Log | None:
    sample: list[Any] = []
    # What else an export holds need not be sound, and a broken history fails again below.
    excused = among_others and not _NAMED_AS_HISTORY.search(name)
    with suppress(BadTableError) if excused else nullcontext():
        sample.extend(record for _, record in islice(records(file, name), _SAMPLE))
    for layout in LAYOUTS:
        wanted = flattening.paths(sample, layout.spellings)
        if wanted.keys() >= set(layout.needs):
            break
    else:
        return None

    def located(faults: Mapping[int, str]) -> tuple[Fault, ...]:
        """From records' places to their lines, for which the file is read again."""
        up_to_last = islice(records(file, name), max(faults) + 2 if faults else 0)
        lines = [line for line, _ in up_to_last]
        crowded = len(set(lines)) < len(lines)
        return tuple(
            Fault(name, lines[place], f"in record {place + 1:,}, {reason}" if crowded else reason)
            for place, reason in faults.items()
        )

    try:
        log = _log(layout, flattening.flatten(file, wanted, name, sample), date_order)
    except BadTableError as error:
        if error.line is None or isinstance(error, BadJsonError):
            raise
        raise located({error.line: error.clause})[0].as_error() from error
    return replace(log, faults=located({place: reason for _, place, reason in log.faults}))


def _log(layout: Layout, columns: Columns, date_order: str | None) -> Log:
    music = layout.music(columns)
    found, noted = plays(layout, music, date_order), columns.faults or {}
    faults = tuple(Fault(columns.name, *fault) for fault in sorted(noted.items()))
    sound, of_music = (len(x.where(~x["line"].is_in(list(noted)))) for x in (columns, music))
    return Log(found, faults, sound - of_music)
