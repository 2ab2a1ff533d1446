"""PLS: numbered keys, as in File1, Title1 and Length1."""

import re
from collections import defaultdict
from collections.abc import Sequence

from undersong.connect.playlists.entry import Entry, Listing, seconds
from undersong.connect.playlists.locations import as_line, without_remark
from undersong.names import one_line

_SETTING = re.compile(r'([a-z-]+)(\d{0,9})\s*=\s*(?:"([^"]*)"|(.*))', re.IGNORECASE | re.ASCII)


def write(entries: Sequence[Entry], title: str, remark: str) -> str:
    lines = ["[playlist]", f"; {remark}"] if remark else ["[playlist]"]
    for number, entry in enumerate(entries, 1):
        lines.append(f"File{number}={as_line(entry.location)}")
        lines.append(f"Title{number}={one_line(entry.label)}")
        lines.append(f"Length{number}={round(entry.duration_s or -1)}")
    return "\n".join([*lines, f"NumberOfEntries={len(entries)}", "Version=2", ""])


def parse(text: str) -> Listing:
    """In the order of the numbers. NumberOfEntries is passed over: editing leaves it wrong."""
    # A number comes twice where someone has pasted lines, or joined two files.
    numbered: defaultdict[int, list[dict[str, str]]] = defaultdict(lambda: [{}])
    title = ""
    for line in re.split("[\r\n]", text):
        if not (setting := _SETTING.fullmatch(line.strip())):
            continue
        key, number, value = setting[1].lower(), setting[2], setting[3] or setting[4] or ""
        if number:
            if key in (same := numbered[int(number)])[-1]:
                same.append({})
            same[-1][key] = value
        elif key in ("playlistname", "x-gnome-title"):
            title = value
    entries = (
        Entry(
            location=without_remark(keys["file"]),
            title=keys.get("title", ""),
            duration_s=seconds(keys.get("length", "")),
        )
        for number in sorted(numbered)
        for keys in numbered[number]
        if keys.get("file")
    )
    return Listing(entries, title)
