"""The focus report: its figures, and the words and tables that the terminal and the page share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from undersong.app import sensing
from undersong.app.library import Library
from undersong.app.report import Conduct, Experiment, Part, Table, Told, here, significance
from undersong.guides.focus import tables
from undersong.guides.focus.concentration.tables import LEAST_ANSWERS, Evaluation, Score, Weight
from undersong.guides.focus.tables import Agreement, Hour, Rate
from undersong.store import history

# Some months of daily work, and a bound on the time that a report takes.
_LISTENS = 10_000
# Four of each weekday.
_DAYS = 28
# Less would be shown as zero.
_LEAST_WEIGHT = 0.0005
# Learning and cross-validating take about two milliseconds for each answer or correction.
_QUICKLY_TESTED = 20
_TESTED = {"weights": "What weighs most", "accuracy": "How well concentration is sensed"}

WINDOW = (
    f"From your last {_LISTENS:,} listens, the last {_DAYS} days of sensing, and the answers "
    "that sensing keeps."
)

_LIKING = "Dislike very much", "Dislike", "Neither", "Like", "Like very much"
_FIVE = "1 (low)", "2", "3", "4", "5 (high)"


@dataclass(frozen=True, slots=True)
class Findings:
    """Each is empty or None while there is too little to go on."""

    day: list[Hour]
    presses: list[Rate]
    weights: list[Weight]
    accuracy: Evaluation | None
    by_press: Agreement | None
    by_level: Agreement | None
    settling: dict[str, list[Rate]]
    tracks_at_work: int
    ratings: int
    answers: int
    answers_needed: int


def find(library: Library, now: datetime, conduct: Conduct = here) -> Findings:
    profile = library.profile
    with library.database.read() as db:
        turns = tables.playings(*history.latest(db, profile, _LISTENS))
    at_work, points = tables.at_work(turns), sensing.timeline(library.home, profile)
    answers = sum(point.answer is not None for point in points)
    lessons = sensing.lessons(library.home, profile)
    conduct = conduct if len(lessons) > _QUICKLY_TESTED else here
    tested = conduct(Experiment(_test, lessons, _TESTED), library, now) if points else None
    weights, accuracy = tested or ([], None)
    return Findings(
        day=tables.hours(point for point in points if now - point.at < timedelta(days=_DAYS)),
        presses=tables.presses(at_work),
        weights=[x for x in weights if abs(x.weight) >= _LEAST_WEIGHT],
        accuracy=accuracy,
        by_press=tables.by_press(turns),
        by_level=tables.by_level(turns),
        settling=tables.settling(turns),
        tracks_at_work=len(at_work),
        ratings=sum(turn.rating is not None for turn in turns),
        answers=answers,
        answers_needed=max(LEAST_ANSWERS - answers, 0),
    )


def _test(library: Library, now: datetime) -> tuple[list[Weight], Evaluation | None]:
    home, profile = library.home, library.profile
    return sensing.weights(home, profile), sensing.evaluate(home, profile)


def parts(found: Findings) -> list[Part]:
    tellers = {
        "day": ("Concentration over the day", _day),
        "presses": ("Presses over time", _presses),
        "weights": (_TESTED["weights"], _weights),
        "settling": ("Settling into work", _settling),
        "by_press": ("Presses against your ratings", _by_press),
        "by_level": ("Inferred liking against your ratings", _by_level),
        "accuracy": (_TESTED["accuracy"], _accuracy),
    }
    return [Part(name, title, *tell(found)) for name, (title, tell) in tellers.items()]


def _day(found: Findings) -> Told:
    if not found.day:
        least = tables.LEAST_IN_AN_HOUR_S // 60
        return f"Needs sensing on, and {least} minutes of work in focus within one hour.", []
    minutes = sum(hour.minutes for hour in found.day)
    high = sum(hour.high * hour.minutes for hour in found.day) / minutes
    text = f"Concentration was high for {high:.0%} of {minutes:,} sensed minutes."
    best = max(found.day, key=lambda hour: hour.high)
    if any(hour.high < best.high for hour in found.day):
        text += f" Your best hour begins at {best.hour}:00."
    rows = [[f"{x.hour}:00", f"{x.minutes:,}", f"{x.high:.0%}"] for x in found.day]
    return text, [Table("By hour of the day", [["Hour", "Minutes", "High"], *rows])]


def _presses(found: Findings) -> Told:
    if not found.presses:
        return _needs(2 * tables.GROUP, "tracks heard in focus", found.tracks_at_work)
    first, last = found.presses[0], found.presses[-1]
    text = (
        f"In focus you pressed Skip or Keep listening on {first.share:.0%} of the first "
        f"{first.tracks:,} tracks here, and on {last.share:.0%} of the latest {last.tracks:,}."
    )
    return text, [_rates("Tracks in focus, oldest first", found.presses)]


def _weights(found: Findings) -> Told:
    if not found.weights:
        return "Needs sensing on while a track plays in focus.", []
    text = (
        f"The strongest sign is “{found.weights[0].name}”. The weights start from fixed beliefs, "
        "and move with your answers and corrections."
    )
    rows = [[weight.name.capitalize(), f"{weight.weight:+.3f}"] for weight in found.weights]
    table = Table("Positive is a sign of high concentration", [["Operations", "Weight"], *rows])
    return text, [table]


def _settling(found: Findings) -> Told:
    if not found.settling:
        return (
            "Needs tracks that you rated Like or Dislike in calibration to play again in Focus or "
            f"Favourites: {tables.GROUP} early in a sitting, and {tables.GROUP} later on."
        ), []
    courses = " ".join(
        f"In {mode}, presses on them went from {rates[0].share:.0%} to {rates[-1].share:.0%}."
        for mode, rates in found.settling.items()
    )
    text = f"Once you are absorbed, mildly liked or disliked tracks should pass by. {courses}"
    return text, [_rates(f"{mode}, by place in a sitting", x) for mode, x in found.settling.items()]


def _by_press(found: Findings) -> Told:
    return _agreement(found.by_press, found.ratings, "Press", ("Skip", "None", "Keep listening"))


def _by_level(found: Findings) -> Told:
    return _agreement(found.by_level, found.ratings, "Inferred", _LIKING)


def _agreement(found: Agreement | None, ratings: int, side: str, names: Sequence[str]) -> Told:
    if not found:
        return _needs(tables.LEAST_RATINGS, "tracks rated in calibration", ratings)
    table = _counts("Tracks, with your rating across", side, names, _LIKING, found.counts)
    if found.rho is None or found.p is None:
        return "A correlation needs both your presses and your ratings to vary.", [table]
    p = significance(found.p)
    return f"Spearman's rho is {found.rho:.2f} ({p}), over {ratings:,} ratings.", [table]


def _accuracy(found: Findings) -> Told:
    if not (scores := found.accuracy):
        wanted = found.answers + found.answers_needed
        return _needs(wanted, "answers on concentration, with sensing on", found.answers)
    text = (
        "Tested on answers that it had not learnt from, it tells high from low "
        f"{scores.two.accuracy:.0%} of the time, and finds the exact level "
        f"{scores.five.accuracy:.0%} of the time, over {scores.answers:,} answers."
    )
    told = [
        _counts(f"{classes} levels, with the estimate across", "You said", names, names, confusion)
        for classes, names, confusion in (
            ("Two", ("Low", "High"), scores.two.confusion),
            ("Five", _FIVE, scores.five.confusion),
        )
    ]
    f1 = [["Operations", "Two levels", "Five levels"], _f1("All", scores.two, scores.five)]
    if scores.two_without_web and scores.five_without_web:
        f1.append(_f1("Without the web", scores.two_without_web, scores.five_without_web))
    else:
        text += " To learn what the web adds, it needs ActivityWatch's web watcher or the proxy."
    return text, [*told, Table("F1 score", f1)]


def _f1(name: str, *scores: Score) -> list[str]:
    return [name, *(f"{score.f1:.0%}" for score in scores)]


def _needs(wanted: int, things: str, had: int) -> Told:
    return f"Needs {wanted} {things}; you have {had}.", []


def _rates(caption: str, rates: Iterable[Rate]) -> Table:
    rows = [[x.places, f"{x.tracks:,}", f"{x.share:.0%}", f"{x.error:.0%}"] for x in rates]
    return Table(caption, [["Tracks", "Count", "Pressed", "Standard error"], *rows])


def _counts(
    caption: str,
    corner: str,
    down: Sequence[str],
    across: Sequence[str],
    counts: Iterable[Iterable[int]],
) -> Table:
    rows = [[name, *map(str, row)] for name, row in zip(down, counts, strict=True)]
    return Table(caption, [[corner, *across], *rows])
