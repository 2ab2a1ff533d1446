"""Check the shipped archetypes against listeners' arousal, on whole tracks, and across copies.

    python -m studies.activity.archetypes TABLES AUDIO

`studies.traits.clips` says what the folders hold. A track's lean is its chance of being intense,
less that of being calm. The copies need the ffmpeg program.
"""

from functools import partial

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from studies.traits import archetypes, character, mood, steadiness
from studies.traits.clips import Clips, Collection, Track, command_line, stacked
from studies.traits.fitting import split, tagged
from undersong.audio.traits import derive
from undersong.domain.archetype import Archetype
from undersong.guides.activity.pipeline import grouping
from undersong.guides.activity.pipeline.features import features_of
from undersong.guides.activity.pipeline.songs import Songs
from undersong.learn.clusters import k_means

_LEAN = np.array([-1, 0, 1])
_SHOWN = 5


def held_out(collection: Collection) -> list[np.ndarray]:
    """Of musifeast and quadrants, with all five models refitted without each fold of artists."""
    sets = collection.table("musifeast"), collection.table("quadrants")
    spotify, found = collection.spotify(), [np.zeros((len(x), len(Archetype))) for x in sets]
    for held in split(sets, 10):
        seen = [clips.where(~mask) for clips, mask in zip(sets, held, strict=True)]
        rated = partial(archetypes.rated, mood.fit(*seen), character.ratings(*seen, spotify))
        model = archetypes.fit(rated(stacked(*seen)))
        for chances, clips, mask in zip(found, sets, held, strict=True):
            chances[mask] = model(rated(clips.features[mask]))
    return found


def by_the_papers_descriptors(*sets: Clips) -> np.ndarray:
    """Each clip's cluster among the paper's 1,508 dimensions, as chances of 0 and 1."""
    tracks = [track for clips in sets for track in clips.tracks]
    songs = Songs([], features_of(tracks), list(map(derive, tracks)), {})
    count, arousal = len(Archetype), np.array([song.arousal for song in songs.traits])
    labels = k_means(grouping.on_descriptors(songs), [count])[count].labels
    return labels[:, None] == list(grouping.name_clusters(labels, arousal).values())


def against_listeners(collection: Collection) -> None:
    musifeast, quadrants = collection.table("musifeast"), collection.table("quadrants")
    ours, of_quadrants = held_out(collection)
    papers = by_the_papers_descriptors(musifeast, quadrants)[: len(musifeast)]
    arousal = mood.ratings(musifeast)[:, 1]
    genres = {genre: musifeast["genre"] == genre for genre in np.unique(musifeast["genre"])}
    print(f"{'musifeast':12} arousal   ours, ten folds      the paper's descriptors")
    for genre, held in sorted(genres.items(), key=lambda item: arousal[item[1]].mean()):
        print(f"{genre:12} {arousal[held].mean():7.2f}", _means(ours[held]), _means(papers[held]))
    print("Rank correlation of the lean with listeners' arousal")
    hard = np.eye(len(Archetype))[ours.argmax(axis=1)]
    for name, chances in ("ours", ours), ("ours, likeliest alone", hard), ("the paper's", papers):
        lean = chances @ _LEAN
        means = np.array([(lean[held].mean(), arousal[held].mean()) for held in genres.values()])
        within = np.median(
            [spearmanr(lean[x], arousal[x]).statistic for x in genres.values() if np.ptp(lean[x])]
        )
        print(
            f"  {name:22} clips {spearmanr(lean, arousal).statistic:.2f},"
            f" genres {spearmanr(means).statistic:.2f}, median within a genre {within:.2f}"
        )
    lively = mood.signs(quadrants)[:, 1] > 0
    print("AUC of the lean for the lively quadrants, ten folds")
    for genre in "", "International", "Latin", "Reggae", "Folk", "Children's":
        held = tagged(quadrants["genres"], genre) if genre else np.ones(len(quadrants), bool)
        auc = roc_auc_score(lively[held], of_quadrants[held] @ _LEAN)
        print(f"  {genre or 'All':22} {auc:.2f} of {held.sum()} clips")


def on_unseen_music(collection: Collection) -> None:
    gtzan, games = collection.table("gtzan"), collection.folder("debs")
    print("Shipped model, on music that no fit saw")
    for genre in np.unique(gtzan["genre"]):
        print(f"  {genre:12}", _means(_shipped(gtzan.where(gtzan["genre"] == genre).tracks)))
    chances = _shipped(games.tracks)
    print(f"  {'whole games':12}", _means(chances))
    for name, column in zip(Archetype, chances.T, strict=True):
        surest = (path.stem for path in games["path"][np.argsort(-column)[:_SHOWN]])
        print(f"    most {name}: {', '.join(surest)}")


def across_copies(collection: Collection) -> None:
    print("The largest move among a track's three chances")
    for name, originals, copies in steadiness.copies(collection):
        moves = np.abs(_shipped(copies) - _shipped(originals)).max(axis=1)
        print(f"  {name:14} median {np.median(moves):.4f}, worst {moves.max():.4f} of {len(moves)}")


def _shipped(tracks: list[Track]) -> np.ndarray:
    return np.array([derive(track).archetypes for track in tracks])


def _means(chances: np.ndarray) -> str:
    return "".join(f"{chance:7.0%}" for chance in chances.mean(axis=0))


def main() -> None:
    args = command_line("Check the shipped archetypes.").parse_args()
    print(f"Each three columns are {', '.join(Archetype)}.")
    for check in against_listeners, on_unseen_music, across_copies:
        check(Collection(args.tables, args.audio))


if __name__ == "__main__":
    main()
