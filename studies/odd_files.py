"""A scan of odd but ordinary files, against what is known to be in them.

    python -m studies.odd_files DIR

DIR holds a folder `music` and a file `expected.json`. That has `duration_tolerance_s`, and under
`music` an object for each file: its `path` from DIR, its `outcome` (a status, or "ignored"), and
any of `duration_s`, `title` and `artist`.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from undersong import Library, Track


def faults(case: dict[str, Any], track: Track | None, tolerance_s: float) -> list[str]:
    outcome = track.status if track else "ignored"
    found = [f"is {outcome}, not {case['outcome']}"] if outcome != case["outcome"] else []
    if track is None:
        return found
    if "duration_s" in case and abs((track.duration_s or 0) - case["duration_s"]) > tolerance_s:
        found.append(f"lasts {track.duration_s} s, not {case['duration_s']}")
    tags = (tag for tag in ("title", "artist") if getattr(track, tag) != case.get(tag))
    return found + [f"has the {tag} {getattr(track, tag)!r}" for tag in tags]


def main() -> None:
    parser = argparse.ArgumentParser(description="Check a scan against expected.json.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder.resolve()
    expected = json.loads((folder / "expected.json").read_text())
    with tempfile.TemporaryDirectory() as home, Library(home) as library:
        library.scan(folder / "music")
        tracks = {Path(track.path): track for track in library.tracks()}

    right = 0
    for case in expected["music"]:
        found = faults(
            case, tracks.pop(folder / case["path"], None), expected["duration_tolerance_s"]
        )
        right += not found
        for fault in found:
            print(ascii(case["path"]), fault)
    print(f"{right} of {len(expected['music'])} right, and {len(tracks)} tracks not expected")


if __name__ == "__main__":
    main()
