"""Input past each limit, read in a process whose memory is capped: how it is refused, and how soon.

    python -m benchmarks.limits [CASE...] [--cap-mb N]

The cap is on the address space beyond what the libraries take on import, and only Linux enforces
it. The memory that is shown is what the case added to the resident set.
"""

import argparse
import gzip
import io
import json
import multiprocessing
import os
import resource
import socket
import struct
import tempfile
import threading
import time
import wave
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
from pebble import ProcessExpired, ProcessPool

from undersong import Library
from undersong.app import jobs
from undersong.connect.cue import Sheets
from undersong.connect.folders import walk
from undersong.connect.mpd.address import Address
from undersong.connect.mpd.connection import Connection
from undersong.connect.open_meteo import calls, client
from undersong.connect.subsonic.client import Client
from undersong.connect.subsonic.login import Login
from undersong.domain.errors import UndersongError

CAP_MB = 1500
_PATIENCE_S = 100
_MB = 1_000_000
_HEADER = b"date,artist,title\n"
_ROW = b"2024-01-31,Ada,Tide\n"
_RECORD = b'{"date":"2024-01-31","artist":"Ada","title":"Tide"}'
_WORDY = _RECORD[:-1] + b',"more":"%s"}\n' % (b"a" * 800)
_NOISE = np.random.default_rng(0).bytes(_MB)
_HTTP = b"HTTP/1.0 200 OK\r\n\r\n"
_MANIFEST = json.dumps({"format": 1}).encode()
# Importing them once spares each case a second or two.
_PRELOADED = ["undersong.app.importing.dispatch", "undersong.audio.describe", "chardet"]


def _import(path: Path) -> str:
    with Library(path.with_name("home")) as library:
        return f"taken: {library.imports.add(path)!r:.200}"


def _analyse(path: Path) -> str:
    jobs.examine(path)
    return "taken"


def _split(sheet: Path) -> str:
    (image := sheet.with_suffix(".wav")).write_bytes(_wav(8000))
    return jobs.read_label(image, Sheets((sheet.name,))).note or "taken"


def _walk(path: Path) -> str:
    return "".join(str(x.strerror) for found in walk(path.parent, []) for x in found.unreadable)


def _ask_open_meteo(reply: Path) -> str:
    os.environ[calls.Service.GEOCODING.setting] = f"http://127.0.0.1:{_flood(reply)}"
    return str(client.ask(calls.search("London"), within_s=_PATIENCE_S))


def _ask_subsonic(reply: Path) -> str:
    return str(Client(Login(f"http://127.0.0.1:{_flood(reply)}", "ada", "secret")).call("ping"))


def _ask_mpd(reply: Path) -> str:
    return str(Connection(Address("127.0.0.1", _flood(reply), None)).version)


def _flood(reply: Path) -> int:
    """The port of a server that sends this once, and then its last line for ever."""
    listener, content = socket.create_server(("127.0.0.1", 0)), reply.read_bytes()
    more = content.splitlines(keepends=True)[-1] * 10_000

    def serve() -> None:
        with suppress(OSError), listener, listener.accept()[0] as line:
            line.sendall(content)
            while True:
                line.sendall(more)

    threading.Thread(target=serve, daemon=True).start()
    return int(listener.getsockname()[1])


def _wav(rate: int) -> bytes:
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 1, rate, 0, "NONE", ""))
        file.writeframes(bytes(range(256)) * 1000)
    return content.getvalue()


