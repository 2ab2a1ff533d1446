"""Made-up plays in the layouts that services export. A play is (start, artist, title, seconds)."""

import csv
import io
import json
import zipfile
from datetime import timedelta

from tests.build import NOON


def play(minute, title="Tide", seconds=200, artist="Ada"):
    return NOON + timedelta(minutes=minute, seconds=7), artist, title, seconds


def extended_record(start, artist, title, seconds, **fields):
    return {
        "ts": f"{start + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%SZ}",
        "ms_played": 1000 * seconds,
        "ip_addr": "192.0.2.77",
        "master_metadata_track_name": title,
        "master_metadata_album_artist_name": artist,
        "reason_end": "fwdbtn" if seconds < 30 else "trackdone",
        "skipped": None,
    } | fields


def extended(plays):
    return json.dumps([extended_record(*x) for x in plays], indent=2, ensure_ascii=False)


def basic(plays):
    return json.dumps(
        [
            {
                "endTime": f"{start + timedelta(seconds=seconds):%Y-%m-%d %H:%M}",
                "artistName": artist,
                "trackName": title,
                "msPlayed": 1000 * seconds,
            }
            for start, artist, title, seconds in plays
        ]
    )


def listenbrainz(plays):
    listens = (
        {"listened_at": int(at.timestamp()), "track_metadata": {"artist_name": a, "track_name": t}}
        for at, a, t, _ in plays
    )
    return "".join(json.dumps(listen) + "\n" for listen in listens)


def lastfm(plays):
    rows = ([int(at.timestamp()), f"{at:%d %b %Y, %H:%M}", a, "", t] for at, a, t, _ in plays)
    return _csv([["uts", "utc_time", "artist", "album", "track"], *rows])


def lastfm_without_header(plays):
    return _csv([a, "Harbour", t, f"{at:%d %b %Y %H:%M}"] for at, a, t, _ in plays)


def lastfm_pages(plays):
    playing = {"artist": {"#text": "Bo"}, "name": "Now", "@attr": {"nowplaying": "true"}}
    tracks = [
        {"artist": {"#text": a}, "name": t, "date": {"uts": str(int(at.timestamp()))}}
        for at, a, t, _ in plays
    ]
    return json.dumps([{"recenttracks": {"track": page}} for page in ([playing], tracks)])


def apple(plays):
    rows = ([int(s < 30), f"{a} - {t}", int(s >= 30), f"{at:%Y%m%d}"] for at, a, t, s in plays)
    return _csv([["Skip Count", "Track Description", "Play Count", "Date Played"], *rows])


def table(plays):
    rows = ([f"{at:%Y-%m-%d}", f"{at:%H:%M:%S}", a, t] for at, a, t, _ in plays)
    return _csv([["date", "time", "artist", "title"], *rows])


def days(plays):
    return _csv([["Date", "Artist", "Song"], *([f"{at:%Y-%m-%d}", a, t] for at, a, t, _ in plays)])


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def _csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
