"""Importing a listening history: all of its plays are kept, whether or not the library has them."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import polars as pl

from undersong.app.importing.result import BadRow, Imported, Kind, Miss
from undersong.connect.histories import Log, find_echoes, read_history
from undersong.domain.clock import utc_offset_s
from undersong.names.songs import look_up, loosest, song_index, song_key
from undersong.store import imports
from undersong.store.database import Database

_MISSES_SHOWN = 10
_FILES_NAMED = 5
_ZONES_APART = timedelta(days=2)
_FACTS = "outcome", "heard_s", "left_s", "rank"


def import_history(
    database: Database, profile: str, path: Path, at: datetime, *, date_order: str | None = None
) -> Imported:
    """A file, or a whole folder or ZIP, as one batch."""
    log = read_history(path, date_order=date_order)
    echoes = partial(find_echoes, usual_offset_s=utc_offset_s(at) or 0)
    distinct = _once_each(log.plays, echoes)
    missed, misses = _missing(database, distinct)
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
        matched=len(distinct) - missed,
        missed=missed,
        new=batch.new if batch else 0,
        misses=misses,
        bad_rows=tuple(
            BadRow(line, reason, None if file == str(path) else file)
            for file, line, reason in log.faults
        ),
        notes=tuple(_notes(log, at)),
    )


def _once_each(plays: pl.DataFrame, echoes: imports.Echoes) -> pl.DataFrame:
    """Without the second record of a play that a folder or a ZIP holds in two layouts."""
    if plays["source"].n_unique() < 2:
        return plays
    numbered = plays.with_row_index()
    told = numbered.select("index", pl.lit(""), "source", "at", "artist", "title", "heard_s")
    again = [echo for echo, _ in echoes(told.iter_rows())]
    return numbered.filter(~pl.col("index").is_in(again))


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
    facts = pl.struct(_FACTS).struct.json_encode().str.replace_all(r',"\w+":null', "")
    columns = plays.select(
        "source", pl.lit("play").alias("kind"), "at", facts, "offset_s",
        pl.lit(None).alias("track"), "artist", "title", "nth", pl.lit(None).alias("key"),
    )  # fmt: skip
    return map(imports.Event._make, columns.iter_rows(buffer_size=8192))


def _notes(log: Log, at: datetime) -> Iterator[str]:
    if ahead := (log.plays["at"] > (at + _ZONES_APART).timestamp()).sum():
        yield f"Plays that are dated in the future, and were kept as written: {ahead:,}."
    if log.not_music:
        yield f"Rows that are not plays of music, such as podcasts: {log.not_music:,}."
    if others := [Path(name).name for name in log.passed_over]:
        more = f" and {len(others) - _FILES_NAMED:,} more" if len(others) > _FILES_NAMED else ""
        yield f"Files with no plays in them: {', '.join(others[:_FILES_NAMED])}{more}."
