"""The models that have labels, each refitted without the artists or voices that it is tested on."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import pearsonr, rankdata
from sklearn.metrics import f1_score

from studies.traits import character, mood, similarity, speech
from studies.traits.clips import Clips, Collection
from studies.traits.fitting import folds, split, tagged
from undersong.audio.models.projection import shipped
from undersong.audio.traits import SPOKEN, derive, voiced

NEAREST = 5


def of_mood(collection: Collection) -> None:
    sets = musifeast, quadrants = collection.table("musifeast"), collection.table("quadrants")
    found = [np.zeros((len(clips), 2)) for clips in sets]
    for held_out in split(sets, 10):
        model = mood.fit(*_without(sets, held_out))
        for moods, clips, held in zip(found, sets, held_out, strict=True):
            moods[held] = model(clips.features[held])
    print("Ten folds of artists")
    print(f"  musifeast: {correlations(found[0], musifeast)}")
    print(f"  quadrants: {_quadrants(found[1], quadrants)}")

    print("Fitted to the other set alone")
    no_musifeast, no_quadrants = (clips.where(np.zeros(len(clips), bool)) for clips in sets)
    moods = mood.fit(no_musifeast, quadrants)(musifeast.features)
    print(f"  musifeast: {correlations(moods, musifeast)}")
    moods = mood.fit(musifeast, no_quadrants)(quadrants.features)
    print(f"  quadrants: {_quadrants(moods, quadrants)}")


def of_embedding(collection: Collection) -> None:
    """Every distance comes from a fit that saw neither clip, so all others can be neighbours.

    Fits differ in scale, so each one's distances are taken as ranks.
    """
    sets = musifeast, _ = collection.table("musifeast"), collection.table("quadrants")
    artists = [np.char.lower(clips["artist"]) for clips in sets]
    distances = np.zeros((len(musifeast),) * 2)
    for first, second in combinations(folds(musifeast["artist"], 8), 2):
        held = first | second
        model = similarity.fit(*_without(sets, [np.isin(a, artists[0][held]) for a in artists]))
        apart = pdist(model(musifeast.features[held]))
        distances[np.ix_(held, held)] = squareform(rankdata(apart) / len(apart))
    print(f"Same genre among the {NEAREST} nearest")
    print(f"  musifeast, neither clip seen: {share_alike(distances, musifeast):.3f}")
    gtzan = collection.table("gtzan")
    points = shipped().embedding(gtzan.features)
    print(f"  gtzan, shipped model: {share_alike(cdist(points, points), gtzan):.3f}")
    print(f"Mean square distance on gtzan: {pdist(points, 'sqeuclidean').mean():.2f}")


def of_speech(collection: Collection) -> None:
    voices, debs = collection.folder("voices"), collection.folder("debs")
    sets = voices, collection.table("musifeast"), collection.table("quadrants"), debs
    found = [np.zeros(len(clips)) for clips in sets]
    for held_out in split(sets, 10):
        seen = _without(sets, held_out)
        spoken, wordless = speech.fit(*seen), character.instrumentalness(*seen[1:3], seen[0])
        for values, clips, held in zip(found, sets, held_out, strict=True):
            values[held] = voiced(spoken(clips.features), wordless(clips.features))[held]

    print("Ten folds of voices and artists")
    settings = np.array([path.stem.partition("-")[0] for path in voices["path"]])
    made = np.array([name.startswith(("espeak", "flite", "piper")) for name in voices["artist"]])
    is_speech = voices["kind"] == "speech"
    for setting in np.unique(settings):
        _set_aside(
            f"recorded speech, {setting}", found[0][is_speech & ~made & (settings == setting)]
        )
    _set_aside("synthesized speech", found[0][made])
    for kind in np.unique(voices["kind"][~is_speech]):
        _set_aside(kind, found[0][voices["kind"] == kind])
    for name, values in zip(("musifeast", "quadrants", "debs"), found[1:], strict=True):
        _set_aside(name, values)
    _set_aside("rap in quadrants", found[2][tagged(sets[2]["genres"], "Rap")])
    print(f"  the highest in quadrants: {', '.join(sets[2]['artist'][np.argsort(-found[2])[:3]])}")

    print("Shipped model")
    unseen = collection.table("gtzan"), collection.folder("lyrics")
    for name, music in (("music not fitted to", unseen), ("music fitted to", sets[1:])):
        _set_aside(name, np.array([derive(t).speechiness for clips in music for t in clips.tracks]))


def correlations(moods: np.ndarray, musifeast: Clips) -> str:
    valence, arousal = pearsonr(moods, mood.ratings(musifeast)).statistic
    return f"arousal r {arousal:.3f}, valence r {valence:.3f}"


def share_alike(distances: np.ndarray, clips: Clips) -> float:
    return similarity.same_genre(distances, clips["genre"])[:, :NEAREST].mean()


def _without(sets: tuple[Clips, ...], held_out: list[np.ndarray]) -> list[Clips]:
    return [clips.where(~held) for clips, held in zip(sets, held_out, strict=True)]


def _quadrants(moods: np.ndarray, quadrants: Clips) -> str:
    truth, found = mood.signs(quadrants) > 0, moods > 0
    f1 = f1_score(truth @ (1, 2), found @ (1, 2), average="macro")
    valence, arousal = (truth == found).mean(axis=0)
    return f"macro F1 {f1:.3f}; right sign of arousal {arousal:.1%}, of valence {valence:.1%}"


def _set_aside(name: str, speechiness: np.ndarray) -> None:
    print(
        f"  {name:24} {(speechiness > SPOKEN).sum():3} of {len(speechiness):4} set aside;"
        f" median {np.median(speechiness):.2f}, highest {speechiness.max():.2f}"
    )
