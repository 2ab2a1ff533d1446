"""Listeners' own arousal ratings of the lists that the mix makes from the musifeast clips.

    python -m studies.activity.lists TABLES AUDIO

`studies.traits.clips` says what the folders hold. Each clip's traits and archetypes come from
models that were fitted without its artist. A list's mean rating is given as the share of all clips
that were rated lower.
"""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
from scipy.stats import spearmanr

from studies.focus import music
from studies.traits import archetypes, character, mood
from studies.traits.clips import Collection, command_line, stacked
from studies.traits.fitting import split
from undersong.audio.models.projection import stimulation
from undersong.domain.catalog import Catalog
from undersong.domain.guide import Course, Moment
from undersong.domain.history import History
from undersong.guides.activity.guide import ActivityGuide
from undersong.guides.activity.names import ACTIVITIES
from undersong.mix.choice import Mix
from undersong.mix.listing import sequence

TRACKS = 30
RAMP = 5
"""The tracks at each end that are left out. No warm-up or cool-down takes more of thirty."""
SEEDS = range(10)
_NOW = datetime(2030, 1, 1, tzinfo=UTC)


def unseen_catalog(collection: Collection) -> Catalog:
    """Tempo and surge are measured and not learned, and no list here uses the embedding."""
    sets = musifeast, _ = collection.table("musifeast"), collection.table("quadrants")
    voices, spotify = collection.folder("voices"), collection.spotify()
    catalog = music.catalog_of(music.clips(collection, "musifeast"), tags=())
    columns: dict[str, np.ndarray] = {}
    for held_out in split(sets, 10):
        seen = [clips.where(~held) for clips, held in zip(sets, held_out, strict=True)]
        features = np.vstack([musifeast.features[held_out[0]], stacked(*seen)])
        valence, arousal = mood.fit(*seen)(features).T
        rated = {
            name: getattr(character, name)(*seen, spotify[name].astype(float))(features)
            for name in ("energy", "danceability", "acousticness")
        }
        count, stimulating = held_out[0].sum(), stimulation(arousal=arousal, **rated)
        found = rated | {
            "valence": valence,
            "arousal": arousal,
            "instrumentalness": character.instrumentalness(*seen, voices)(features),
            "archetypes": archetypes.fit(stimulating[count:])(stimulating),
        }
        for name, values in found.items():
            column = columns.setdefault(name, np.full_like(getattr(catalog, name), np.nan))
            column[held_out[0]] = values[:count]
    return replace(catalog, **columns)


def listed(activity: str, catalog: Catalog, seed: int) -> np.ndarray:
    mix = Mix([ActivityGuide(activity, None)], catalog, History.of([]), _NOW)
    moment = Moment(at=_NOW, course=Course(left=TRACKS))
    return catalog.rows(x.track for x in sequence(mix, moment, np.random.default_rng(seed)))


def main() -> None:
    args = command_line("Rated arousal of the activities' lists.").parse_args()
    collection = Collection(args.tables, args.audio)
    catalog = unseen_catalog(collection)
    rated = collection.table("musifeast")["arousal"].astype(float)
    low, high = np.quantile(rated, (0.2, 0.8))
    print(f"Of ratings, 1 to 5, the lowest fifth is below {low:.2f}, the highest above {high:.2f}.")
    print(f"Means of {len(SEEDS)} lists of {TRACKS}, without {RAMP} tracks at each end")
    print(f"{'':11} rating  rank  seeds      mean rank  whole  first  last  trend")
    for activity in ACTIVITIES:
        lists = rated[[listed(activity, catalog, seed) for seed in SEEDS]]
        middle = lists[:, RAMP:-RAMP]
        means, ranks = middle.mean(axis=1), (rated < middle[..., None]).mean()
        trend = np.mean([spearmanr(range(TRACKS), ratings).statistic for ratings in lists])
        print(
            f"{activity:11} {means.mean():6.2f}  {(rated < means.mean()).mean():4.0%}"
            f"  {means.min():.2f}-{means.max():.2f}  {ranks:9.0%}  {lists.mean():5.2f}"
            f"  {lists[:, :2].mean():5.2f}  {lists[:, -2:].mean():4.2f}  {trend:5.2f}"
        )


if __name__ == "__main__":
    main()
