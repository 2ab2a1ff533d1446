"""How evenly a list travels between two tracks, beside the tracks nearest to the straight line.

    python -m studies.combined.paths TABLES AUDIO [--clips quadrants]

`studies.traits.clips` says what the folders hold. The route's weights were chosen on the musifeast
clips. A step is a distance between embeddings, and the ends' distance is 1.
"""

from dataclasses import replace

import numpy as np

from studies.focus.music import catalog_of, clips
from studies.focus.sitting import START
from studies.traits.clips import Collection, command_line
from undersong.domain.catalog import Catalog
from undersong.domain.guide import Course, Moment
from undersong.domain.history import History
from undersong.domain.situation import Reference, Situation
from undersong.guides import guides_for
from undersong.mix.choice import Mix
from undersong.mix.listing import sequence

PAIRS = 40
LENGTHS = 3, 10, 50
FIGURES = (
    *("Mean step", "Longest step", "Steps' variation (s.d. / mean)", "Off even progress"),
    *("Share back along the line", "Share away from the end"),
)


def travelled(catalog: Catalog, start: int, end: int, count: int, **others: object) -> list[int]:
    like, to = (Reference(catalog.ids[row], "") for row in (start, end))
    situation = replace(Situation(like=like, to=to), **others)
    mix = Mix(guides_for(situation), catalog, History.of([]), START)
    choices = sequence(mix, Moment(at=START, course=Course(left=count)), np.random.default_rng(0))
    return [catalog.row_of[choice.track] for choice in choices]


def straight(catalog: Catalog, start: int, end: int, count: int) -> list[int]:
    rows, points = [start], catalog.embedding
    for waypoint in np.linspace(points[start], points[end], count)[1:-1]:
        away = np.linalg.norm(points - waypoint, axis=1)
        away[[*rows, end]] = np.inf
        rows.append(int(away.argmin()))
    return [*rows, end]


def evenness(points: np.ndarray) -> list[float]:
    """The `FIGURES` of one list's (tracks, dimensions)."""
    points = (points - points[0]) / np.linalg.norm(points[-1] - points[0])
    steps, along = np.linalg.norm(np.diff(points, axis=0), axis=1), points @ points[-1]
    return [
        *(steps.mean(), steps.max(), steps.std() / steps.mean()),
        np.abs(along - np.linspace(0, 1, len(points))).mean(),
        np.mean(np.diff(along) < 0),
        np.mean(np.diff(np.linalg.norm(points - points[-1], axis=1)) > 0),
    ]


def main() -> None:
    parser = command_line("Measure how evenly paths travel.")
    parser.add_argument("--clips", default="quadrants", choices=("quadrants", "musifeast"))
    options = parser.parse_args()
    library = clips(Collection(options.tables, options.audio), options.clips)
    catalog, rng = catalog_of(library, tags=("artist",)), np.random.default_rng(0)
    pairs = [rng.choice(len(catalog), 2, replace=False).tolist() for _ in range(PAIRS)]
    ways = {
        "The path": travelled,
        "The path, while studying": lambda *given: travelled(*given, activity="studying"),
        "Nearest to the line": straight,
    }
    print(f"| Tracks | Way | {' | '.join(FIGURES)} |\n|{'---|' * (2 + len(FIGURES))}")
    for count in LENGTHS:
        for name, way in ways.items():
            found = [evenness(catalog.embedding[way(catalog, *pair, count)]) for pair in pairs]
            print(f"| {count} | {name} | {' | '.join(f'{x:.2f}' for x in np.mean(found, 0))} |")


if __name__ == "__main__":
    main()
