"""A scan of odd but ordinary files, against what is known to be in them.

    python -m studies.odd_files DIR

DIR holds a folder `music` and a file `expected.json`. That has `duration_tolerance_s`, and under
`music` an object for each file: its `path` from DIR, its `outcome` (a status, or "ignored"), and
any of `duration_s`, `title` and `artist`.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from undersong import Library, Track


def faults(case: dict[str, Any], tracks: list[Track], tolerance_s: float) -> list[str]:
    """An image with a cue sheet has several tracks, whose tags are the sheet's."""
    outcomes = {str(track.status) for track in tracks} or {"ignored"}
    found = [f"is {outcome}, not {case['outcome']}" for outcome in outcomes - {case["outcome"]}]
    duration_s = sum(track.duration_s or 0 for track in tracks)
    if abs(duration_s - case.get("duration_s", 0)) > tolerance_s:
        found.append(f"lasts {duration_s} s, not {case.get('duration_s')}")
    tags = {tag: getattr(tracks[0], tag) for tag in ("title", "artist") if len(tracks) == 1}
    return found + [
        f"has the {tag} {text!r}" for tag, text in tags.items() if text != case.get(tag)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Check a scan against expected.json.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder.resolve()
    expected = json.loads((folder / "expected.json").read_text())
    with tempfile.TemporaryDirectory() as home, Library(home) as library:
        library.scan(folder / "music")
        tracks = defaultdict(list)
        for track in library.tracks():
            tracks[Path(track.path)].append(track)

    right = 0
    for case in expected["music"]:
        found = faults(
            case, tracks.pop(folder / case["path"], []), expected["duration_tolerance_s"]
        )
        right += not found
        for fault in found:
            print(ascii(case["path"]), fault)
    print(f"{right} of {len(expected['music'])} right, and {len(tracks)} tracks not expected")


if __name__ == "__main__":
    main()
