"""Whether a genre that gets skipped leaves the focus lists, on real music.

    python -m studies.focus.genres TABLES AUDIO [--system NAME]

For each genre, a library is its clips and three times as many of the others. A simulated listener,
whose concentration is unknown, skips that genre and lets all else play, up to the tenth skip. Then
the mix makes a list of 20. The listener has either heard a shuffle, or been in focus from the
start. Focus may stop offering the genre before the tenth skip, so it is cut off, early and late.
"""

from collections.abc import Sequence
from datetime import timedelta
from itertools import islice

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
from undersong.mix.listing import sequence

SKIPS, LISTED = 10, 20
HEARINGS = {"shuffle": None, "focus, up to 60 tracks": 60, "focus, up to 150": 150}


def trial(
    music: Sequence[Clip], genre: str, system: System, seed: list[int], *, tagged: bool
) -> list[tuple[float, int]]:
    """For each of `HEARINGS`, the genre's share of the list, and how many skips came before."""
    rng, is_genre = np.random.default_rng(seed), np.array([genre in x.genres for x in music])
    others = rng.choice(np.flatnonzero(~is_genre), 3 * is_genre.sum(), replace=False)
    owned = rng.permutation([*np.flatnonzero(is_genre), *others])
    catalog = catalog_of([music[n] for n in owned], tags=("artist", "genre") if tagged else ())
    unwanted = is_genre[owned]

    shuffle = Sitting([FocusGuide(FixedOrder(rng.random(len(owned))))], catalog, 0)
    focus = Sitting([focus_guide(system)], catalog, int(rng.integers(2**32)))
    found = []
    for longest in HEARINGS.values():
        sitting = focus if longest else shuffle
        while _skips(sitting) < SKIPS and len(sitting.listens) != longest:
            sitting.hear(Outcome.SKIPPED if unwanted[sitting.row] else Outcome.FINISHED)
        at = START + timedelta(seconds=sitting.elapsed_s)
        mix = Mix([focus_guide(system)], catalog, History.of(sitting.listens), at)
        listed = [choice.track for choice in islice(sequence(mix, Moment(at=at), rng), LISTED)]
        found.append((unwanted[catalog.rows(listed)].mean(), _skips(sitting)))
    return found


def _skips(sitting: Sitting) -> int:
    return sum(listen.outcome is Outcome.SKIPPED for listen in sitting.listens)


def report(name: str, music: Sequence[Clip], system: System, seeds: int, *, tuning: bool) -> None:
    genres = sorted({clip.genres[0] for clip in music})
    for tagged in (False, True):
        found = [
            [trial(music, genre, system, [tuning, n, seed], tagged=tagged) for seed in range(seeds)]
            for n, genre in enumerate(genres)
        ]
        by_hearing = np.mean(found, axis=1).transpose(1, 2, 0)
        for hearing, (share, skips) in zip(HEARINGS, by_hearing, strict=True):
            print(
                f"| {name} | {'all' if tagged else 'none'} | {hearing} | {skips.mean():.1f} "
                f"| {interval(100 * share)} | {genres[share.argmax()]} {100 * share.max():.0f} |"
            )


def main() -> None:
    parser = command_line("Measure how well a skipped genre is avoided.")
    parser.add_argument("--system", type=System, default=System.DEFAULT)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--tuning", action="store_true", help="use the seeds kept for tuning")
    options = parser.parse_args()
    collection = Collection(options.tables, options.audio)
    print("| Set | Tags | Heard in | Skips | % of the list (interval over genres) | Worst |")
    print("|---" * 6 + "|")
    for name in ("gtzan", "musifeast"):
        report(name, clips(collection, name), options.system, options.seeds, tuning=options.tuning)


if __name__ == "__main__":
    main()
