"""How well a joined list suits each of its guides.

    python -m studies.combined.lists TABLES AUDIO [--clips quadrants] [--candidates]

`studies.traits.clips` says what the folders hold. The way of joining was chosen with
`--clips musifeast --candidates`, and is reported on the quadrants' clips.

A list's figure for a guide is its tracks' mean percentile in the library, by that guide's own
scores when each was chosen. So this measures the joining, and not whether the guides are right.
Every pair, triple and four of the situations below is tried for a newcomer, and for simulated
listeners (`studies.focus.listeners`) who have worked through some tracks.

Two guides conflict if their scores for the library have a rank correlation below -0.3, on average
over the places of the lists that each makes alone. No joined list has a part in that.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import reduce
from itertools import combinations, product

import numpy as np
from scipy.stats import rankdata, zscore

from studies.combined.joins import CANDIDATES, COMPARED, Join
from studies.focus.liking import ratings, shares
from studies.focus.listeners import Listener
from studies.focus.music import catalog_of, clips
from studies.focus.sitting import START, Sitting
from studies.traits.clips import Collection, command_line
from undersong.domain.catalog import Catalog
from undersong.domain.guide import Course, Moment, Tell
from undersong.domain.history import History
from undersong.domain.mood import journey
from undersong.domain.situation import Situation
from undersong.guides import guides_for
from undersong.mix.choice import Mix
from undersong.mix.joining import Panel
from undersong.mix.listing import sequence

PARTS = {
    "Mood": [Situation(mood=journey(x)) for x in ("anxious:calm", "sad:happy", "tired:energy")],
    "Activity": [Situation(activity=x) for x in ("studying", "running", "sleeping", "dinner")],
    "Weather": [Situation(weather=x) for x in ("rain", "sunny", "snow")],
    "Focus": [Situation(focus=True)],
}
"""In the order of `guides_for`."""
TRACKS, WORKED_THROUGH = 20, 80
CONFLICT_BELOW = -0.3
BEST_THIRD = 100 * 2 / 3

_NOW = START + timedelta(days=7)


@dataclass(frozen=True)
class Listed:
    scores: np.ndarray
    """(guides, tracks, library): each guide's at each place of the list."""
    rows: np.ndarray
    told: bool
    """Whether it came with the notice of a conflict."""

    @property
    def percentiles(self) -> np.ndarray:
        """For each guide. Equal scores count as half above and half below."""
        chosen = self.scores[:, np.arange(len(self.rows)), self.rows, None]
        return 50 + 50 * np.sign(chosen - self.scores).mean(axis=(1, 2))


@dataclass(frozen=True)
class Result:
    way: str
    conflict: bool
    newcomer: bool
    percentiles: dict[str, float]
    told: bool = False


def listed(situation: Situation, catalog: Catalog, history: History, join: Join = Panel) -> Listed:
    guides = guides_for(situation)
    mix = Mix(guides, catalog, history, _NOW)
    mix.panel = join(guides, mix.catalog)
    start = Moment(at=_NOW, course=Course(left=TRACKS))
    choices = list(sequence(mix, start, np.random.default_rng(0)))
    tracks = tuple(choice.track for choice in choices)

    def before(done: int) -> Moment:
        left = TRACKS - done
        course = Course(done=done, done_s=done * mix.usual_s, left=left, left_s=left * mix.usual_s)
        return replace(start, recent=tracks[:done], unheard=tracks[:done], course=course)

    scores = [[guide.score(catalog, before(n)) for n in range(TRACKS)] for guide in guides]
    notices = (x.notice for choice in choices for x in choice.requests if isinstance(x, Tell))
    return Listed(
        np.array(scores),
        catalog.rows(tracks),
        any("suits both" in notice for notice in notices),
    )


def results(catalog: Catalog, history: History, joins: dict[str, Join]) -> Iterator[Result]:
    alone = {part: listed(part, catalog, history) for parts in PARTS.values() for part in parts}
    standard = {part: zscore(rankdata(x.scores[0], axis=1), axis=1) for part, x in alone.items()}
    for size in 2, 3, 4:
        for names in combinations(PARTS, size):
            for parts in product(*(PARTS[name] for name in names)):
                pairs = combinations((standard[part] for part in parts), 2)
                conflict = any(np.mean(one * other) < CONFLICT_BELOW for one, other in pairs)
                own = [alone[part].percentiles[0] for part in parts]
                found = {"Each alone": (own, False)}
                for way, join in joins.items():
                    made = listed(reduce(Situation.over, parts), catalog, history, join)
                    found[way] = made.percentiles, made.told
                for way, (figures, told) in found.items():
                    by_name = dict(zip(names, figures, strict=True))
                    yield Result(way, conflict, not len(history), by_name, told)


def worked(catalog: Catalog, listener: Listener, seed: int) -> History:
    sitting = Sitting(guides_for(Situation(focus=True)), catalog, seed)
    for _ in range(WORKED_THROUGH):
        sitting.hear(listener.reaction(sitting.row, concentrating=False))
    return History.of(sitting.listens)


def report(found: list[Result]) -> None:
    groups = defaultdict(list)
    for x in sorted(found, key=lambda x: (x.conflict, len(x.percentiles))):
        groups["Conflict" if x.conflict else f"{len(x.percentiles)} guides", x.way].append(x)
    columns = *PARTS, "Focus, untaught", "Worst guide", "All in best third", "Conflict told"
    print(f"| | Way | Lists | {' | '.join(columns)} |\n|{'---|' * (3 + len(columns))}")
    for (group, way), some in groups.items():
        figures = defaultdict(list)
        for x in some:
            for name, figure in x.percentiles.items():
                figures[f"{name}, untaught" if name == "Focus" and x.newcomer else name] += [figure]
            figures["Worst guide"].append(worst := min(x.percentiles.values()))
            figures["All in best third"].append(100 * (worst >= BEST_THIRD))
            figures["Conflict told"].append(100 * x.told)
        cells = (f"{np.mean(figures[name]):.0f}" if figures[name] else "" for name in columns)
        print(f"| {group} | {way} | {len(some)} | {' | '.join(cells)} |")
    print("The last two columns are percentages of the lists, and the others mean percentiles.")


def main() -> None:
    parser = command_line("Measure how well joined lists suit each guide.")
    parser.add_argument("--clips", default="quadrants", choices=("quadrants", "musifeast"))
    parser.add_argument("--listeners", type=int, default=2, help="besides the newcomer")
    parser.add_argument("--candidates", action="store_true", help="compare other ways by rank")
    options = parser.parse_args()
    library = clips(Collection(options.tables, options.audio), options.clips)
    catalog, (rated, _) = catalog_of(library, tags=("artist",)), ratings(options.tables)
    histories = [History.of([])] + [
        worked(catalog, Listener.draw(library, rated, shares(rated), np.random.default_rng(n)), n)
        for n in range(options.listeners)
    ]
    joins = CANDIDATES if options.candidates else COMPARED
    report([result for history in histories for result in results(catalog, history, joins)])


if __name__ == "__main__":
    main()
