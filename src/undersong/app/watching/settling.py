"""Holding changes back until whatever is making them has finished."""

from dataclasses import dataclass, field

from undersong.app.watching.picture import Changes

# So long do finished folders wait for the rest of their burst, such as a copy of many albums.
_BURST_S = 15.0
# A file that never stops growing, such as a recording, holds up its neighbours no longer.
_PATIENCE_S = 120.0


@dataclass(slots=True)
class Settling:
    waiting: Changes = field(default_factory=dict)
    _since: dict[str, float] = field(default_factory=dict)

    def sift(self, changes: Changes, now_s: float) -> Changes:
        """Of all that differs at this look, what is ready: it was the same at the last one."""
        since = {folder: self._since.get(folder, now_s) for folder in changes}
        still = {x for x, sight in self.waiting.items() if x in changes and changes[x] == sight}
        if len(still) < len(changes) and all(now_s - since[x] < _BURST_S for x in still):
            still = set()
        ready = {x: changes[x] for x in changes if x in still or now_s - since[x] >= _PATIENCE_S}
        self.waiting = {x: sight for x, sight in changes.items() if x not in ready}
        self._since = {folder: since[folder] for folder in self.waiting}
        return ready
