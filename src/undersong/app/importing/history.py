"""Importing a listening history: all of its plays are kept, whether or not the library has them."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path
from sys import intern

import polars as pl

from undersong.app.importing.result import BadRow, Imported, Kind, Miss
from undersong.connect.histories import Log, find_echoes, read_history
from undersong.names.songs import look_up, loosest, song_index, song_key
from undersong.store import imports
from undersong.store.database import Database

_MISSES_SHOWN = 10
_FILES_NAMED = 5
_FACTS = "outcome", "heard_s", "left_s", "rank"


def import_history(
    database: Database, profile: str, path: Path, at: datetime, *, date_order: str | None = None
) -> Imported:
    """A file, or a whole folder or ZIP, as one batch."""
    log = read_history(path, date_order=date_order)
    missed, misses = _missing(database, log.plays)
    offset = at.utcoffset()
    echoes = partial(find_echoes, usual_offset_s=offset.total_seconds() if offset else 0)
    batch = None
    if len(log.plays):
        events = _events(log.plays)
        batch = imports.add(
            database, profile, events, file=str(path), kind=Kind.HISTORY, at=at, echoes=echoes
        )
    return Imported(
        file=str(path),
        kind=Kind.HISTORY,
        batch=batch.id if batch else None,
        matched=len(log.plays) - missed,
        missed=missed,
        new=batch.new if batch else 0,
        misses=misses,
        bad_rows=tuple(
            BadRow(line, reason, None if file == str(path) else file)
            for file, line, reason in log.faults
        ),
        notes=tuple(_notes(log)),
    )


def _missing(database: Database, plays: pl.DataFrame) -> tuple[int, tuple[Miss, ...]]:
    """How many plays are of songs that the library lacks, and the most played of those songs."""
    with database.read() as db:
        owned = song_index((artist, title, True) for artist, title in imports.owned_songs(db))
    spellings = plays.group_by("artist", "title").len()
    counts: Counter[str] = Counter()
    names: dict[str, str] = {}
    for artist, title, count in spellings.sort(-pl.col("len").cast(int), pl.all()).iter_rows():
        if not look_up(owned, key := song_key(artist, title)):
            counts[loosest(key)] += count
            names.setdefault(loosest(key), f"{artist} - {title}")
    most_played = counts.most_common(_MISSES_SHOWN)
    return counts.total(), tuple(Miss(names[song], count) for song, count in most_played)


def _events(plays: pl.DataFrame) -> Iterator[imports.Event]:
    """What repeats is shared, because a batch is held in memory whole."""

    @lru_cache(maxsize=1024)
    def payload(*facts: object) -> dict[str, object]:
        return {name: fact for name, fact in zip(_FACTS, facts, strict=True) if fact is not None}

    rows = plays.select("source", "at", "offset_s", "artist", "title", "nth", *_FACTS).iter_rows()
    for source, at, offset_s, artist, title, nth, outcome, *numbers in rows:
        facts, names = payload(intern(outcome), *numbers), (intern(artist), intern(title))
        yield imports.Event(intern(source), "play", at, facts, offset_s, None, *names, nth)


def _notes(log: Log) -> Iterator[str]:
    if log.not_music:
        yield f"Rows that are not plays of music, such as podcasts: {log.not_music:,}."
    if others := [Path(name).name for name in log.passed_over]:
        more = f" and {len(others) - _FILES_NAMED:,} more" if len(others) > _FILES_NAMED else ""
        yield f"Files with no plays in them: {', '.join(others[:_FILES_NAMED])}{more}."
