"""All that runs behind a server: the sessions, the work in the background, and news of both."""

from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import Self

from undersong.app import folders, shelf
from undersong.app.browsing.browser import Browser
from undersong.app.catalogs import Catalogs
from undersong.app.home import Folder
from undersong.app.keeping import daily, erasing
from undersong.app.library import Library
from undersong.app.media import Media
from undersong.app.mpd import Outputs
from undersong.app.news import News
from undersong.app.notices import with_weather
from undersong.app.publishing.publisher import Publisher
from undersong.app.routine import Routine
from undersong.app.sensing import Sensing
from undersong.app.servers.scrobbling import Scrobbler
from undersong.app.session import Session
from undersong.app.station.heap import Heap
from undersong.app.station.planner import Planner
from undersong.app.station.refitter import Refitter
from undersong.app.station.sessions import Sessions
from undersong.app.station.upkeep import Upkeep
from undersong.app.weather.watch import Watch
from undersong.app.welcome import Welcome
from undersong.domain.erasure import Erasure
from undersong.domain.errors import UndersongError
from undersong.domain.situation import DEFAULT_SITUATION, Situation
from undersong.guides.weather.kinds import NOW
from undersong.mix.events import Answered, Event, Failed, OutputLeft

_TICK_S, _SILENT_TICK_S = 0.5, 0.1
# Listing a large library would slow the server's start, and its music is ready without that.
_HEAD_START_S_A_TRACK, _LONGEST_HEAD_START_S = 2e-5, 2.0
_FIRST_BACKUP_S, _HOUR_S = 120.0, 3600.0


