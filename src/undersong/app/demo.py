"""A small synthesized library, for trying Undersong without any music."""

from pathlib import Path

from undersong.app.home import Home
from undersong.audio.synth import DEMO, write_piece


def write_demo(home: Home) -> Path:
    """Make whichever pieces are missing, and give the folder that holds them."""
    home.create()
    folder = home.path / "music"
    folder.mkdir(exist_ok=True)
    for number, piece in enumerate(DEMO, 1):
        path = folder / f"{number:02} {piece.title}.flac"
        if not path.exists():
            # Hidden until it is whole, so that an interruption leaves no half piece to scan.
            draft = folder / f".{path.name}"
            write_piece(piece, draft)
            draft.replace(path)
    return folder
