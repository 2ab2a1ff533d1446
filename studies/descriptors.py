"""How closely our descriptors agree with rp_extract's and Essentia's on real music.

    python -m studies.descriptors RP_EXTRACT DIR [--tracks N] [--sampling]

RP_EXTRACT is a checkout of tuwien-musicir/rp_extract on GitHub, and DIR any folder of music.
The figures use the clips of HazelvdW/MUSIFEAST-17 (van der Walle, Wu, Margulis and Jakubowski
2025). `--sampling` shows instead what whole songs lose when the pattern comes from a sample.
"""

import argparse
import runpy
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.music import music_files
from benchmarks.peers import essentia
from studies.tempo_and_key import TEMPO_TOLERANCE, key_number
from undersong.audio.describe import describe
from undersong.audio.families import HARMONY, LEVEL, PATTERN, RHYTHM
from undersong.audio.reading.container import audio_packets, open_container
from undersong.audio.reading.decode import convert, decode

RATE = 44_100
RMS = 0.1  # Ours does not depend on the level, so rp_extract hears every track at this one.

Measures = dict[str, Any]


def ours(path: Path) -> Measures:
    descriptors = describe(path).descriptors
    records = [family.unpack(descriptors) for family in (LEVEL, RHYTHM, PATTERN, HARMONY)]
    found = {name: record[name] for record in records for name in record.dtype.names}
    return found | {name: found[name] + 12 * found[f"{name}_minor"] for name in ("key", "chord")}


def unsampled(path: Path) -> Measures:
    with patch("undersong.audio.meters.pattern.MOST_SEGMENTS", 10**6):
        return ours(path)


def theirs(path: Path, rp_extract: Any) -> Measures:
    with open_container(path) as container:
        frames = decode(container, audio_packets(container))
        mono = convert(frames, sample_format="flt", layout="mono", rate=RATE)
        samples = np.concatenate([frame.to_ndarray()[0] for frame in mono])
    rhythm = rp_extract(samples * RMS / samples.std(), RATE, extract_rp=True, extract_rh=True)
    found = essentia(path)
    return found | {
        "pattern": rhythm["rp"].reshape(24, 60, order="F"),
        "histogram": rhythm["rh"],
        "key": key_number(found["key"]),
        "chord": key_number(found["chord"]),
    }


def column(tracks: list[Measures], name: str) -> np.ndarray:
    return np.array([np.ravel(track[name]) for track in tracks], float)


def compare_arrays(these: list[Measures], those: list[Measures]) -> None:
    """All tracks share much of their shape, so each is also compared without the average track."""
    for name in ("pattern", "histogram"):
        a, b = column(these, name), column(those, name)
        plain = np.corrcoef(a, b)[: len(a), len(a) :].diagonal()
        own = np.corrcoef(a - a.mean(axis=0), b - b.mean(axis=0))[: len(a), len(a) :]
        found = np.mean(own.argmax(axis=1) == np.arange(len(a)))
        print(
            f"  {name}: median r {np.median(plain):.3f}, or {np.median(own.diagonal()):.3f} "
            f"without the average; closest to the same track in {found:.0%}"
        )


def compare_numbers(these: list[Measures], those: list[Measures]) -> None:
    for name in ("loudness_lufs", "danceability"):
        a, b = column(these, name).ravel(), column(those, name).ravel()
        gap = np.median(abs(a - b))
        print(f"  {name}: r {np.corrcoef(a, b)[0, 1]:.3f}, median difference {gap:.3f}")
    for name, tolerance in {"bpm": TEMPO_TOLERANCE, "key": 0, "chord": 0}.items():
        same = np.isclose(column(these, name), column(those, name), rtol=tolerance)
        print(f"  {name}: the same in {same.mean():.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare descriptors with their references.")
    parser.add_argument("rp_extract", type=Path, metavar="RP_EXTRACT")
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--tracks", type=int, default=30)
    parser.add_argument("--sampling", action="store_true")
    given = parser.parse_args()
    files = music_files(given.folder)
    paths = files[:: max(len(files) // given.tracks, 1)][: given.tracks]
    measured = [ours(path) for path in paths]
    if given.sampling:
        print(f"{len(paths)} tracks, against ours from every segment")
        compare_arrays(measured, [unsampled(path) for path in paths])
        return
    rp_extract = runpy.run_path(str(given.rp_extract / "rp_extract.py"))["rp_extract"]
    references = [theirs(path, rp_extract) for path in paths]
    print(f"{len(paths)} tracks, against rp_extract")
    compare_arrays(measured, references)
    print("Against Essentia")
    compare_numbers(measured, references)


if __name__ == "__main__":
    main()
