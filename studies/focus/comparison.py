"""The paper's comparison of systems (its tables 10 and 11), with simulated listeners.

    python -m studies.focus.comparison TABLES AUDIO [--genre-tags] [--unexplained SHARE]

Besides what `liking.py` reads, it needs TABLES/tables/swell-minutes.csv.gz. Each listener owns 200
clips, of MUSIFEAST-17 or of the 4Q set in turn, and hears 30 tracks under every system, from new.
`listeners.py` states their taste and their presses, and `workers.py` their work. Music has no
effect on their concentration, which the systems know only through the real estimator, as it is on
its first day.

Two systems show the ceiling. "Told" is given the true level of the 199 other tracks, and judges
each track by our embedding. The oracle knows the shared and patterned parts of taste exactly.
Settings were chosen with `--tuning`, which has other seeds, and the proportions of the other half
of the real listeners.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import bootstrap, spearmanr

from studies.focus.baselines import FixedOrder, Pampalk, told_merit
from studies.focus.days import Day
from studies.focus.liking import Shares, level_shares, ratings, shares
from studies.focus.listeners import Listener
from studies.focus.music import LENGTH_S, Clip, catalog_of, clips
from studies.focus.sitting import PRESS_AFTER_S, Sitting
from studies.focus.workers import Minutes, participants
from studies.traits.clips import Collection, command_line
from undersong.domain.guide import Guide
from undersong.domain.listen import Outcome
from undersong.domain.situation import System
from undersong.guides.focus import focus_guide
from undersong.guides.focus.guide import FocusGuide
from undersong.guides.focus.levels import Level
from undersong.mix import events as e

LIBRARY, HEARD, COUNTED = 200, 30, slice(10, None)
STRONG = Level.DISLIKE_VERY_MUCH, Level.LIKE_VERY_MUCH

SYSTEMS: dict[str, Callable[[Listener, np.ndarray], Guide]] = {
    "shuffle": lambda _, order: FocusGuide(FixedOrder(order)),
    "BL": lambda _, order: FocusGuide(Pampalk(order)),
    "FMR-1": lambda *_: focus_guide(System.FMR_1),
    "FMR-2": lambda *_: focus_guide(System.FMR_2),
    "FMR-3": lambda *_: focus_guide(System.FMR_3),
    "default": lambda *_: focus_guide(System.DEFAULT),
    "told": lambda listener, _: FocusGuide(
        FixedOrder(
            told_merit(catalog_of(listener.library, tags=()), np.isin(listener.level, STRONG))
        )
    ),
    "oracle": lambda listener, _: FocusGuide(FixedOrder(-listener.strong_chance)),
}
_FEEDBACK = {Outcome.SKIPPED: -1, Outcome.FINISHED: 0, Outcome.KEPT: 1}


@dataclass(frozen=True, slots=True)
class Subject:
    listener: Listener
    day: Day
    seed: int


@dataclass(frozen=True, slots=True)
class Played:
    """Each is (listeners, HEARD)."""

    rows: np.ndarray
    levels: np.ndarray
    feedback: np.ndarray
    """-1 for Skip and 1 for Keep."""

    @property
    def strong(self) -> np.ndarray:
        return np.isin(self.levels[:, COUNTED], STRONG).sum(axis=1)

    @property
    def presses(self) -> np.ndarray:
        return np.count_nonzero(self.feedback[:, COUNTED], axis=1)


def subjects(
    sets: Sequence[list[Clip]],
    rated: np.ndarray,
    people: Sequence[Minutes],
    taste: Shares,
    count: int,
    *,
    tuning: bool,
) -> list[Subject]:
    found = []
    for n in range(count):
        rng, source = np.random.default_rng([int(tuning), n]), sets[n % len(sets)]
        library = [source[k] for k in rng.choice(len(source), LIBRARY, replace=False)]
        listener = Listener.draw(library, rated[int(tuning) :: 2], taste, rng)
        seed = int(rng.integers(2**32))
        day = Day.draw(people[n % len(people)], HEARD * LENGTH_S, rng)
        found.append(Subject(listener, day, seed))
    return found


def play(system: str, everybody: Sequence[Subject], tags: Sequence[str]) -> Played:
    return Played(*np.transpose([_sit(system, x, tags) for x in everybody], (2, 0, 1)))


def _sit(system: str, subject: Subject, tags: Sequence[str]) -> list[tuple[int, int, int]]:
    listener, order = subject.listener, np.random.default_rng(subject.seed).random(LIBRARY)
    guide = SYSTEMS[system](listener, order)
    sitting, heard = Sitting([guide], catalog_of(listener.library, tags=tags), subject.seed), []
    for _ in range(HEARD):
        sitting.send(e.Sensed(subject.day.estimate(sitting.elapsed_s)))
        row, concentrating = sitting.row, subject.day.high(sitting.elapsed_s + PRESS_AFTER_S)
        outcome = listener.reaction(row, concentrating=concentrating)
        sitting.hear(outcome)
        heard.append((row, listener.level[row], _FEEDBACK[outcome]))
    return heard


def interval(*samples: np.ndarray) -> str:
    """The mean of one sample or the ratio of two's, with a 95% interval over listeners."""

    def statistic(first, second=None, axis=-1):
        return first.mean(axis) / (1 if second is None else second.mean(axis))

    found = bootstrap(samples, statistic, paired=True, method="percentile", rng=0)
    low, high = found.confidence_interval
    return f"{statistic(*samples):.2f} ({low:.2f}-{high:.2f})"


