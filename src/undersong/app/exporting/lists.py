"""Writing a playlist to a file."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from undersong.app.home import Folder, absolute
from undersong.connect.playlists import FORMATS, Prefix, form_of, render
from undersong.connect.writing import replace_file
from undersong.domain.errors import UndersongError
from undersong.domain.track import Track


def check_name(path: Path) -> None:
    if form_of(path) not in FORMATS:
        raise UndersongError(
            f"{path} is not the name of a playlist; end it with .m3u8, .pls, .xspf or .csv."
        )


def check_target(path: Folder) -> Path:
    """The file to write. Any name but a playlist's is refused, so that no slip overwrites music."""
    named = absolute(path)
    real = Path(os.path.realpath(named))
    check_name(Path(path))
    if form_of(real) not in FORMATS:
        raise UndersongError(f"{path} is a link to {real}, which is no playlist; use another name.")
    if real.exists() and not real.is_file():
        raise UndersongError(f"{path} is not a file that can be replaced; use another name.")
    if not real.parent.is_dir():
        raise UndersongError(f"There is no folder {real.parent}; make it, or plug in its drive.")
    return real


def prefixes_for(renamed: Iterable[tuple[Folder, str]]) -> list[Prefix]:
    """Each with and without its links, since the library resolves those above its folders only."""
    return [
        Prefix(Path(tidy(absolute(old))), new)
        for old, new in renamed
        for tidy in (os.path.normpath, os.path.realpath)
    ]


def write_playlist(
    path: Folder,
    tracks: Sequence[Track],
    *,
    title: str | None = None,
    relative: bool = False,
    prefixes: Iterable[tuple[Folder, str]] = (),
) -> None:
    """Write the format that the name's ending says.

    `relative` paths start at the file's folder. Each of `prefixes` is a folder, and its name on
    the machine that the list is for.
    """
    content = content_for(path, tracks, title=title, relative=relative, prefixes=prefixes)
    replace_file(check_target(path), content)


def content_for(
    path: Folder,
    tracks: Sequence[Track],
    *,
    title: str | None,
    relative: bool,
    prefixes: Iterable[tuple[Folder, str]],
) -> bytes:
    """What `write_playlist` would write."""
    target, named = check_target(path), absolute(path)
    return render(
        tracks,
        form_of(named),
        title=title or named.stem,
        relative_to=target.parent if relative else None,
        prefixes=prefixes_for(prefixes),
    )
