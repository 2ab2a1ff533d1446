"""Whether a genre that gets skipped leaves the focus lists, on real music.

    python -m studies.focus.genres TABLES AUDIO [--system NAME]

For each genre, a library is its clips and three times as many of the others. A simulated listener,
whose concentration is unknown, skips that genre and lets all else play, up to the tenth skip. Then
the mix makes a list of 20. The listener has either heard a shuffle, or been in focus from the
start; focus may stop offering the genre before the tenth skip, so that ends after 60 tracks.
"""

from collections.abc import Sequence
from datetime import timedelta
from itertools import islice, product

import numpy as np

from studies.focus.baselines import FixedOrder
from studies.focus.comparison import interval
from studies.focus.music import Clip, catalog_of, clips
from studies.focus.sitting import START, Sitting
from studies.traits.clips import Collection, command_line
from undersong.domain.guide import Moment
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.situation import System
from undersong.guides.focus import focus_guide
from undersong.guides.focus.guide import FocusGuide
from undersong.mix.choice import Mix

SKIPS, LONGEST, LISTED = 10, 60, 20


def trial(
    music: Sequence[Clip],
    genre: str,
    system: System,
    seed: list[int],
    *,
    tagged: bool,
    shuffled: bool,
) -> tuple[float, int]:
    """The genre's share of the list, and how many skips it took."""
    rng, is_genre = np.random.default_rng(seed), np.array([genre in x.genres for x in music])
    others = rng.choice(np.flatnonzero(~is_genre), 3 * is_genre.sum(), replace=False)
    owned = rng.permutation([*np.flatnonzero(is_genre), *others])
    catalog = catalog_of([music[n] for n in owned], tags=("artist", "genre") if tagged else ())
    unwanted = is_genre[owned]

    first = FocusGuide(FixedOrder(rng.random(len(owned)))) if shuffled else focus_guide(system)
    sitting, skips = Sitting([first], catalog, int(rng.integers(2**32))), 0
    while skips < SKIPS and len(sitting.listens) < LONGEST:
        skips += unwanted[sitting.row]
        sitting.hear(Outcome.SKIPPED if unwanted[sitting.row] else Outcome.FINISHED)

    at = START + timedelta(seconds=sitting.elapsed_s)
    mix = Mix([focus_guide(system)], catalog, History.of(sitting.listens), at)
    listed = [choice.track for choice in islice(mix.sequence(Moment(at=at), rng), LISTED)]
    return unwanted[catalog.rows(listed)].mean(), skips


def report(name: str, music: Sequence[Clip], system: System, seeds: int, *, tuning: bool) -> None:
    genres = sorted({clip.genres[0] for clip in music})
    for tagged, shuffled in product((False, True), (True, False)):
        found = [
            [
                trial(music, genre, system, [tuning, n, seed], tagged=tagged, shuffled=shuffled)
                for seed in range(seeds)
            ]
            for n, genre in enumerate(genres)
        ]
        share, skips = np.mean(found, axis=1).T
        print(
            f"| {name} | {'all' if tagged else 'none'} | {'shuffle' if shuffled else 'focus'} "
            f"| {skips.mean():.1f} | {interval(100 * share)} "
            f"| {genres[share.argmax()]} {100 * share.max():.0f} |"
        )


def main() -> None:
    parser = command_line("Measure how well a skipped genre is avoided.")
    parser.add_argument("--system", type=System, default=System.DEFAULT)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--tuning", action="store_true", help="use the seeds kept for tuning")
    options = parser.parse_args()
    collection = Collection(options.tables, options.audio)
    print("| Set | Tags | Heard in | Skips | % of the list (interval over genres) | Worst |")
    print("|---" * 6 + "|")
    for name in ("gtzan", "musifeast"):
        report(name, clips(collection, name), options.system, options.seeds, tuning=options.tuning)


if __name__ == "__main__":
    main()
