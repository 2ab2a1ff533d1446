"""How far a first playlist of ten tracks travels, by the ratings of MUSIFEAST-17's listeners.

    python -m studies.mood.first_journey TABLES AUDIO

`studies.traits.clips` says what the folders hold. Each clip's valence, arousal and energy come from
models that saw nothing by its artist. The embedding is the shipped one, which was fitted to these
clips' genres. Lists from one library are much alike, so smaller ones are drawn afresh for each.
"""

from dataclasses import replace

import numpy as np
from scipy.stats import rankdata

from studies.focus.music import catalog_of, clips
from studies.focus.sitting import START
from studies.traits import character, mood
from studies.traits.clips import Collection, command_line
from studies.traits.fitting import split
from undersong.domain.catalog import Catalog
from undersong.domain.guide import Course, Moment
from undersong.domain.history import History
from undersong.domain.mood import journey
from undersong.guides.mood import MoodGuide
from undersong.mix.choice import Mix
from undersong.mix.listing import sequence

TRACKS, _LISTS = 10, 50
_JOURNEYS = "anxiety:calm", "sadness:happiness"
_SIZES = 356, 120, 30, 12


def unseen_moods(collection: Collection) -> np.ndarray:
    """(n, 3) valence, arousal and energy of the MUSIFEAST clips, in ten folds of artists."""
    sets = musifeast, _ = collection.table("musifeast"), collection.table("quadrants")
    found, scale = np.zeros((len(musifeast), 3)), collection.spotify()["energy"].astype(float)
    for held_out in split(sets, 10):
        seen = [part.where(~held) for part, held in zip(sets, held_out, strict=True)]
        models = mood.fit(*seen), character.energy(*seen, scale)
        unseen = musifeast.features[held_out[0]]
        found[held_out[0]] = np.column_stack([model(unseen) for model in models])
    return found


def listed(catalog: Catalog, text: str, rng: np.random.Generator) -> np.ndarray:
    mix = Mix([MoodGuide(journey(text))], catalog, History.of([]), START)
    choices = sequence(mix, Moment(at=START, course=Course(left=TRACKS)), rng)
    return catalog.rows(choice.track for choice in choices)


def measure(catalog: Catalog, rated: np.ndarray, text: str, size: int) -> str:
    percentiles = 100 * (rankdata(rated, axis=0) - 0.5) / len(rated)
    usual_step = np.sqrt(2 * catalog.embedding.var(axis=0).sum())
    changes, steps = [], []
    for seed in range(_LISTS):
        rng = np.random.default_rng(seed)
        rows = listed(replace(catalog, playable=rng.permutation(len(catalog)) < size), text, rng)
        changes.append(percentiles[rows[-3:]].mean(axis=0) - percentiles[rows[:3]].mean(axis=0))
        steps.append(np.square(np.diff(catalog.embedding[rows], axis=0)).sum(axis=1).mean())
    low, high = np.percentile(changes, [5, 95], axis=0)
    moved = (
        f"{name} {mean:+3.0f} ({a:+3.0f} to {b:+3.0f})"
        for name, mean, a, b in zip(
            ("valence", "arousal"), np.mean(changes, 0), low, high, strict=True
        )
    )
    return (
        f"{', '.join(moved)}; a step is {np.sqrt(np.mean(steps)) / usual_step:.2f} of a shuffle's"
    )


def main() -> None:
    args = command_line("Measure first journeys by listeners' ratings.").parse_args()
    collection = Collection(args.tables, args.audio)
    valence, arousal, energy = unseen_moods(collection).astype(np.float32).T
    catalog = catalog_of(clips(collection, "musifeast"), tags=())
    catalog = replace(catalog, valence=valence, arousal=arousal, energy=energy)
    rated = mood.ratings(collection.table("musifeast"))
    print("Percentile points from the first three tracks to the last three (nine lists in ten)")
    for text in _JOURNEYS:
        for size in _SIZES:
            print(f"  {text:18}{size:4} clips: {measure(catalog, rated, text, size)}")
    print("The same if the analysis heard exactly the rated moods, which tests the path alone")
    exact = ((rated - rated.mean(axis=0)) / rated.std(axis=0)).T.astype(np.float32)
    catalog = replace(catalog, valence=exact[0] * valence.std(), arousal=exact[1] * arousal.std())
    for text in _JOURNEYS:
        print(f"  {text:18}{_SIZES[0]:4} clips: {measure(catalog, rated, text, _SIZES[0])}")


if __name__ == "__main__":
    main()
