"""The command that analyses files by themselves, and the card that it prints."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from undersong.cli.common import Context, Jobs, say
from undersong.domain.errors import UndersongError
from undersong.names import clock

if TYPE_CHECKING:
    from undersong.app.analyze import Result
    from undersong.domain.track import Track

_SCALES = {
    "valence": ("unpleasant", "pleasant"),
    "arousal": ("calm", "excited"),
    "energy": ("gentle", "intense"),
    "danceability": ("floating", "danceable"),
    "acousticness": ("electric", "acoustic"),
    "instrumentalness": ("sung", "instrumental"),
    "speechiness": ("music", "speech"),
}
_SIGNED = ("valence", "arousal")
_SCALE_WIDTH = 21


def analyze(
    context: Context,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", readable=False, help="Music or cue sheets.")
    ],
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw one track, as PNG, SVG or PDF.")
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Analyse files without adding them to the library."""
    from undersong.app.analyze import analyze_all, cannot_analyse

    if plot:
        from undersong.plots.canvas import format_of

        format_of(plot)
        if len(files) > 1 or files[0].suffix.lower() == ".cue":
            raise UndersongError("--plot draws one track; name one music file.")
    analysed = False
    for result in analyze_all(files, jobs):
        track = result.track
        if context.json:
            context.show({k: v for k, v in track.as_json().items() if k not in ("id", "recording")})
        if track.duration_s is None:
            say(cannot_analyse(track.path, track.reason))
            continue
        if not context.json:
            for line in (*[""] * analysed, *_card(track)):
                context.show(line=line)
        if plot:
            _draw(result, plot)
        analysed = True
    if not analysed:
        raise typer.Exit(1)


def _card(track: "Track") -> Iterator[str]:
    choruses = ", ".join(f"{clock(start)}-{clock(end)}" for start, end in track.choruses or ())
    facts = {
        "album": " ".join(filter(None, [track.album, f"({track.year})" if track.year else None])),
        "status": track.reason and f"{track.status}: {track.reason}",
        "length": clock(track.duration_s or 0),
        "loudness": "silent" if track.loudness_lufs is None else f"{track.loudness_lufs:.1f} LUFS",
        "tempo": f"{track.bpm:.0f} bpm" if track.bpm else "no steady beat",
        "key": track.key or "none",
        "choruses": choruses or "none",
    }
    yield track.label
    yield from (f"  {name:18}{fact}" for name, fact in facts.items() if fact)
    for name, (low, high) in _SCALES.items():
        if (value := getattr(track, name)) is not None:
            place = round(((value + 1) / 2 if name in _SIGNED else value) * (_SCALE_WIDTH - 1))
            scale = f"{'-' * place}o".ljust(_SCALE_WIDTH, "-")
            yield f"  {name:17}{value:5.2f}  {low:>10} {scale} {high}"


def _draw(result: "Result", target: Path) -> None:
    from undersong.audio.overview import overview
    from undersong.plots.canvas import format_of
    from undersong.plots.track import track_picture

    seen = overview(Path(result.track.path), result.descriptors)
    target.write_bytes(track_picture(result.track, seen, format_of(target)))
    say(f"Drew {target}")
