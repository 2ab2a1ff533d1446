"""The player's page: its frame, with each panel's markup and style put in their place."""

import re
from dataclasses import asdict
from pathlib import Path

from undersong.connect.playlists import FORMATS
from undersong.domain.mood import EMOTIONS
from undersong.domain.situation import LIMITS
from undersong.guides.activity.names import ACTIVITIES, USUAL_MINUTES
from undersong.guides.weather.kinds import KINDS
from undersong.web.tracks import PIECE_S
from undersong.web.views import to_json

STATIC = Path(__file__).with_name("static")

_PANEL = re.compile(r"<!-- panel: ([a-z-]+) -->")
_VOCABULARY = {
    "emotions": {name: asdict(feeling) for name, feeling in EMOTIONS.items()},
    "activities": ACTIVITIES,
    "weathers": KINDS,
    "formats": list(FORMATS),
    "limits": LIMITS,
    "usual_minutes": USUAL_MINUTES,
    "piece_s": PIECE_S,
}


def page() -> str:
    """It is served without the token, so it holds nothing about the listener."""
    frame = (STATIC / "index.html").read_text("utf-8")
    vocabulary = f'<script type="application/json" id="vocabulary">{to_json(_VOCABULARY)}</script>'
    return _PANEL.sub(_panel, frame).replace("<!-- vocabulary -->", vocabulary)


def _panel(mark: re.Match[str]) -> str:
    folder = f"panels/{mark[1]}"
    markup = (STATIC / folder / "panel.html").read_text("utf-8")
    return f'<link rel="stylesheet" href="static/{folder}/panel.css">\n{markup}'
