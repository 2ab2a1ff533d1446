"""Playlists as players write them, against the files that they are known to mean.

    python -m studies.odd_playlists DIR

DIR is as for `studies.odd_files`. Under `playlists`, its `expected.json` has an object for each
list: its `path` from DIR, the paths that it `resolves_to`, and a count of `misses`.
"""

import argparse
import json
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from undersong import Library
from undersong.app.importing.playlists import import_playlist


def main() -> None:
    parser = argparse.ArgumentParser(description="Check imported playlists against expected.json.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    folder = parser.parse_args().folder.resolve()
    cases = json.loads((folder / "expected.json").read_text())["playlists"]
    right = 0
    with tempfile.TemporaryDirectory() as home, Library(home) as library:
        library.scan(folder / "music")
        for case in cases:
            found = import_playlist(library, folder / case["path"], "dinner", datetime.now(UTC))
            meant = tuple(str(folder / path) for path in case["resolves_to"])
            if (found.matched, found.missed) == (meant, case["misses"]):
                right += 1
            else:
                print(case["path"], "gives", ascii(found.matched), "and misses", found.missed)
    print(f"{right} of {len(cases)} right")


if __name__ == "__main__":
    main()