class Station:
    def __init__(self, library: Library, welcome: Welcome | None = None) -> None:
        self._catalogs = Catalogs(library.database)
        self.library = library = library.drawing_on(self._catalogs.at_hand)
        self._heap = Heap()
        self.welcome = welcome
        """Only the demo has one."""
        self.upkeep = Upkeep(library)
        self.media = Media(library)
        self.sensing = Sensing(library.home)
        self.news = News()
        self.mpd = Outputs(library.database, self.session, self.news)
        self.publisher = Publisher(library)
        self.browser = Browser(library.database)
        self.sessions = Sessions(library.database, self.sensing, self._catalogs)
        self._refitter = Refitter(library.database, self._catalogs)
        self._planner = Planner(library.database)
        self._weather = Watch(library.database, lambda: [x.profile for x in self.sessions.every()])
        self._backups = Routine("backups", self._back_up, first_s=_FIRST_BACKUP_S, retry_s=_HOUR_S)
        self._running = ExitStack()

    def __enter__(self) -> Self:
        """What is started last is stopped first."""
        with ExitStack() as stack:
            for part in self.sensing, self.media:
                stack.enter_context(closing(part))
            self.sensing.resume()
            # If the store cannot be used, each session plays on from what it has.
            fitting = Routine("fitting", self._refit, retry_s=_TICK_S)
            planning = Routine("planning", self._plan, retry_s=_TICK_S)
            outside = self._weather, self.publisher, Scrobbler(self.library.database)
            for service in self.upkeep, *outside, self._backups, self.browser, fitting:
                service.start()
                stack.callback(service.close)
            stack.callback(self._catalogs.close)
            stack.callback(self.sessions.close)
            planning.start()
            stack.callback(planning.close)
            stack.callback(self.mpd.close)
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def play(self, profile: str, situation: Situation, named: Iterable[Folder] | None) -> None:
        """Start the profile's session, or turn it to this situation, if there is one.

        It plays the named folders, or all if there are none, and they are scanned behind it.
        With None it keeps to the folders that it has.
        """
        within = None if named is None else folders.remember(self.library.database, named)
        session, new = self.sessions.obtain(profile, situation, within or ())
        if within is not None:
            known = session.playable if new else 0
            self.upkeep.scan(
                within, after_s=min(known * _HEAD_START_S_A_TRACK, _LONGEST_HEAD_START_S)
            )
        if not new:
            session.redirect(situation, session.within if within is None else within)
        if session.state.situation.weather:
            self.refresh_weather()
        self.news.announce(profile)

    def session(self, profile: str) -> Session:
        return self.sessions.get(profile) or self.sessions.obtain(profile)[0]

    def send(self, profile: str, event: Event) -> None:
        if isinstance(event, OutputLeft) and not self.sessions.get(profile):
            return
        if isinstance(event, Failed):
            self.upkeep.scan_soon()  # Most likely the file was moved.
        try:
            self.session(profile).send(event)
        finally:
            self.news.announce(profile)

    def obey(self, profile: str) -> None:
        """The profile's rules have changed."""
        self.session(profile).obey()
        self.news.announce(profile)

    def refresh_weather(self) -> None:
        self._weather.wake()

    def erase(self, profile: str, erasure: Erasure, *, scrub: bool = True) -> int:
        """Erase it from the store, and from what the session holds. Gives the number of events.

        To `scrub` the traces rewrites all that is stored. Otherwise that is done within the hour.
        """
        erasure.check()
        if (session := self.sessions.get(profile)) and erasure.covers("moods"):
            if (situation := session.state.situation).mood:
                session.redirect(replace(situation, mood=None) or DEFAULT_SITUATION, session.within)
            if question := session.state.question:  # Its answer would name the journey.
                session.send(Answered(question.about.entry or ""))
        afresh = not erasure.dated and (erasure.covers("listens") or erasure.covers("settings"))
        on_mpd = afresh and self.mpd.detach(profile)
        with self.sessions.barred(profile, afresh=afresh), ExitStack() as stack:
            if self.sensing.status.profile == profile:
                self.sensing.close()
                stack.callback(self.sensing.resume)
            erased = erasing.delete(self.library.as_heard_by(profile), erasure)
        if session and not afresh:
            session.refit()
        if on_mpd:
            with suppress(UndersongError):  # The erasure does not fail for an MPD that has gone.
                self.mpd.attach(profile)
        self.news.announce(profile)
        if scrub:
            shelf.leave_no_trace(self.library.database)
        return erased

    def dismiss(self, profile: str) -> None:
        """End the profile's session, and with it all that is done for the profile unasked."""
        self.mpd.detach(profile)
        self.sessions.end(profile)

    def notices(self, session: Session) -> list[str]:
        """What the listener should know, above all why it is silent."""
        state, outside = session.state, session.state.situation.weather == NOW
        weather = self._weather.notices.get(session.profile) if outside else None
        troubles = session.trouble, *self.mpd.notices(session.profile), *self.upkeep.notices
        told = *troubles, *with_weather(weather, state.notices)
        notices = list(dict.fromkeys(filter(None, told)))
        if not notices and state.silent and self.upkeep.idle:
            notices.append(_why_silent(session))
        aside = self._backups.trouble, *self.publisher.notices(session.profile)
        return [*notices, *filter(None, aside)]

    def pause_scan(self, paused: bool) -> None:
        self.upkeep.pause(paused)
        self.news.announce()

    def _back_up(self) -> float:
        daily.look_after(self.library.database)
        return _HOUR_S

    def _refit(self) -> float:
        if session := self._refitter.step(self.sessions.every()):
            self.news.announce(session.profile)
        self._heap.trim()
        return _SILENT_TICK_S if session else self._tick_s()

    def _plan(self) -> float:
        """Fill each queue, and tell of what has changed without a press."""
        shown: dict[str | None, object] = {None: (self.upkeep.progress, self.sensing.status)}
        for session in self.sessions.every():
            self._planner.step(session)
            shown[session.profile] = session.state.entries, self.notices(session)
        self.news.announce_changes(shown)
        return self._tick_s()

    def _tick_s(self) -> float:
        awaited = not self.upkeep.idle and any(x.state.silent for x in self.sessions.every())
        return _SILENT_TICK_S if awaited else _TICK_S


def _why_silent(session: Session) -> str:
    if session.playable and not session.allowed:
        return "Your rules leave no track here; lift one to go on."
    if session.playable:
        return "None of the tracks would play just now; Undersong will try them again."
    return "No track here can be played; add a folder in Settings. `undersong scan` says why."
