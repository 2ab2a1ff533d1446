"""Putting a playlist and its numbered files on a phone or a watch.

Everything new is first written under hidden names, and only then takes the old list's place. So
a device that fills up or is pulled out while copying still has the old list, whole.
"""

import errno
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from undersong.app import servers
from undersong.app.exporting.lists import check_name
from undersong.app.exporting.manifest import Copy, Manifest
from undersong.app.exporting.names import Vacancies, portable
from undersong.app.exporting.sources import Source, check_codec, contents
from undersong.app.home import Folder, absolute
from undersong.connect.playlists import FORMATS, form_of, render
from undersong.connect.text import caseless
from undersong.connect.writing import write_new
from undersong.domain.errors import UndersongError, cause
from undersong.domain.track import Track

if TYPE_CHECKING:
    from undersong.app.library import Library


@dataclass(frozen=True, slots=True)
class Delivery:
    playlist: Path
    copied: int
    kept: int
    """Tracks that were there already."""
    removed: int
    """Tracks of the earlier list that are not in this one."""


def check_folder(folder: Folder) -> Path:
    """The folder to copy to. Only its last part may be missing, lest an absent device be faked."""
    real = Path(os.path.realpath(absolute(folder)))
    if real.exists() and not real.is_dir():
        raise UndersongError(f"{folder} is not a folder; name a folder on the device.")
    if not real.parent.is_dir():
        raise UndersongError(f"There is no folder {real.parent}; plug in the device, or make it.")
    return real


def copy_to(
    library: "Library",
    folder: Folder,
    tracks: Sequence[Track],
    *,
    title: str,
    form: str = "m3u8",
    transcode: str | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Delivery:
    """Replace the folder's list of this title, and leave all else in it alone."""
    check_codec(transcode)
    check_name(Path(f"{portable(title)}.{form}"))
    real = check_folder(folder)
    _keep_out(real, library.folders(), tracks)
    for track in tracks:
        servers.confirm(library.database, track.path)
    files = servers.files_at(library.database, [track.path for track in tracks])
    sources = [Source.of(track, file, transcode) for track, file in zip(tracks, files, strict=True)]
    try:
        real.mkdir(exist_ok=True)
        with closing(_Transfer(real, portable(title))) as transfer:
            return transfer.run(sources, form, on_progress)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise UndersongError(
                f"{folder} is full, since the old list stays until the new one is whole; free some "
                "space, or ask for a shorter list, or for smaller files with --transcode."
            ) from error
        raise UndersongError(
            f"{folder} cannot be written ({cause(error)}); check that the device is plugged in "
            "and unlocked, and try again."
        ) from error


def _keep_out(folder: Path, roots: Iterable[Path], tracks: Iterable[Track]) -> None:
    """A scan follows links, so the library's music may also lie outside its folders."""
    homes = {Path(os.path.realpath(track.path)).parent for track in tracks}
    pairs = [(root, place) for root in roots for place in (folder, *folder.parents)]
    for ours, place in [*pairs, *((home, folder) for home in homes)]:
        with suppress(OSError):
            if ours.samefile(place):
                raise UndersongError(
                    f"{folder} is in the library, which is never written to; copy somewhere else."
                )


class _Transfer:
    def __init__(self, folder: Path, title: str) -> None:
        self._folder, self._title = folder, title
        self._key = hashlib.sha256(caseless(title).encode()).hexdigest()[:8]
        self._manifest = Manifest(folder, self._key)

    def run(
        self, sources: Sequence[Source], form: str, on_progress: Callable[[int, int], object]
    ) -> Delivery:
        self.close()
        earlier = self._manifest.intact()
        ours = {copy.name for copy in earlier}
        vacancies = Vacancies(p.name for p in self._folder.iterdir() if p.name not in ours)
        list_name = vacancies.take(self._title, f".{form}")
        width = max(len(str(len(sources))), 2)
        by_name = {
            vacancies.take(portable(f"{n:0{width}} {s.track.label}"), s.suffix): s
            for n, s in enumerate(sources, 1)
        }

        spare = {copy.origin: copy for copy in earlier}
        kept = {name: old for name, s in by_name.items() if (old := spare.pop(s.origin, None))}
        needed = {name: source for name, source in by_name.items() if name not in kept}
        copies = [replace(old, name=name) for name, old in kept.items()]
        with closing(contents(list(needed.values()))) as made:
            for done, (name, blocks) in enumerate(zip(needed, made, strict=True), 1):
                copies.append(Copy(name, self._write_draft(name, blocks), needed[name].origin))
                on_progress(done, len(needed))
        there = [_on_device(source.track, self._folder / name) for name, source in by_name.items()]
        listing = render(there, form, title=self._title, relative_to=self._folder)
        copies.append(Copy(list_name, self._write_draft(list_name, [listing]), origin=""))

        stale = set(earlier) - set(kept.values())
        # With both lists on record, the next run knows our files wherever this one is cut short.
        self._manifest.save([*earlier, *copies])
        self._swap(stale, kept, [*needed, list_name])
        self._manifest.save(copies)
        _settle(self._folder)
        removed = sum(form_of(Path(copy.name)) not in FORMATS for copy in stale)
        return Delivery(self._folder / list_name, len(needed), len(kept), removed)

    def close(self) -> None:
        """Clear away drafts, whether of this run or of one that was cut short."""
        with suppress(OSError):
            for draft in list(self._folder.glob(f".undersong-{self._key}-*.part")):
                draft.unlink()

    def _draft(self, name: str) -> Path:
        return self._folder / f".undersong-{self._key}-{name}.part"

    def _write_draft(self, name: str, blocks: Iterable[bytes]) -> str:
        """Gives the digest of what was written."""
        digest = hashlib.sha256()

        def watched() -> Iterator[bytes]:
            for block in blocks:
                digest.update(block)
                yield block

        write_new(self._draft(name), watched())
        return digest.hexdigest()

    def _swap(self, stale: Iterable[Copy], kept: dict[str, Copy], drafted: list[str]) -> None:
        for copy in stale:
            (self._folder / copy.name).unlink(missing_ok=True)
        # In two steps, since two tracks with one title may be changing places.
        moved = {name: old for name, old in kept.items() if name != old.name}
        for name, old in moved.items():
            (self._folder / old.name).rename(self._draft(name))
        for name in sorted([*moved, *drafted]):
            self._draft(name).rename(self._folder / name)


def _settle(folder: Path) -> None:
    """Get the new names onto the device, since it may be pulled out as soon as we have done."""
    with suppress(OSError):  # Windows opens no folder, and writes through to such a drive anyway.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _on_device(track: Track, path: Path) -> Track:
    return replace(
        track, source="local", path=str(path), title=track.name, start_s=None, end_s=None
    )
