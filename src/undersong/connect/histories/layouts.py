"""Each service's headers, and what its rows say of how a play ended."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import polars as pl

from undersong.connect.histories.sources import Source
from undersong.connect.tables import Columns
from undersong.domain.listen import Outcome

_STREAM_S = 30
"""Spotify counts a play from here, and Last.fm takes no scrobble of less."""
_MOST_A_DAY = 3_000
"""More plays of half a minute than a day has room for."""

_FINISHED, _SKIPPED, _PLAYED, _INTERRUPTED = (
    pl.lit(outcome.value)
    for outcome in (Outcome.FINISHED, Outcome.SKIPPED, Outcome.PLAYED, Outcome.INTERRUPTED)
)
_BRIEF = pl.col("heard_s") < _STREAM_S
_UNEXPLAINED = pl.when(_BRIEF).then(_INTERRUPTED).otherwise(_PLAYED)


def _music(columns: Columns) -> Columns:
    return columns


def _endings(columns: Columns) -> pl.DataFrame:
    """With only the time heard to go by, a brief play is a skip."""
    flagged = _is(columns["skipped"], "true", "1", "yes")
    outcome = pl.when(_BRIEF | flagged).then(_SKIPPED).otherwise(_PLAYED)
    times = pl.lit(1) if "rank" in columns else _count(columns, "plays").fill_null(1)
    return _heard(columns).with_columns(outcome=outcome, times=times)


@dataclass(frozen=True, slots=True)
class Layout:
    source: Source
    spellings: Mapping[str, tuple[str, ...]]
    """For each field, its headers or its paths in JSON, best first."""
    needs: tuple[str, ...] = ("date", "artist", "title")
    time_format: str | None = None
    """How the service writes its times, until a spreadsheet has been at them."""
    music: Callable[[Columns], Columns] = _music
    """The rows that are plays of music, each with an `artist` and a `title`."""
    endings: Callable[[Columns], pl.DataFrame] = _endings
    """For each row: `heard_s`, `left_s`, `outcome`, how many `times` that was, and more `skips`."""


def _heard(columns: Columns) -> pl.DataFrame:
    heard_s, length_s = (_whole(columns, field) / 1000 for field in ("heard_ms", "length_ms"))
    heard_s = heard_s.set((heard_s < 0).fill_null(value=False), None)
    left_s = pl.when(length_s > 0).then((length_s - heard_s).clip(0).round(3))
    return pl.select(heard_s=heard_s.round(3), left_s=left_s, times=1, skips=0)


def _whole(columns: Columns, field: str) -> pl.Series:
    """Plain digits are many times quicker to read than every spelling of a number."""
    plain = columns[field].cast(pl.Int64, strict=False).cast(pl.Float64)
    read_all = plain.null_count() == columns[field].null_count()
    return plain if read_all else columns.numbers(field, whole=True)


def _count(columns: Columns, field: str) -> pl.Series:
    count = _whole(columns, field)
    wrong = ~count.is_between(0, _MOST_A_DAY) | (count % 1 != 0)
    columns.refuse(wrong, field, f"is not a whole number from 0 to {_MOST_A_DAY:,}")
    return count.clip(0, _MOST_A_DAY).cast(pl.Int32)


def _is(text: pl.Series, *words: str) -> pl.Series:
    return text.str.to_lowercase().is_in(words).fill_null(value=False)


def _not_spoken(columns: Columns) -> Columns:
    """A podcast or an audiobook has neither name."""
    return columns.where(columns["artist"].is_not_null() | columns["title"].is_not_null())


def _spotify_endings(columns: Columns) -> pl.DataFrame:
    """`skipped` is empty for years, and is also set by the back button, which is no dislike."""
    reason, flagged = columns["reason"], _is(columns["skipped"], "true", "1")
    outcome = (
        pl.when(_is(reason, "trackdone"))
        .then(_FINISHED)
        .when(_is(reason, "fwdbtn") | (flagged & (reason.is_null() | _is(reason, "endplay"))))
        .then(_SKIPPED)
        .otherwise(_UNEXPLAINED)
    )
    return _heard(columns).with_columns(outcome=outcome)


def _described(columns: Columns) -> Columns:
    """From "Artist - Title", where the title may have more dashes."""
    parts = columns["song"].str.extract_groups(
        r"^(?s)(?<artist>.+?)\s[-\u2013\u2014]\s(?<title>.+)$"
    )
    columns.refuse(parts.struct["title"].is_null(), "song", 'is not written as "Artist - Title"')
    return columns.with_text("artist", parts.struct["artist"]).with_text(
        "title", parts.struct["title"]
    )


def _apple_days(columns: Columns) -> pl.DataFrame:
    """Apple counts a play only when it is not a skip, and sums the time of both."""
    plays, skips = _count(columns, "plays"), _count(columns, "skips")
    return _heard(columns).with_columns(
        outcome=_FINISHED if "skips" in columns else _PLAYED,
        times=plays.fill_null(0 if "plays" in columns else 1),
        skips=skips.fill_null(0),
    )


def _apple_ends(columns: Columns) -> Columns:
    """There are rows for starting a track and for showing its lyrics too."""
    return _not_spoken(
        columns.where(columns["event"].is_null() | _is(columns["event"], "play_end"))
    )


def _apple_endings(columns: Columns) -> pl.DataFrame:
    reason = columns["reason"]
    outcome = (
        pl.when(_is(reason, "natural_end_of_track"))
        .then(_FINISHED)
        .when(_is(reason, "track_skipped_forwards"))
        .then(_SKIPPED)
        .otherwise(_UNEXPLAINED)
    )
    return _heard(columns).with_columns(outcome=outcome)


def _scrobbled(columns: Columns) -> Columns:
    return columns.where(~_is(columns["now_playing"], "true"))


_DATE = (
    *("played at", "listened at", "timestamp", "datetime", "date", "date played", "play date"),
    *("day", "chart date", "chart week", "week", "week id", "utc time", "time stamp utc", "ts"),
    *("played on", "played", "scrobbled at", "date utc", "start time", "end time", "when"),
    *("air date", "broadcast date", "snapshot date", "played at utc", "listen date", "date aired"),
    *("datum", "fecha", "data", "날짜", "日付", "日期", "time"),
)
_ARTIST = (
    *("artist", "artist name", "artists", "artist names", "track artist", "performer", "singer"),
    *("artist #text", "band", "künstler", "interpret", "artiste", "artista", "가수", "아티스트"),
    *("アーティスト", "歌手"),
)
_TITLE = (
    *("title", "track name", "track title", "song name", "song title", "song", "track", "name"),
    *("titel", "titre", "título", "titolo", "canción", "곡명", "제목", "曲名", "歌名"),
)
_OPTIONAL = {
    "clock": ("time", "time of day", "time played", "uhrzeit", "zeit", "heure", "hora"),
    "rank": (
        *("rank", "position", "place", "daily rank", "chart position", "this week"),
        *("current week", "week position", "순위"),
    ),
    "plays": ("plays", "play count", "count", "scrobbles"),
    "heard_ms": ("ms played", "play duration milliseconds"),
    "skipped": ("skipped",),
}

LASTFM_WITHOUT_HEADER = Layout(Source.LASTFM_MINUTES, {})
LAYOUTS = (
    Layout(
        Source.SPOTIFY_EXTENDED,
        {
            "date": ("ts",),
            "artist": ("master_metadata_album_artist_name",),
            "title": ("master_metadata_track_name",),
            "heard_ms": ("ms_played",),
            "reason": ("reason_end",),
            "skipped": ("skipped",),
        },
        time_format="%Y-%m-%dT%H:%M:%SZ",
        music=_not_spoken,
        endings=_spotify_endings,
    ),
    Layout(
        Source.SPOTIFY_BASIC,
        {
            "date": ("endTime",),
            "artist": ("artistName",),
            "title": ("trackName",),
            "heard_ms": ("msPlayed",),
        },
        time_format="%Y-%m-%d %H:%M",
        music=_not_spoken,
    ),
    Layout(
        Source.LISTENBRAINZ,
        {
            "date": ("listened_at",),
            "artist": ("track_metadata.artist_name",),
            "title": ("track_metadata.track_name",),
        },
    ),
    Layout(
        Source.LASTFM,
        {
            "date": ("uts", "date.uts"),
            "artist": _ARTIST,
            "title": _TITLE,
            "now_playing": ("@attr.nowplaying",),
        },
        music=_scrobbled,
    ),
    Layout(
        Source.APPLE_DAYS,
        {
            "date": ("Date Played",),
            "song": ("Track Description",),
            "plays": ("Play Count",),
            "skips": ("Skip Count",),
        },
        needs=("date", "song"),
        music=_described,
        endings=_apple_days,
    ),
    Layout(
        Source.APPLE_ACTIVITY,
        {
            "date": ("Event End Timestamp", "Event Start Timestamp"),
            "artist": ("Artist Name",),
            "title": ("Song Name", "Content Name"),
            "heard_ms": ("Play Duration Milliseconds",),
            "length_ms": ("Media Duration In Milliseconds",),
            "reason": ("End Reason Type",),
            "event": ("Event Type",),
        },
        music=_apple_ends,
        endings=_apple_endings,
    ),
    Layout(Source.TABLE, {"date": _DATE, "artist": _ARTIST, "title": _TITLE} | _OPTIONAL),
)
"""In the order in which they are tried."""
