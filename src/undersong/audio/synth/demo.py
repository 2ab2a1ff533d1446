"""The demo library: twelve pieces on four albums."""

from dataclasses import replace

from undersong.audio.synth.piece import Piece


def _album(album: str, artist: str, genre: str, *pieces: Piece) -> list[Piece]:
    return [
        replace(piece, album=album, artist=artist, genre=genre, number=number)
        for number, piece in enumerate(pieces, start=1)
    ]


DEMO: tuple[Piece, ...] = (
    *_album(
        "Before the House Wakes",
        "Undersong Ensemble",
        "Ambient",
        Piece("First Light", bpm=66, key="D major", energy=0.1, ensemble="glass"),
        Piece("Frost on the Pane", bpm=72, key="A minor", energy=0.15),
        Piece("A River, Unhurried", bpm=76, key="G major", energy=0.2, form="ITTTTO"),
    ),
    *_album(
        "Desk by the Window",
        "Undersong Trio",
        "Downtempo",
        Piece("Margin Notes", bpm=80, key="F major", energy=0.35, form="IVCVCBCO"),
        Piece("Rain in the Courtyard", bpm=84, key="E minor", energy=0.3, ensemble="strings"),
        Piece("Second Cup", bpm=88, key="A# major", energy=0.45, ensemble="mallets"),
    ),
    *_album(
        "The Long Way Round",
        "Undersong Quartet",
        "Folk",
        Piece("Towpath", bpm=100, key="C major", energy=0.5, ensemble="strings"),
        Piece("Paper Lanterns", bpm=106, key="F# minor", energy=0.55, ensemble="glass"),
        Piece("Orchard Road", bpm=114, key="E major", energy=0.65, ensemble="mallets"),
    ),
    *_album(
        "Lights of the Harbour",
        "Undersong Orchestra",
        "Electronic",
        Piece("Night Ferry", bpm=122, key="C minor", energy=0.75),
        Piece("Tailwind", bpm=130, key="A major", energy=0.85, ensemble="strings"),
        Piece("Signal Fires", bpm=140, key="B minor", energy=0.95, ensemble="glass"),
    ),
)
