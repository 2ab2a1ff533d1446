"""How often the first chorus is 8 s or longer, and at least half inside a span of repeated lyrics.

    python -m studies.choruses TABLE DIR [--pychorus PYTHON]

DIR is a checkout of UltraStar-Deluxe/songs on GitHub, whose lyrics its community timed. TABLE has
the columns `path` and `repeated_lyric_spans`, as in "44.1-57.3;98.1-110.7". PYTHON is an
interpreter that has pychorus, which is asked for a chorus of its default length.
"""

import argparse
import csv
import subprocess
from pathlib import Path

import numpy as np

from undersong.audio.describe import describe
from undersong.audio.traits import derive
from undersong.domain.sound import Span

SHORTEST_S = 8
PYCHORUS_S = 15
PYCHORUS = f"""
import sys, pychorus
for path in sys.argv[1:]:
    print("start", pychorus.find_and_output_chorus(path, None, {PYCHORUS_S}))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the finding of choruses.")
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--pychorus", type=Path, metavar="PYTHON")
    arguments = parser.parse_args()
    with arguments.table.open(encoding="utf-8") as file:
        songs = {
            arguments.folder / row["path"]: _spans(row["repeated_lyric_spans"])
            for row in csv.DictReader(file)
        }

    hits, chance, errors_s = 0, 0.0, []
    for path, truth in songs.items():
        traits = derive(describe(path).descriptors)
        start, end = first = traits.choruses[0] if traits.choruses else (0.0, 0.0)
        hits += (hit := _is_hit(first, truth))
        anywhere = np.linspace(0, traits.duration_s - (end - start), 1000)
        chance += np.mean([_is_hit((at, at + end - start), truth) for at in anywhere])
        errors_s.append(np.abs(truth[:, 1] - end).min())
        print(f"{path.parent.name:40} {start:5.1f}-{end:5.1f} {'hit' if hit else 'MISS'}")
    print(f"Undersong: {hits} of {len(songs)}")
    print(f"The same lengths, placed at random: {chance:.1f}")
    print(f"Seconds from its end to a span's end: {np.sort(errors_s).round(1)}")
    if arguments.pychorus:
        found = _pychorus(arguments.pychorus, list(songs))
        print(f"pychorus: {sum(map(_is_hit, found, songs.values()))} of {len(songs)}")


def _spans(text: str) -> np.ndarray:
    return np.array([span.split("-") for span in text.split(";")], float)


def _is_hit(found: Span, truth: np.ndarray) -> bool:
    length = found[1] - found[0]
    inside = np.diff(truth.clip(*found)).max()
    return bool(length >= SHORTEST_S and inside >= length / 2)


def _pychorus(python: Path, paths: list[Path]) -> list[Span]:
    lines = subprocess.check_output([python, "-c", PYCHORUS, *paths], text=True).splitlines()
    starts = [line.split()[1] for line in lines if line.startswith("start ")]
    return [(0, 0) if at == "None" else (float(at), float(at) + PYCHORUS_S) for at in starts]


if __name__ == "__main__":
    main()
