"""The accuracy of tempo and key, beside Essentia's and sonara's.

    python -m studies.tempo_and_key TABLE DIR [--peers essentia sonara]

TABLE has the columns `path` (under DIR), `bpm`, `key` and `mode`. The figures use the 100 clips of
TempoBeatDownbeat/gtzan_mini on GitHub (Tzanetakis and Cook 2002), with the tempi of
TempoBeatDownbeat/gtzan_tempo_beat and Alexander Lerch's keys. No answer counts as a wrong one.
"""

import argparse
import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.peers import essentia, sonara
from undersong.audio.describe import describe
from undersong.audio.traits import derive

TEMPO_TOLERANCE = 0.04  # Gouyon and others 2006, as are the multiples
MULTIPLES = np.array([1, 2, 3, 1 / 2, 1 / 3])


class Label(NamedTuple):
    path: Path
    bpm: float | None
    key: str | None


def labels(table: Path, folder: Path) -> list[Label]:
    with table.open(newline="") as file:
        return [
            Label(
                folder / row["path"],
                float(row["bpm"]) if row["bpm"] else None,
                f"{row['key']} {row['mode']}" if row["key"] else None,
            )
            for row in csv.DictReader(file)
        ]


def key_number(name: str) -> int:
    """0 to 11 for C major to B major, and 12 to 23 for the minors, however they are spelt."""
    note, mode = name.split()
    tonic = "C D EF G A B".index(note[0]) + note.count("#") - note.count("b")
    return tonic % 12 + 12 * (mode == "minor")


def undersong(path: Path) -> dict[str, Any]:
    traits = derive(describe(path).descriptors)
    return {"bpm": traits.bpm, "key": traits.key}


def marks(analyse: Callable[[Path], dict[str, Any]], clips: list[Label]) -> list[list[bool]]:
    """Which answers are right: the tempi, the tempi allowing multiples, and the keys."""
    exact, related, keys = [], [], []
    for clip in clips:
        found = analyse(clip.path)
        if clip.bpm:
            near = abs((found["bpm"] or 0) / (clip.bpm * MULTIPLES) - 1) <= TEMPO_TOLERANCE
            exact.append(near[0])
            related.append(near.any())
        if clip.key:
            keys.append(bool(found["key"]) and key_number(found["key"]) == key_number(clip.key))
    return [exact, related, keys]


def main() -> None:
    peers = {"essentia": essentia, "sonara": sonara}
    parser = argparse.ArgumentParser(description="Measure tempo and key beside the peers.")
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers)
    given = parser.parse_args()
    clips = labels(given.table, given.folder)
    print(f"{'':10}", *(f"{title:>18}" for title in ("Tempo within 4%", "or a multiple", "Key")))
    for analyse in (undersong, *(peers[name] for name in given.peers)):
        shares = (f"{sum(m)} of {len(m)}, {np.mean(m):.0%}" for m in marks(analyse, clips))
        print(f"{analyse.__name__:10}", *(f"{share:>18}" for share in shares))


if __name__ == "__main__":
    main()
