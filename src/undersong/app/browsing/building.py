"""Making the index from the store's rows."""

import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import nan
from sys import intern

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from undersong.app.browsing.albums import Album, Song, home_of, in_folder, merged
from undersong.app.browsing.index import ALBUM, ARTIST, SPARE, TRACK, Index, Table
from undersong.app.browsing.lexicon import Field, Lexicon
from undersong.app.browsing.trie import Numbers
from undersong.domain.region import Plane
from undersong.names import one_line
from undersong.names.labels import artist_label
from undersong.names.terms import words
from undersong.store.listing import Listed

# What a match costs outside an entry's own name, by judgement.
_BY_ARTIST, _ON_ALBUM, _ELSEWHERE = 4, 7, 10
_LARGEST = 2**31 - 1
_BATCH = 2000
_ONE, _NOWHERE = 2**15 - 1, -(2**15)
"""The map's points are 16-bit integers, whose lowest value is kept for a track with no place."""


class _Texts(dict[str, int]):
    """Numbers each text as it is first met."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]


def build(rows: Iterable[Listed], stamp: int) -> Index:
    artists, albums, tracks, spares, letters, bounds = _tables(rows)
    own = len(artists), len(artists) + len(albums)
    album_of = albums[["name", "billed", "folder"]][tracks["album"]]
    fields = [
        Field(0, artists["name"], 0),
        Field(own[0], albums["name"], 0),
        Field(own[0], albums["billed"], _BY_ARTIST),
        Field(own[0], albums["folder"], _ELSEWHERE),
        Field(own[1], tracks["name"], 0),
        Field(own[1], tracks["billed"], _BY_ARTIST),
        Field(own[1], album_of["name"], _ON_ALBUM),
        Field(own[1], album_of["billed"] * (album_of["billed"] != tracks["billed"]), _ON_ALBUM),
        Field(own[1], album_of["folder"], _ELSEWHERE),
        Field(own[1], tracks["composer"], _ELSEWHERE),
        Field(own[1], tracks["genre"], _ELSEWHERE),
    ]
    texts = (letters[a:b].decode() for a, b in pairwise(bounds))
    lexicon = Lexicon.of(texts, fields)
    points, utf8 = _points(tracks), np.frombuffer(letters, np.uint8)
    return Index(np.array(stamp), artists, albums, tracks, spares, points, utf8, bounds, lexicon)


def sort_name(name: str) -> str:
    """The Beatles are under B, and what has no name comes last."""
    return " ".join(words(name)).removeprefix("the ") or "\U0010ffff"


def _points(tracks: Table) -> NDArray[np.int16]:
    places = np.hstack([tracks[plane] for plane in Plane])[tracks["mapped"]].clip(-1, 1)
    return np.asarray(np.nan_to_num(np.rint(_ONE * places), nan=_NOWHERE), "<i2")


def _tables(rows: Iterable[Listed]) -> tuple[Table, Table, Table, Table, bytes, Numbers]:
    texts = _Texts({"": 0})
    copies, files, recordings, folders = _read(rows, texts)
    found = merged(x for (_, folder), songs in folders for x in in_folder(folder, songs))
    ordered = sorted(found, key=lambda x: (sort_name(_name(x)), x.year, x.folder))
    songs = [song for album in ordered for song in album.songs]
    billed = [album.artist for album in ordered]
    artist_of, artists = _artists([*billed, *(x.artist for x in songs)], texts)

    albums, first, keys = np.zeros(len(ordered), ALBUM), 0, Counter[str]()
    for row, (album, artist) in enumerate(zip(ordered, billed, strict=True)):
        key = f"{album.folder}\0{album.name}\0{artist}"
        keys[key] += 1
        albums[row] = (
            _key(f"{key}\0{keys[key]}"),
            texts[_name(album)],
            texts[artist],
            0 if album.name and artist else texts[album.folder],
            artist_of[artist],
            first,
            len(album.songs),
            album.year,
            max(files[x.row] for x in album.songs),
            bool(album.name),
        )
        first += len(album.songs)

    tracks = copies[[x.row for x in songs]]
    tracks["album"] = np.repeat(np.arange(len(albums)), albums["tracks"])
    tracks["artist"] = [artist_of[x.artist] for x in songs]
    tracks["disc"] = [x.disc for x in songs]
    # A recording that is on several albums has one point on the map.
    mixed = np.flatnonzero(tracks["mapped"])
    _, once = np.unique(np.array([x.recording for x in songs], np.uint64)[mixed], return_index=True)
    tracks["mapped"] = False
    tracks["mapped"][mixed[once]] = True
    _count(artists, albums, tracks)

    encoded = [one_line(text).encode() for text in texts]
    bounds = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    spares = _spares(copies, recordings, songs)
    return artists, albums, tracks, spares, b"".join(encoded), bounds


def _read(
    rows: Iterable[Listed], texts: _Texts
) -> tuple[Table, list[int], list[int], Iterator[tuple[tuple[int, str], list[Song]]]]:
    """Each row as a track, its file and its recording, and the songs of each album's folder."""
    copies, files, recordings, folders = [], [], [], defaultdict(list)
    batch: list[tuple[object, ...]] = []
    for row, x in enumerate(rows):
        folder, _, name = x.relative.rpartition("/")
        home, disc = home_of(folder)
        year, tagged_disc, number = (
            min(max(n or 0, 0), _LARGEST) for n in (x.year, x.disc, x.number)
        )
        title = x.title or _untitled(name, number if x.cut else 0)
        artist, album, billed = (intern(tag or "") for tag in (x.artist, x.album, x.album_artist))
        disc = max(disc, tagged_disc) if tagged_disc < 2 else tagged_disc
        song = Song(
            row,
            _key(x.recording),
            title,
            artist,
            album,
            billed,
            year,
            disc,
            number,
            x.fidelity,
            name,
            x.id,
        )
        folders[x.root, home].append(song)
        files.append(x.file)
        recordings.append(song.recording)
        names = (texts[text or ""] for text in (title, artist, x.composer, x.genre))
        mood = [nan if x.valence is None else x.valence, nan if x.arousal is None else x.arousal]
        sound = struct.unpack("2f", x.sound)
        batch.append((x.id, *names, 0, 0, 0, number, x.duration_s, x.mixed, sound, mood))
        if len(batch) == _BATCH:
            copies.append(np.array(batch, TRACK))
            batch.clear()
    emptied = (folders.popitem() for _ in range(len(folders)))
    return np.concatenate([*copies, np.array(batch, TRACK)]), files, recordings, emptied


