"""The options that say where a playlist goes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from undersong.app.home import absolute
from undersong.cli.common import counted, say
from undersong.domain.errors import UndersongError
from undersong.names import clock

if TYPE_CHECKING:
    from undersong.app.library import Library
    from undersong.domain.track import Track

Output = Annotated[
    Path | None,
    typer.Option(
        "-o",
        "--output",
        metavar="FILE",
        readable=False,
        help="An .m3u8, .m3u, .pls, .xspf or .csv file to write.",
    ),
]
Relative = Annotated[bool, typer.Option("--relative", help="Give paths from that file's folder.")]
Prefixes = Annotated[
    list[str] | None,
    typer.Option(metavar="OLD=NEW", help="Give a folder its name on another machine."),
]


def renamings(prefixes: list[str] | None) -> list[tuple[str, str]]:
    pairs = [text.partition("=") for text in prefixes or []]
    for old, equals, new in pairs:
        if not (old and equals):
            raise UndersongError(
                f"“{old}{equals}{new}” is not OLD=NEW; write it as in ~/Music=/sdcard/Music."
            )
    return [(old, new) for old, _, new in pairs]


@dataclass(frozen=True)
class Destination:
    output: Output = None
    relative: Relative = False
    prefix: Prefixes = None
    copy_to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Put the numbered files and the list on a device."),
    ] = None
    transcode: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="Copy them as mp3, aac, opus or flac.")
    ] = None

    def __bool__(self) -> bool:
        """Whether anything goes anywhere but to standard output."""
        return bool(self.output or self.copy_to)

    def check(self) -> None:
        """Refuse what cannot work, before any time is spent on choosing."""
        from undersong.app.exporting.lists import check_name, check_target

        if self.transcode is not None and not self.copy_to:
            raise UndersongError("Only copies are transcoded; give --copy-to with --transcode.")
        if self.relative and not self:
            raise UndersongError("Relative paths start from the list's folder; name it with -o.")
        if renamings(self.prefix) and self.copy_to and not self._file():
            raise UndersongError("A device's list names the files beside it; leave out --prefix.")
        if self.copy_to:
            from undersong.app.exporting.device import check_folder
            from undersong.app.exporting.sources import check_codec

            check_codec(self._codec())
            check_folder(self.copy_to)
        if file := self._file():
            check_target(file)
        elif self.output:
            check_name(self.output)

    def printed(self, tracks: Sequence["Track"], title: str) -> bytes:
        """The list for standard output."""
        from undersong.app.exporting.lists import prefixes_for
        from undersong.connect.playlists import render

        self._warn(tracks, "m3u8")
        return render(tracks, "m3u8", title=title, prefixes=prefixes_for(renamings(self.prefix)))

    def deliver(self, library: "Library", tracks: Sequence["Track"], title: str) -> None:
        """Write and copy whatever was asked for, and say so."""
        from undersong.app.exporting.lists import write_playlist
        from undersong.connect.playlists import form_of

        length = clock(sum(track.duration_s or 0 for track in tracks))
        size = f"{counted(len(tracks), 'track')} ({length})"
        if self.copy_to:
            self._copy(library, self.copy_to, tracks, title, size)
        if file := self._file():
            prefixes = renamings(self.prefix)
            write_playlist(file, tracks, title=title, relative=self.relative, prefixes=prefixes)
            say(f"Wrote {size} to {file}")
            self._warn(tracks, form_of(file))

    def _copy(
        self, library: "Library", folder: Path, tracks: Sequence["Track"], title: str, size: str
    ) -> None:
        from undersong.app.exporting.device import copy_to
        from undersong.cli.progress import counting
        from undersong.connect.playlists import form_of

        name = None if self._file() else self.output
        with counting("Copying") as on_progress:
            delivery = copy_to(
                library,
                folder,
                tracks,
                title=name.stem if name else title,
                form=form_of(name) if name else "m3u8",
                transcode=self._codec(),
                on_progress=on_progress,
            )
        counts = {
            "copied": delivery.copied,
            "already there": delivery.kept,
            "of the earlier list removed": delivery.removed,
        }
        done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        say(f"Put {size} in {delivery.playlist}: {done}.")

    def _file(self) -> Path | None:
        """`output`, unless it lies in the device's folder, where it names the device's own list."""
        if self.output and self.copy_to:
            places = absolute(self.output).parent, absolute(self.copy_to)
            if len(set(map(os.path.realpath, places))) == 1:
                return None
        return self.output

    def _codec(self) -> str | None:
        return self.transcode and self.transcode.lower().removeprefix(".")

    def _warn(self, tracks: Sequence["Track"], form: str) -> None:
        from undersong.app.exporting.lists import prefixes_for
        from undersong.connect.playlists import left_out

        prefixes = prefixes_for(renamings(self.prefix))
        if told := left_out(tracks, form, prefixes):
            say(told)
        here = [track.path for track in tracks if track.source == "local"]
        outside = [path for path in here if not any(x.covers(path) for x in prefixes)]
        if prefixes and outside:
            say(f"No --prefix covers {counted(len(outside), 'track')}, such as {outside[0]}")