def _gzip(start: bytes, piece: bytes, megabytes: int) -> bytes:
    """Members that follow each other are one stream, so only a megabyte need be packed."""
    return gzip.compress(start) + gzip.compress(piece * (_MB // len(piece))) * megabytes


def _zip(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def _zip_that_declares(size: int) -> bytes:
    content = bytearray(_zip({"a.json": b"[]"}))
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, size)
    return bytes(content)


def _zip_that_lists(count: int) -> bytes:
    """Its index names one file again and again."""
    content = _zip({"a": b""})
    start, end = content.index(b"PK\x01\x02"), content.index(b"PK\x05\x06")
    ending = bytearray(content[end:])
    struct.pack_into("<I", ending, 12, count * (end - start))
    return content[:start] + content[start:end] * count + ending


def _nested_zips(depth: int) -> bytes:
    return _zip({"a.zip": _nested_zips(depth - 1)} if depth else {"a.csv": _HEADER + _ROW})


def _lines(pattern: str, count: int) -> bytes:
    return "".join(map(pattern.format, range(count))).encode()


def _export(events: bytes, **more: bytes) -> bytes:
    return _zip({"undersong.json": _MANIFEST, "events.jsonl": events, **more})


@dataclass(frozen=True, slots=True)
class Case:
    file: str
    content: Callable[[], bytes]
    cause: str
    """What the refusal must say."""
    read: Callable[[Path], str] = _import


# fmt: off
CASES = {
    "audio-slow": Case("a.wav", lambda: _wav(1), "sample rate of 1 Hz", _analyse),
    "audio-fast": Case("a.wav", lambda: _wav(2**31 - 1), "sample rate of 2,147", _analyse),
    "cue-bytes": Case("a.cue", lambda: b"REM\n" * _MB, "larger than 500,000", _split),
    "cue-tracks": Case("a.cue", lambda: _lines("TRACK {}\n", 30_000), "more than 999", _split),
    "cue-files": Case("a.cue", lambda: _lines("FILE {}\n", 30_000), "more than 999", _split),
    "cue-spaces": Case("a.cue", lambda: b"FILE a" + b" " * 400_000 + b"b", "no tracks", _split),
    "ignore-bytes": Case(".undersongignore", lambda: b"a\n" * _MB, "larger than 100,000", _walk),
    "ignore-lines": Case(".undersongignore", lambda: _lines("{}\n", 15_000), "5,000 patt", _walk),
    "playlist-bytes": Case("a.m3u", lambda: b"a" * 51 * _MB, "larger than 50,000,000"),
    "playlist-entries": Case("a.m3u", lambda: b"a\n" * _MB, "more than 100,000 entries"),
    "playlist-lines": Case("a.pls", lambda: b"a1=\n" * 12 * _MB, "more than 2,000,000 lines"),
    "xspf-tags": Case("a.xspf", lambda: b"<a>" * 16 * _MB, "more than 3,000,000 tags"),
    "xspf-depth": Case("a.xspf", lambda: b"<a>" * 2 * _MB, "more than 100 deep"),
    "xspf-entities": Case("a.xspf", lambda: b'<!DOCTYPE a [<!ENTITY b "c">]><a/>', "entities"),
    "table-bytes": Case("a.csv.gz", lambda: _gzip(_HEADER, _ROW, 5000), "268,435,456 bytes"),
    "table-lines": Case("a.csv.gz", lambda: _gzip(_HEADER, b"a\n", 200), "4,000,000 lines"),
    "table-line": Case("a.csv.gz", lambda: _gzip(_HEADER, b",", 200), "1,000,000 bytes"),
    "table-columns": Case("a.csv.gz", lambda: _gzip(_HEADER, b"a," * 9999 + b"\n", 200), "1,000 c"),
    "table-cells": Case("a.csv", lambda: b"a," * 999 + b"\n" + b"a\n" * _MB, "50,000,000 cells"),
    "table-faults": Case("a.csv", lambda: _HEADER + _ROW * 9 + b"x\n" * _MB, "100,000 rows are"),
    "table-dates": Case("a.csv", lambda: _HEADER + _lines("x{},a,b\n", _MB), "100,000 rows are"),
    "table-plays": Case(
        "a.csv", lambda: b"plays," + _HEADER + (b"3000," + _ROW) * 100_000, "3,000,000 plays"
    ),
    "json-bytes": Case("a.json.gz", lambda: _gzip(b"", _WORDY, 5000), "1,000,000,000 b"),
    "json-blank": Case("a.json.gz", lambda: _gzip(b"[" + _RECORD, b" ", 5000), "10,000,000 char"),
    "json-arrays": Case("a.json.gz", lambda: _gzip(_RECORD, b"[", 900), "too deep"),
    "json-depth": Case(
        "a.json", lambda: b"[%s%s%s]" % ((_RECORD + b",") * 200, b"[" * _MB, b"]" * _MB), "too deep"
    ),
    "json-records": Case("a.json.gz", lambda: _gzip(b"", _RECORD + b"\n", 900), "3,000,000 rec"),
    "json-empty": Case("a.json.gz", lambda: _gzip(_RECORD, b"{}\n", 900), "100,000 of its rec"),
    "json-items": Case("a.json.gz", lambda: _gzip(b'{"data":[', b"{},", 900), "too large to read"),
    "json-value": Case("a.json.gz", lambda: _gzip(b'{"data":"', b"a", 900), "too large to read"),
    "json-faults": Case("a.jsonl", lambda: _RECORD + b"\n1" * _MB, "100,000 rows are"),
    "zip-bytes": Case("a.zip", lambda: _zip_that_declares(2 * 10**9), "limit of 1 GB"),
    "zip-files": Case("a.zip", lambda: _zip_that_lists(10_001), "limit of 10,000 files"),
    "zip-index": Case("a.zip", lambda: _zip_that_lists(2 * _MB), "10,000 files"),
    "zip-inner": Case("a.zip", lambda: _zip({"b.zip": _zip_that_lists(2 * _MB)}), "10,000 files"),
    "zip-depth": Case("a.zip", lambda: _nested_zips(50), "more than 3 deep"),
    "zip-gzips": Case(
        "a.zip",
        lambda: _zip({f"{n}.json.gz": _gzip(_RECORD, b" ", 300) for n in range(50)}),
        "limit of 1 GB",
    ),
    "export-packing": Case("a.zip", lambda: _export(b"\n" * 50 * _MB), "times its size"),
    "export-line": Case("a.zip", lambda: _export(b"a" * 50 * _MB, b=_NOISE), "over 16 MB"),
    "export-depth": Case("a.zip", lambda: _export(b"[" * 500_000), "is damaged"),
    "open-meteo": Case("reply", lambda: _HTTP + b"[{},", "4,000,000 bytes", _ask_open_meteo),
    "subsonic": Case("reply", lambda: _HTTP + b"[{},", "64 MiB", _ask_subsonic),
    "mpd-line": Case("reply", lambda: b"OK MPD 0.23.0\nvolume", "16 MiB", _ask_mpd),
    "mpd-lines": Case("reply", lambda: b"OK MPD 0.23.0\nvolume: 100\n", "16 MiB", _ask_mpd),
}
# fmt: on


@dataclass(frozen=True, slots=True)
class Outcome:
    said: str
    cpu_s: float = float("nan")
    memory_mb: float = float("nan")


def attempt(case: Case, folder: Path, cap_mb: int = CAP_MB) -> Outcome:
    """Read the case in a process of its own."""
    (path := folder / case.file).write_bytes(case.content())
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    with ProcessPool(1, context=context) as pool:
        try:
            return pool.schedule(_capped, (case.read, path, cap_mb), timeout=_PATIENCE_S).result()
        except (ProcessExpired, TimeoutError, MemoryError) as error:
            return Outcome(repr(error))


def _capped(read: Callable[[Path], str], path: Path, cap_mb: int) -> Outcome:
    os.environ["POLARS_MAX_THREADS"] = "2"  # Each thread reserves address space of its own.
    began, held = time.process_time(), psutil.Process().memory_info()
    resource.setrlimit(resource.RLIMIT_AS, (cap := held.vms + cap_mb * _MB, cap))
    try:
        said = read(path)
    except UndersongError as error:
        said = str(error).replace(f"{path.parent}/", "")
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Outcome(said, time.process_time() - began, max(peak - held.rss, 0) / _MB)


def main() -> None:
    parser = argparse.ArgumentParser(description="Read input past each limit, under a memory cap.")
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--cap-mb", type=int, default=CAP_MB)
    options = parser.parse_args()
    names, refused = options.cases or list(CASES), 0
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            found = attempt(CASES[name], Path(folder), options.cap_mb)
        refused += (is_right := CASES[name].cause in found.said)
        verdict = "" if is_right else "WRONG: "
        print(f"{name:17}{found.cpu_s:5.1f} s{found.memory_mb:5.0f} MB  {verdict}{found.said}")
    print(f"{refused} of {len(names)} refused with their cause, within {options.cap_mb:,} MB")


if __name__ == "__main__":
    main()