def report(played: dict[str, Played]) -> None:
    print("Tracks 11-30 of simulated listeners. Levels run from dislike very much.\n")
    print("| System | Levels, % | Very much | Presses | Skips | Repeats |\n" + "|---" * 6 + "|")
    for name, x in played.items():
        levels = " ".join(f"{100 * s:.0f}" for s in level_shares(x.levels[:, COUNTED].ravel() + 1))
        skips = (x.feedback[:, COUNTED] < 0).sum(axis=1).mean()
        repeats = sum(HEARD - len(set(rows)) for rows in x.rows)
        cells = name, levels, interval(x.strong), interval(x.presses), f"{skips:.2f}", repeats
        print("|", " | ".join(map(str, cells)), "|")
    print()
    for name in ("FMR-2", "default", "told", "oracle"):
        for measure, other in ("strong", "shuffle"), ("strong", "FMR-2"), ("presses", "FMR-3"):
            if name != other:
                ratio = interval(*(getattr(played[x], measure) for x in (name, other)))
                print(f"{measure}, {name} / {other}: {ratio}")
    shuffle = played["shuffle"]
    agreement = spearmanr(shuffle.levels.ravel(), shuffle.feedback.ravel()).statistic
    print(f"Presses and levels under shuffle correlate by {agreement:.2f} (table 7: 0.62).")


def main() -> None:
    parser = command_line("Compare the focus systems with simulated listeners.")
    parser.add_argument("--listeners", type=int, default=200)
    parser.add_argument("--tuning", action="store_true", help="use the listeners kept for tuning")
    parser.add_argument("--genre-tags", action="store_true", help="besides the artists' names")
    parser.add_argument(
        "--unexplained", type=float, metavar="SHARE", help="suppose this, not the measured share"
    )
    options = parser.parse_args()
    collection, (rated, _) = Collection(options.tables, options.audio), ratings(options.tables)
    taste = shares(rated)
    if options.unexplained is not None:
        taste = Shares(taste.shared, 1 - taste.shared - options.unexplained)
    sets = [clips(collection, name) for name in ("musifeast", "quadrants")]
    people = participants(options.tables / "tables" / "swell-minutes.csv.gz")
    everybody = subjects(sets, rated, people, taste, options.listeners, tuning=options.tuning)
    tags = ("artist", "genre") if options.genre_tags else ("artist",)
    report({system: play(system, everybody, tags) for system in SYSTEMS})


if __name__ == "__main__":
    main()
