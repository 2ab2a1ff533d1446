from tests.build import NOON
from undersong.domain.situation import DEFAULT_SITUATION
from undersong.domain.track import Status, Track
from undersong.mix import events as e
from undersong.mix.entry import Entry
from undersong.mix.session import advance
from undersong.mix.state import State

TRACK = Track(path="/a.flac", status=Status.PLAYABLE, title="A", artist="B", audible=(1, 200))


class Player:
    """Drives the machine as the app does, with tracks "1", "2", ... that are cut at 50 s."""

    def __init__(self, *requests, situation=DEFAULT_SITUATION):
        self.requests, self.at = requests, NOON
        self.state = State(name="s", situation=situation)
        self.listens, self.effects, self.chosen = [], [], 0
        self.send(e.OutputClaimed("tab"))

    def send(self, event):
        self.state, effects = advance(self.state, event, self.at)
        self.effects += effects
        self.listens += [x.listen for x in effects if isinstance(x, e.Record)]
        if any(isinstance(effect, e.Consult) for effect in effects):
            self.send(e.Requested(self.requests))
        if e.Refill() in effects:
            self.chosen += 1
            self.send(e.Filled(Entry(track_id=str(self.chosen), track=TRACK, cut_s=50)))
        return self

    def press(self, kind, *details):
        return self.send(kind(self.state.now.id, *details))

    def hear(self, seconds):
        return self.send(e.Progressed("tab", self.state.now.id, seconds, seconds, self.state.seeks))

    def finish(self):
        return self.send(e.Ended("tab", self.state.now.id, self.end_s))

    @property
    def end_s(self):
        return self.state.now.ending(whole=self.state.whole)[0]

    @property
    def planned(self):
        return [entry.track_id for entry in self.state.planned]

    @property
    def journal(self):
        return [(listen.track, listen.outcome) for listen in self.listens]
