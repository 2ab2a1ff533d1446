"""A constructed fortnight of work, with enough of everything for the whole focus report."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import numpy as np

from tests.build import listen
from undersong import Library
from undersong.app.sensing.folder import Folder, Settings
from undersong.domain.concentration import Aspect, Kind
from undersong.domain.listen import Concentration, Outcome
from undersong.domain.situation import Situation, System
from undersong.guides.focus.concentration.counts import count
from undersong.store import journal, sensing

DAYS, TRACKS = 14, 40
STEADY = [(Kind.LETTER, "editor")] * 9 + [(Kind.BACKSPACE, "editor")] * 2
FLITTING = [(Kind.SWITCH, "chat"), (Kind.CLICK, "chat"), (Kind.WEB, "news.example")]


def playing(track, press=None, *, at, system=System.DEFAULT, rating=None, **facts):
    """The listens of one turn of a track, as a session journals them."""
    situation = Situation(focus=True, system=system)
    facts |= {"entry": f"{track}@{at.timestamp()}", "situation": situation}
    listens = [listen(track, press or Outcome.FINISHED, **facts)]
    if press is Outcome.KEPT:
        listens.append(listen(track, kept=True, **facts))
    if rating:
        listens.append(replace(listens[-1], outcome=Outcome.RATED, rating=rating))
    return [replace(x, at=at) for x in listens]


def work(home, now, profile="default"):
    """A day of calibration, then days of focus, and some of favourites. Mornings are best."""
    rng = np.random.default_rng(0)
    ratings = rng.choice([1, 2, 3, 4, 5], TRACKS, p=[0.1, 0.25, 0.25, 0.3, 0.1]).tolist()
    with Library(home) as library:
        (folder := Folder(library.home)).save(Settings())
        with (
            closing(sensing.open_at(folder.database)) as store,
            store.write() as counts,
            library.database.write() as db,
        ):
            for day in range(DAYS):
                system = System.FMR_3 if day % 4 == 3 else System.DEFAULT
                system = system if day else System.CALIBRATION
                start = (now - timedelta(days=DAYS - day)).replace(hour=9, minute=5, second=0)
                for place, track in enumerate(rng.permutation(TRACKS).tolist()):
                    at, rating = start + timedelta(minutes=12 * place), ratings[track]
                    high = rng.random() < (0.85 if at.hour < 12 else 0.35)
                    urge = 0.8 if system is System.FMR_3 else 0.9 ** (day + place / 4)
                    press = Outcome.KEPT if rating > 3 else Outcome.SKIPPED
                    for x in playing(
                        track,
                        press if rating != 3 and rng.random() < urge + 0.3 * (not day) else None,
                        at=at,
                        system=system,
                        rating=None if day else rating,
                        concentration=Concentration.HIGH if high else Concentration.LOW,
                    ):
                        journal.add_listen(db, profile, x)
                    steps = STEADY * 30 if high else STEADY * 3 + FLITTING * 12
                    seen, level = count([steps], 200, ~Aspect.NOTHING, b"key"), 4 if high else 2
                    answer = None if day else level + int(rng.integers(-1, 2))
                    sensing.add(counts, profile, str(at), at, seen, level=level, answer=answer)
