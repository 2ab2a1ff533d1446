"""The commands for the running session, quick enough to bind to keys."""

from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from undersong.cli.common import Context
from undersong.domain.errors import UndersongError
from undersong.names import clock

if TYPE_CHECKING:
    from undersong.cli.client import Client


def skip(context: Context) -> None:
    """Skip the playing track."""
    _press(context, "skip")


def keep(context: Context) -> None:
    """Keep listening to the playing track, to its end."""
    _press(context, "keep")


def previous(context: Context) -> None:
    """Go to the start of this track, or to the one before."""
    _press(context, "previous")


def pause(context: Context) -> None:
    """Pause the music, or resume it."""
    client = _client(context)
    _show(
        context,
        client.post("session/resume" if client.get("session")["paused"] else "session/pause"),
    )


def status(context: Context) -> None:
    """Show what is playing, and why."""
    state = _client(context).get("session")
    _show(context, state)
    if not context.json:
        scan = state["library"]["scan"]
        progress = (
            [f"Scan: {scan['phase']}, {scan['done']:,} of {scan['total']:,}."] if scan else []
        )
        sensing = [f"Sensing is on. Concentration: {state['concentration'] or 'unknown'}."]
        sensing *= state["sensing"]["on"]
        for line in (
            *(state["now"] or {}).get("why", ()),
            *sensing,
            *progress,
            *state["library"]["notices"],
        ):
            context.show(line=line)


def _client(context: Context) -> "Client":
    from undersong.cli.client import Client

    home = context.home
    return Client(
        home.demo if home.demo.is_served() and not home.is_served() else home, context.profile
    )


def playing(context: Context) -> tuple["Client", dict[str, Any]]:
    """The running server, and the entry that it plays."""
    client = _client(context)
    if not (now := client.get("session")["now"]):
        raise UndersongError("No track is playing yet; `undersong status` says why.")
    return client, now


def _press(context: Context, button: str) -> None:
    client, now = playing(context)
    _show(context, client.post(f"session/{button}", entry=now["id"]))


def _show(context: Context, state: dict[str, Any]) -> None:
    line = "No track is ready yet."
    if now := state["now"]:
        track = now["track"]
        label = " - ".join(
            filter(None, [track["artist"], track["title"] or PurePath(track["path"]).stem])
        )
        doing = (
            "Paused" if state["paused"] else "Playing" if state["output"] else "Ready in the player"
        )
        times = f"{clock(state['position_s'])} of {clock(track['duration_s'])}"
        if now["kept"]:
            times += ", kept"
        elif now["abridged"]:
            times += f", moves on at {clock(now['end_s'])}"
        line = f"{doing}: {label} ({times})"
    context.show(state, line)