def _spares(copies: Table, recordings: list[int], songs: list[Song]) -> Table:
    """The copies that no album shows, each with the track that stands for its recording."""
    shown = {song.recording: row for row, song in enumerate(songs)}
    hidden = np.setdiff1d(np.arange(len(copies)), [song.row for song in songs]).tolist()
    pairs = [(copies["id"][x], shown[recordings[x]]) for x in hidden if recordings[x] in shown]
    return np.array(pairs, SPARE)


def _artists(billed: list[str], texts: _Texts) -> tuple[dict[str, int], Table]:
    """The row of each credit, and the artists, each under their commonest spelling."""
    spellings = defaultdict(list)
    for credit, _ in Counter(filter(None, billed)).most_common():
        spellings[artist_label(credit)].append(credit)
    ordered = sorted(spellings.items(), key=lambda x: (sort_name(x[1][0]), x[0]))
    row_of = {name: row for row, (_, names) in enumerate(ordered) for name in names}
    table = np.array([(_key(label), texts[names[0]], 0, 0, 0) for label, names in ordered], ARTIST)
    return row_of | {"": -1}, table


def _count(artists: Table, albums: Table, tracks: Table) -> None:
    """Each artist's albums and tracks, and the track whose cover stands for them."""
    owner = albums["artist"][tracks["album"]]
    guest = np.where(tracks["artist"] == owner, -1, tracks["artist"])
    for column, rows in ("albums", albums["artist"]), ("tracks", np.r_[owner, guest]):
        artists[column] = np.bincount(rows + 1, minlength=len(artists) + 1)[1:]
    for rows in guest, owner:
        named, first = np.unique(rows, return_index=True)
        artists["face"][named[named >= 0]] = first[named >= 0]


def _name(album: Album) -> str:
    return album.name or album.folder.rpartition("/")[2] or "Loose tracks"


def _untitled(file: str, part: int) -> str:
    stem = file.rpartition(".")[0] or file
    return f"{stem}, track {part}" if part else stem


def _key(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="surrogateescape"))
