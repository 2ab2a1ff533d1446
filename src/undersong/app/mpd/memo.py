"""What an output hands on to the next run. A page outlives the server, but MPD can tell nothing."""

import json
import time
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from undersong.app.home import write_privately
from undersong.app.mpd.view import Cut, Slot, View
from undersong.connect.mpd.address import Address
from undersong.mix.events import Restored
from undersong.mix.state import State

# The timer is noted in such steps, to spare the disk.
_STEP_S = 15


class _Timer(NamedTuple):
    profile: str
    situation: str
    minutes: float
    left_s: float


class Memo:
    """One for each MPD. It lies in the cache, since it names songs and so must go in an erasure."""

    def __init__(self, cache: Path, address: Address, profile: str) -> None:
        name = xxh3_64_hexdigest(str(address).encode(errors="replace"))
        self._path, self._profile = cache / f"mpd-{name}.json", profile
        self._noted: object = None
        self._timer: _Timer | None = None
        self.leftovers: dict[int, Slot] = {}
        """The places that an earlier run did not live to clear."""
        with suppress(OSError, ValueError, TypeError):
            at_s, cuts, timer = json.loads(self._path.read_text())
            self.leftovers = {place: Slot(None, Cut(*cut)) for place, cut in cuts}
            # One that would have run out meanwhile was another evening's.
            if timer and abs(time.time() - at_s) < _Timer(*timer).left_s:
                self._timer = _Timer(*timer)

    def handback(self, client: str, state: State) -> Restored | None:
        """The session's own entries with the earlier timer, if that was for the same music."""
        timer, wanted = self._timer, (self._profile, state.situation.title)
        if timer is None or state.now is None or (timer.profile, timer.situation) != wanted:
            return None
        timed = replace(state.situation, minutes=timer.minutes)
        progress = state.position_s, state.heard_s, state.seeks, timer.left_s
        return Restored(client, timed, state.planned, *progress)

    def note(self, view: View, state: State, *, parting: bool = False) -> None:
        """Unless it is `parting`, only a change is written. The music does not fail for this."""
        timer = None
        if (minutes := state.situation.minutes) and state.left_s:
            left_s = state.left_s - state.left_s % _STEP_S
            timer = _Timer(self._profile, state.situation.title, minutes, left_s)
        cuts = [(place, astuple(slot.cut)) for place, slot in view.slots.items()]
        if parting or (cuts, timer) != self._noted:
            self._noted = cuts, timer
            with suppress(OSError):
                self._path.parent.mkdir(mode=0o700, exist_ok=True)
                write_privately(self._path, [time.time(), cuts, timer])
