"""Between one profile's session and sensing, which informs only the person at this computer."""

from undersong.app.sensing import Sensing
from undersong.domain.concentration import Reading
from undersong.mix import events as e
from undersong.mix.state import State


class Attention:
    def __init__(self, sensing: Sensing, profile: str) -> None:
        self._sensing, self._profile = sensing, profile
        self._stretch: str | None = None

    def sense(self, state: State) -> e.Sensed:
        """What the session should hear of before its next event."""
        reading = self._sensing.reading() if self._on else Reading()
        return e.Sensed(
            reading.concentration if state.at_work else None, reading.away, reading.idle_s
        )

    def follow(self, state: State) -> list[e.Event]:
        """Keep one stretch of sensing to each track that sounds at work."""
        wanted = (
            state.now.id if self._on and state.now and state.sounding and state.at_work else None
        )
        events: list[e.Event] = []
        if wanted != self._stretch:
            if self._stretch and self._on and (ended := self._sensing.end()) and ended.ask:
                events.append(e.Doubted(ended.id))
            if wanted:
                self._sensing.begin(wanted)
            self._stretch = wanted
        if wanted:
            self._sensing.pause(state.paused or state.output is None)
        return events

    def tell(self, effect: e.Teach | e.Correct) -> None:
        if not self._on:
            return
        if isinstance(effect, e.Teach):
            self._sensing.answer(effect.entry, effect.level)
        else:
            self._sensing.correct(effect.level)

    @property
    def _on(self) -> bool:
        return self._sensing.status.profile == self._profile
