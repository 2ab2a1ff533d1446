"""Part of a file. No format has a word for it, so M3U and XSPF carry the options of VLC."""

from dataclasses import replace

from undersong.connect.playlists.entry import Entry, seconds


def options(entry: Entry) -> list[str]:
    times = {"start-time": entry.start_s, "stop-time": entry.end_s}
    return [f"{name}={time_s:.3f}" for name, time_s in times.items() if time_s is not None]


def with_option(entry: Entry, option: str) -> Entry:
    name, _, value = option.partition("=")
    match name.strip():
        case "start-time":
            return replace(entry, start_s=seconds(value))
        case "stop-time":
            return replace(entry, end_s=seconds(value))
    return entry
