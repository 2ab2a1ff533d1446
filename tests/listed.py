"""Constructed libraries for search and browsing, with no files behind them."""

import struct
from hashlib import md5

from undersong.app.browsing.building import build
from undersong.store.listing import Listed


def listed(path, title=None, artist=None, album=None, *, audio=None, sound=(0, 0), **facts):
    """Files with the same `audio` are copies of one recording."""
    plain = dict.fromkeys(Listed._fields) | {
        "root": 1,
        "file": 1,
        "id": md5(f"{path}{title}".encode(errors="surrogateescape")).hexdigest(),
        "recording": audio or f"{path}{title}",
        "title": title,
        "artist": artist,
        "album": album,
        "duration_s": 200.0,
        "fidelity": 0.5,
        "mixed": True,
        "valence": 0.0,
        "arousal": 0.0,
        "sound": struct.pack("2f", *sound),
        "path": path.encode(errors="surrogateescape"),
    }
    return Listed(**plain | facts)


def record(folder, artist, album, titles, *, ending="flac", **facts):
    """A tidily tagged album."""
    return [
        listed(f"{folder}/{title}.{ending}", title, artist, album, **{"number": n} | facts)
        for n, title in enumerate(titles, 1)
    ]


def index_of(*rows):
    return build(rows, 0)
