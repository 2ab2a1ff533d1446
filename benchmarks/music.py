"""Real music for the benchmarks, in each common format.

The figures use Debian's `wesnoth-1.16-music`, `singularity-music`, `warzone2100-music` and
`asc-music`. Unpack each into one folder with `apt-get download NAME` and `dpkg -x FILE DIR`.
"""

from pathlib import Path
from typing import NamedTuple

import av

from undersong.audio.reading.container import audio_packets, open_container
from undersong.audio.reading.decode import convert, decode
from undersong.audio.reading.formats import SUFFIXES


class Encoding(NamedTuple):
    suffix: str
    codec: str
    rate: int
    bit_rate: int


# Bit rates that people commonly keep their music at.
ENCODINGS = {
    "MP3": Encoding(".mp3", "libmp3lame", 44_100, 192_000),
    "FLAC": Encoding(".flac", "flac", 44_100, 0),
    "AAC": Encoding(".m4a", "aac", 44_100, 192_000),
    "Opus 128k": Encoding(".opus", "libopus", 48_000, 128_000),
}
# The packages come in these two, and PyAV has no good Vorbis encoder. Their Opus is at about
# 48 kbit/s, which decodes much faster than the copies at 128.
ORIGINALS = {"Vorbis": ".ogg", "Opus": ".opus"}
FORMATS = ("MP3", "FLAC", "AAC", "Vorbis", "Opus", "Opus 128k")


def music_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)


def songs(folder: Path, name: str, count: int, cache: Path) -> list[Path]:
    """Songs of two to six minutes from all through the folder, in one of `FORMATS`.

    Copies are made from Vorbis once, and kept in `cache`.
    """
    suffix = ORIGINALS.get(name, ".ogg")
    fitting = [p for p in music_files(folder) if p.suffix == suffix and 120 <= seconds(p) <= 360]
    if len(fitting) < count:
        raise SystemExit(f"{folder} needs {count} {suffix} songs of two to six minutes.")
    chosen = [fitting[i * len(fitting) // count] for i in range(count)]
    return chosen if name in ORIGINALS else [_copy(p, ENCODINGS[name], cache) for p in chosen]


def _copy(original: Path, encoding: Encoding, cache: Path) -> Path:
    copy = cache / (original.stem + encoding.suffix)
    if not copy.exists():
        cache.mkdir(parents=True, exist_ok=True)
        unfinished = copy.with_stem("unfinished")
        _encode(original, unfinished, encoding)
        unfinished.rename(copy)
    return copy


def seconds(path: Path) -> float:
    with open_container(path) as container:
        return (container.duration or 0) / av.time_base


def _encode(original: Path, target: Path, encoding: Encoding) -> None:
    with open_container(original) as container, av.open(target, "w") as output:
        stream = output.add_stream(encoding.codec, encoding.rate, layout="stereo")
        stream.bit_rate = encoding.bit_rate
        frames = decode(container, audio_packets(container))
        for frame in convert(frames, sample_format="s16", layout="stereo", rate=encoding.rate):
            frame.pts = None
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
