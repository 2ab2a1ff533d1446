"""What all pictures share: their look, and becoming the bytes of a file."""

import io
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from undersong.domain.errors import UndersongError

INK, FAINT, ACCENT, SECOND = "#2b3138", "#aab2ba", "#2f7f86", "#d08a3c"

_FORMATS = ("png", "svg", "pdf")
_STYLE: dict[Any, Any] = {
    "axes.edgecolor": FAINT,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "font.size": 9,
    "savefig.dpi": 130,
    "text.color": INK,
    "text.parse_math": False,  # A dollar sign in a title is a dollar sign.
}

# The style is global while a picture is drawn.
_drawing = threading.Lock()


def format_of(path: Path) -> str:
    """Refuses any name but a picture's, so that a slip cannot overwrite a music file."""
    if (name := path.suffix.lower().removeprefix(".")) not in _FORMATS:
        raise UndersongError(
            f"{path} is not the name of a picture; end it with .png, .svg or .pdf."
        )
    return name


def render(draw: Callable[[Figure], object], inches: tuple[float, float], form: str) -> bytes:
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The one font that Matplotlib brings lacks many alphabets, and nothing can be done here.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure, file = Figure(inches, layout="constrained"), io.BytesIO()
        draw(figure)
        figure.savefig(file, format=form)
    return file.getvalue()
