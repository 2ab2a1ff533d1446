"""The routes, each by its method and its path in the OpenAPI page, and the commands behind them."""

from benchmarks.interfaces import GUIDES
from benchmarks.scale.operations import command, route, step
from benchmarks.scale.stage import Stage
from tests.supysonic import PASSWORD, USER
from tests.waiting import until
from undersong.app.session import SHOWN_AHEAD


def _asked(stage: Stage) -> str:
    """An entry that has ended and is asked about, once an answer need not wait for planning."""
    stage.api.post("session/ended", json=_TAB | {"entry": stage.entry, "heard_s": 30})
    until(lambda: len(stage.state["coming"]) >= SHOWN_AHEAD)
    return stage.state["journey"]["asked"]["entry"]


_FOCUS, _TAB, _ENTRY = {"situation": {"focus": True}}, {"client": "tab"}, {"entry": "$entry"}
_FOUR = {"situation": lambda x: x.four.as_json()}
_HEARD = {"position_s": 9, "heard_s": 9}
_HELD = {"now": "$held"} | _FOUR | _HEARD
_PLACE = {"name": "London", "latitude": 51.5, "longitude": -0.1}
_QUEUE = {"tracks": ["$first.id", "$second.id"]}
_ANA, _BEN = ({"name": name, "password": PASSWORD} for name in ("ana", "ben"))
_EVENTS = {
    "restore": _HELD | _TAB | {"seeks": 0, "coming": []},
    "claim": _TAB,
    "progress": _TAB | _ENTRY | _HEARD,
    "seek": _ENTRY | {"position_s": 20},
    "ended": _TAB | _ENTRY | {"heard_s": 30},
    "failed": _TAB | _ENTRY,
    **dict.fromkeys(("keep", "previous", "discard"), _ENTRY),
    "judge": _ENTRY | {"suits": True},
    "feel": {"entry": _asked, "feeling": {"valence": 0.5, "arousal": -0.5}},
    "answer": _ENTRY | {"concentration": 4, "preference": 4},
    "late": _HELD | {"outcome": "skipped", "ago_s": 60},
    "concentration": {"level": "high"},
    "whole": {"on": None},
    "timer": {"minutes": None},
    "leave": _TAB,
}
_READS = (
    *("session", "events", "me", "history", "rules", "situations", "activities", "weather"),
    *("folders", "servers", "publications", "mpd", "tracks", "map", "map/landmarks", "export"),
    *("openapi.json", "docs"),
)

ROUTES = (
    *(route(f"POST session/{name}", body) for name, body in _EVENTS.items()),
    route("POST session/skip, the next track", _ENTRY, times=100),
    *(route(f"GET {x}") for x in _READS),
    *(command(x, served=True) for x in ("status", "skip", "keep", "previous")),
    (command("pause", served=True), route("POST session/resume", {})),
    (route("POST session/pause", {}), step(lambda x: x.api.post("session/resume", json={}))),
    (
        route("POST session/break", {"on": True}),
        route("POST session/break, ending it", {"on": False}),
    ),
    (
        route("POST queue", _QUEUE),
        route("POST session/move", {"entry": "$last.coming.1.id", "before": "$last.coming.0.id"}),
        route("POST session/remove", {"entry": "$last.coming.0.id"}),
        route("POST session/clear", {}),
    ),
    (
        route("POST session/keep, to be undone", _ENTRY),
        route("POST history/undo", {"entry": "$last.now.id", "outcome": "kept"}),
    ),
    route("GET search", q=lambda x: x.word[:5]),
    route("GET tracks, a word", q="$word"),
    *(route(f"GET tracks/{{track}}/{x}", track="$first.id") for x in ("audio", "place")),
    (route("GET albums"), route("GET albums/{key}", key="$last.items.0.id")),
    (
        route("GET artists"),
        route("GET artists/{key}", key="$last.items.0.id"),
        route("GET artists/{key}/tracks", key=lambda x: x.get("artists")["items"][0]["id"]),
    ),
    route("GET map/tracks", plane="mood", x=0, y=0, radius=0.1),
    route("GET folders/browse", path=lambda x: str(x.library.folders()[0])),
    *(route(f"GET {{guide}}/report, {x}", guide=x) for x in GUIDES),
    route("GET {guide}/report, weather, whole", guide="weather", whole=True),
    (route("POST play, focus", _FOCUS), route("POST play, all four", _FOUR)),
    (
        route("POST lists", _FOUR | {"tracks": 100}),
        route("GET lists/last"),
        route("POST lists/last/rate", {"entry": "$last.items.0.entry", "suits": True}),
        route("GET lists/last.{form}", form="m3u8"),
    ),
    (
        route("POST rules", {"subject": "artist", "track": "$first.id"}),
        route("POST rules/lift", {"id": "$last.id"}),
    ),
    route("POST rules/preferences", {"spacing": 4}),
    (
        route("POST situations", _FOCUS | {"name": "desk"}),
        route("POST situations/forget", {"name": "desk"}),
    ),
    (
        route(
            "POST publications",
            _FOCUS | {"name": "Work", "target": {"kind": "file", "path": "@served.m3u8"}},
        ),
        route("POST publications/refresh", {"name": "Work"}),
        route("POST publications/stop", {"name": "Work", "remove": True}),
    ),
    (
        route("POST imports", lambda x: x.plays.read_bytes(), name="plays.csv"),
        route("POST imports/undo", {"batch": "$last.batch"}),
    ),
    (
        route("POST weather/search", {"words": "London"}),
        route("POST weather/place", _PLACE),
        route("GET weather, with a place"),
        route("POST weather/forget", _PLACE),
    ),
    tuple(route(f"POST sensing/{x}", {}) for x in ("on", "off", "erase")),
    (route("POST scan/pause", {}), route("POST scan/resume", {})),
    route("POST folders/rescan", {}),
    tuple(route(f"POST folders/{x}", {"pattern": "$word"}) for x in ("exclude", "include")),
    route(
        "POST erase, a week",
        {"first": lambda x: str(x.days[20]), "last": lambda x: str(x.days[14])},
    ),
    route("GET tracks/{track}/audio, transcoded", track="$real.0.id", transcode=True),
    route("GET tracks/{track}/pieces/{number}", track="$real.1.id", number=1),
    *(route(f"GET tracks/{{track}}/{x}", track="$real.0.id") for x in ("cover", "thumbnail")),
    (
        step(lambda x: x.scanned),
        *(route(f"POST folders/{x}", {"path": "@music"}) for x in ("forget", "add")),
    ),
    (
        route(
            "POST servers/add",
            {"url": "$subsonic.url", "user": USER, "secret": PASSWORD, "name": "attic"},
        ),
        route("POST servers/scrobble", {"name": "attic", "on": True}),
        route("POST servers/remove", {"name": "attic"}),
    ),
    route("POST ticket", {}),
    (
        route("POST accounts", _ANA),
        route("POST accounts, a second", _BEN),
        route("GET accounts"),
        route("POST accounts/password", _BEN),
        route("POST sign-in", _ANA),
        route("GET devices", bearer=False),
        route("POST devices/revoke", {}, bearer=False),
        route("POST password", {"current": PASSWORD, "new": PASSWORD}, bearer=False),
        route("POST sign-out", {}, bearer=False),
        route("POST accounts/sign-out", {"name": "ben"}),
        route("POST accounts/remove", {"name": "ben"}),
    ),
    (
        route("POST mpd", {"address": {"host": "127.0.0.1", "port": "$mpd.address.port"}}),
        step(Stage.stop),
    ),
)
