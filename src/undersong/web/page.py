"""The player's page: its frame, with each panel's markup and style put in their place."""

import mimetypes
import re
import zlib
from pathlib import Path

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from undersong.connect.playlists import FORMATS
from undersong.domain.mood import EMOTIONS
from undersong.domain.situation import LIMITS
from undersong.guides.activity.names import ACTIVITIES, USUAL_MINUTES
from undersong.guides.weather.kinds import KINDS
from undersong.web.routes.tracks import PIECE_S
from undersong.web.views import to_json

STATIC = Path(__file__).with_name("static")

_PANEL = re.compile(r"<!-- panel: ([a-z-]+) -->")
# The manifest and its icons keep their addresses, by which a browser knows an installed app.
_CODE = re.compile(r'(?<="static/)(?=[^"]+\.(css|js)")')
_STAMP = re.compile(r"^[0-9a-f]{8}[/\\]")
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_VOCABULARY = {
    "emotions": EMOTIONS,
    "activities": ACTIVITIES,
    "weathers": KINDS,
    "formats": list(FORMATS),
    "limits": LIMITS,
    "usual_minutes": USUAL_MINUTES,
    "piece_s": PIECE_S,
}


class Static(StaticFiles):
    """The page's files. Under a stamp, which changes with any of them, a browser keeps them."""

    def __init__(self) -> None:
        super().__init__(directory=STATIC)
        # Windows takes these from its registry, where other programs often leave wrong ones.
        for suffix, kind in _MEDIA_TYPES.items():
            mimetypes.add_type(kind, suffix)

    async def get_response(self, path: str, scope: Scope) -> Response:
        name, stamped = _STAMP.subn("", path)
        response = await super().get_response(name, scope)
        if stamped:
            response.headers["cache-control"] = "max-age=31536000, immutable"
        return response


def page() -> str:
    """It is served without the token, so it holds nothing about the listener."""
    frame = (STATIC / "index.html").read_text("utf-8")
    vocabulary = f'<script type="application/json" id="vocabulary">{to_json(_VOCABULARY)}</script>'
    whole = _PANEL.sub(_panel, frame).replace("<!-- vocabulary -->", vocabulary)
    return _CODE.sub(f"{_stamp()}/", whole)


def _stamp() -> str:
    """Of the contents, since some installers give every file of every version the same time."""
    checksum = 0
    for path in sorted(STATIC.rglob("*.*")):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"


def _panel(mark: re.Match[str]) -> str:
    folder = f"panels/{mark[1]}"
    markup = (STATIC / folder / "panel.html").read_text("utf-8")
    return f'<link rel="stylesheet" href="static/{folder}/panel.css">\n{markup}'
