"""Looking at MPD's queue and changing it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from undersong.app.mpd.steering import Append, Say, Start
from undersong.app.mpd.view import Cut, Shown, Slot, View
from undersong.connect.mpd.address import Address
from undersong.connect.mpd.connection import Command, Connection, MpdError, RefusedError

# One command of each permission that playing needs.
_NEEDED = {"addid", "deleteid", "playid"}
# MPD shows a range to the millisecond.
_SAME_S = 0.01


def connect(address: Address) -> Connection:
    """A connection that may queue and play."""
    connection = Connection(address)
    try:
        if _NEEDED.intersection(connection.call("notcommands")):
            raise MpdError(
                f"MPD at {address} lets us look but not play; set MPD_HOST=PASSWORD@HOST with a "
                "password that allows read, add and control."
            )
    except MpdError:
        connection.close()
        raise
    return connection


class Queue:
    """`view` stays true even if an order fails halfway, so that nothing of ours is left behind."""

    def __init__(self, connection: Connection, view: View) -> None:
        self._mpd = connection
        self._version: str | None = None
        self._places: tuple[int, ...] = ()
        slots = self._recognise(view)
        self.view = replace(view, shown=None, slots=slots, waiting=frozenset(), hastened=None)

    def look(self) -> Shown:
        status = self._mpd.call("status")
        if status["playlist"] != self._version:
            listed, status = self._mpd.batch([("plchangesposid", 0), ("status",)])
            self._version, self._places = status["playlist"], tuple(int(x["id"]) for x in listed)
        return Shown(
            at_s=time.monotonic(),
            queue=self._places,
            current=int(status["songid"]) if "songid" in status else None,
            next=int(status["nextsongid"]) if "nextsongid" in status else None,
            stopped=status["state"] == "stop",
            paused=status["state"] == "pause",
            opening=status["state"] != "stop" and "audio" not in status,
            elapsed_s=float(status.get("elapsed", 0)),
            crossfade_s=float(status.get("xfade", 0)),
            error=status.get("error", ""),
            **{mode: status[mode] != "0" for mode in ("random", "repeat", "single", "consume")},
        )

    def perform(self, order: Append | Start | Say, shown: Shown) -> None:
        match order:
            case Say(commands, then):
                if commands:
                    self._mpd.batch(commands)
                self.view = then
            case Append(slot):
                place = self._add(slot.cut, shown)
                self.view = self.view.holding(place, slot)
            case Start(slot, position, offset_s, paused, then):
                place = self._add(slot.cut, shown)
                move: list[Command] = [] if position is None else [("moveid", place, position)]
                start = ("seekid", place, f"{offset_s:.3f}") if offset_s else ("playid", place)
                self._mpd.batch([*move, start, ("pause", int(paused))])
                begun = replace(
                    shown,
                    at_s=time.monotonic(),
                    current=place,
                    next=None,
                    stopped=False,
                    paused=paused,
                    opening=shown.stopped,  # Only then does MPD answer before it has opened it.
                    elapsed_s=offset_s,
                    error="",
                )
                self.view = replace(then.holding(place, slot), shown=begun)

    def _add(self, cut: Cut, shown: Shown) -> int:
        """At the end: in random mode, MPD 0.23 may refuse a range for a song anywhere else."""
        with self._unrepeated(shown):
            place = int(self._mpd.call("addid", cut.uri))
            self.view = self.view.holding(place, Slot(None, cut))
        end = "" if cut.end_s is None else f"{cut.end_s:.3f}"
        self._mpd.call("rangeid", place, f"{cut.start_s:.3f}:{end}")
        return place

    @contextmanager
    def _unrepeated(self, shown: Shown) -> Iterator[None]:
        """About to repeat a random order, MPD 0.23 may shuffle a new song into the playing one's
        place, and from then on shows the wrong song.
        """
        if not (shown.random and shown.repeat):
            yield
            return
        self._mpd.call("repeat", 0)
        try:
            yield
        finally:
            self._mpd.call("repeat", 1)

    def _recognise(self, view: View) -> dict[int, Slot]:
        """A restarted MPD brings back its queue under new ids, so ours are known by their range."""
        slots: dict[int, Slot] = {}
        for before, slot in view.slots.items():
            with suppress(RefusedError):
                found = {
                    int(x["id"]): x.get("range")
                    for x in self._mpd.call("playlistfind", "file", slot.cut.uri)
                    if int(x["id"]) not in slots and _spans(x.get("range"), slot.cut)
                }
                # Long after a run was killed, a whole file may well be the listener's own.
                likely = [place for place, span in found.items() if span or slot.entry]
                for place in [before] if before in found else likely[:1]:
                    slots[place] = slot
        return slots


def _spans(shown: str | None, cut: Cut) -> bool:
    """MPD drops an end that is the file's own, and shows no range that is the whole file."""
    start, _, end = (shown or "0-").partition("-")
    if abs(float(start) - cut.start_s) > _SAME_S:
        return False
    return not end or abs(float(end) - (cut.end_s or 0.0)) < _SAME_S
