"""How many copies of a recording are recognised, and how many different tracks are merged.

    python -m studies.recordings DIR... [--others DIR...] [--every N] [--cache DIR]

Every Nth file under DIR is copied by the ffmpeg program, in one of six ways, and so is a clip of
14 s from it. A copy counts if `keys` and `same_recording` find it both ways round. Then all the
files, those under --others too, are compared in pairs, with that clip and the one that follows it.
"""

import argparse
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable
from hashlib import sha256
from itertools import combinations, cycle
from pathlib import Path

import numpy as np
from joblib import Memory

import undersong.audio
from benchmarks.music import music_files
from undersong.audio.describe import describe
from undersong.audio.fingerprint import FINGERPRINT, keys, likeness, same_recording
from undersong.domain.errors import BadAudioError
from undersong.domain.sound import Descriptor

Print = list[Descriptor]

# Most delays put the copy's frames halfway between the original's, which is the hardest place.
REMASTER = "bass=4,treble=3,equalizer=1000:o:1:-3,volume=5dB,alimiter=limit=0.7"
COPIES = {
    "64k.mp3": "-b:a 64k",
    "96k-32kHz-delayed.mp3": "-b:a 96k -ar 32000 -af adelay=310:all=1",
    "96k-delayed.aac": "-b:a 96k -aac_coder fast -af adelay=1350:all=1",
    "64k-delayed.opus": "-b:a 64k -compression_level 3 -af adelay=100:all=1",
    "mono-22kHz-quiet-padded.ogg": "-q:a 1 -ac 1 -ar 22050"
    " -af volume=-12dB,adelay=2500:all=1,apad=pad_dur=3",
    "48kHz-remastered.flac": f"-ar 48000 -af {REMASTER},adelay=700:all=1",
}
CLIP, NEXT_CLIP = "-ss 1 -t 14", "-ss 15 -t 14"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the recognition of recordings.")
    parser.add_argument("folders", type=Path, nargs="+", metavar="DIR")
    parser.add_argument("--others", type=Path, nargs="+", default=[], metavar="DIR")
    parser.add_argument("--every", type=int, default=1, metavar="N")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep fingerprints here")
    arguments = parser.parse_args()
    measure = Memory(arguments.cache and arguments.cache / _code_state(), verbose=0).cache(_print)

    files = [path for folder in arguments.folders for path in music_files(folder)]
    chosen = files[:: arguments.every]
    for title, part in (("Whole files", ""), ("Clips of 14 s", CLIP)):
        print(title)
        _recognition(chosen, part, measure)

    files += [path for folder in arguments.others for path in music_files(folder)]
    print("Different files")
    _merges({str(path): measure(path) for path in files})
    print("Different clips")
    _merges({f"{path} {p}": measure(path, p) for path in chosen for p in (CLIP, NEXT_CLIP)})


def _recognition(files: list[Path], part: str, measure: Callable[..., Print]) -> None:
    outcomes = defaultdict(list)
    for path, way in zip(files, cycle(COPIES)):
        a, b = measure(path, part), measure(path, part, way)
        found = _fetches(a, b) and _fetches(b, a) and same_recording(a, b)
        alike = likeness(a, b)
        for name in (way, "all"):
            outcomes[name].append((found, alike.correlation, alike.difference_db))
        if not found:
            print(f"  missed {path.name!a} as {way}: {alike}")
    for name in (*COPIES, "all"):
        found, correlations, differences = np.reshape(outcomes[name], (-1, 3)).T
        print(
            f"  {name:28} {found.sum():4.0f} of {len(found):4}, at worst"
            f" r {correlations.min(initial=1):.2f} and {differences.max(initial=0):.2f} dB"
        )


def _merges(prints: dict[str, Print]) -> None:
    """Judges every pair, whether or not the index would offer it."""
    indexed = {name: found for name in prints if (found := keys(prints[name])).stored}
    closest = sorted(
        ((likeness(prints[a], prints[b]).correlation, a, b) for a, b in combinations(indexed, 2)),
        reverse=True,
    )
    print(f"  {len(indexed)} of {len(prints)} have a fingerprint, in {len(closest)} pairs")
    for rank, (_, a, b) in enumerate(closest):
        merged = same_recording(prints[a], prints[b])
        if not merged and rank > 12:
            break
        alike = likeness(prints[a], prints[b])
        print(
            f"  {'MERGED' if merged else 'apart '} r {alike.correlation:.2f}"
            f" {alike.difference_db:.2f} dB {a[-40:]!a} {b[-40:]!a}"
        )

    buckets = defaultdict(set)
    for name, found in indexed.items():
        for key in found.stored:
            buckets[key].add(name)
    strangers = sum(
        not same_recording(prints[name], prints[other])
        for name, found in indexed.items()
        for other in set().union(*(buckets.get(key, ()) for key in found.sought))
    )
    print(
        f"  lookups fetch {strangers} strangers in all,"
        f" or {1e6 * strangers / (2 * len(closest)):.0f} each from a million such tracks"
    )


def _fetches(seeker: Print, indexed: Print) -> bool:
    return not set(keys(seeker).sought).isdisjoint(keys(indexed).stored)


def _print(path: Path, part: str = "", way: str = "") -> Print:
    """The fingerprint of a file or a part of it, copied in one of the ways or as it is."""
    with tempfile.TemporaryDirectory() as folder:
        if part or way:
            source, path = path, Path(folder, way or "clip.wav")
            options = [*part.split(), "-i", source, "-vn", *COPIES.get(way, "").split()]
            subprocess.run(["ffmpeg", "-nostdin", "-v", "fatal", *options, path], check=True)
        try:
            return [d for d in describe(path).descriptors if d.family == FINGERPRINT.name]
        except BadAudioError:
            return []


def _code_state() -> str:
    meter = Path(undersong.audio.__file__).with_name("meters") / "fingerprint.py"
    return sha256(meter.read_bytes()).hexdigest()


if __name__ == "__main__":
    main()
