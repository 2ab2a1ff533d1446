"""Passages of songs with timed lyrics, in UltraStar's format, and how much of each is sung."""

from pathlib import Path

import numpy as np

from studies.traits.clips import Clips, Collection, clips_of

PASSAGE_S = 12
_STEPS_PER_S = 10
_LONGEST_S = 600


def passages(collection: Collection) -> Clips:
    """Every whole passage of every song that has its audio, and of its instrumental version."""
    tracks, rows = [], []
    cuts_s = range(PASSAGE_S, _LONGEST_S, PASSAGE_S)
    for text in sorted((collection.audio / "lyrics").rglob("song.txt")):
        sung = _sung(text).reshape(-1, PASSAGE_S * _STEPS_PER_S).mean(axis=1)
        artist = text.parent.name.partition(" - ")[0]
        for path in sorted(text.parent.glob("*.[mo][pg][3g]")):
            whole = collection.describe(path, cuts_s)[:-1]
            shares = sung * (path.stem != "instrumental")
            tracks += whole
            rows += [{"artist": artist, "sung": share} for share in shares[: len(whole)]]
    return clips_of(tracks, rows)


def _sung(text: Path) -> np.ndarray:
    """Whether a note sounds in each step. Notes are timed in quarters of the file's beats."""
    lines = text.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    header = dict(line[1:].replace(",", ".").split(":", 1) for line in lines if line[:1] == "#")
    tick_s, first_s = 15 / float(header["BPM"]), float(header.get("GAP", 0)) / 1000
    sung = np.zeros(_LONGEST_S * _STEPS_PER_S, bool)
    for line in lines:
        if line.startswith((":", "*", "F", "R", "G")):
            ticks = np.cumsum([int(number) for number in line.split()[1:3]])
            start, end = np.round((first_s + ticks * tick_s) * _STEPS_PER_S).astype(int)
            sung[start:end] = True
    return sung
