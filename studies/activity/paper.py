"""The activity paper's protocol, with mood tags and genres standing in for activities.

    python -m studies.activity.paper TABLES AUDIO [TASK...] [--ablation] [--ours] [--one-each]

`studies.traits.clips` says what the folders hold. No public audio has activity labels, so this is
another task than the paper's, and neither confirms nor refutes its figures. The fourteen commonest
tags of `quadrants` take the place of its fourteen activities. No forest is given a feature that was
fitted to them, but the traits that --ours clusters were fitted to these clips' labels.
"""

from collections import Counter

import numpy as np
from scipy import stats

from studies.traits.clips import Clips, Collection, command_line
from studies.traits.fitting import tagged
from undersong.domain.archetype import Archetype
from undersong.guides.activity.names import ACTIVITIES
from undersong.guides.activity.pipeline import forests, grouping
from undersong.guides.activity.pipeline.features import Choice, chosen
from undersong.guides.activity.pipeline.method import OURS, PAPERS, Method
from undersong.guides.activity.pipeline.songs import gather

TASKS = "moods", "genres"
PUBLISHED = dict(zip(Archetype, (0.889, 0.867, 0.865), strict=True))
"""The best of each group in the paper's Table 3."""

_COMPARED = Choice.REDUCED, Choice.PAPER, Choice.FULL


def playlists(clips: Clips, task: str) -> dict[str, list[str]]:
    """Each song is named by its place among the clips."""
    counts = Counter(tag for tags in clips[task] for tag in tags.split("; "))
    return {
        tag: [str(place) for place in np.flatnonzero(tagged(clips[task], tag))]
        for tag, _ in counts.most_common(len(ACTIVITIES))
    }


def interval(gains: np.ndarray, test_to_train: float = 3 / 7) -> tuple[float, float]:
    """The 95% interval of the mean of each split's gain.

    Splits share songs, so the variance has Nadeau and Bengio's (2003) correction.
    """
    error = np.sqrt((1 / len(gains) + test_to_train) * gains.var(ddof=1))
    return stats.t.interval(0.95, len(gains) - 1, gains.mean(), error)


def measure(clips: Clips, task: str, method: Method, choices: tuple[Choice, ...]) -> None:
    songs = gather(playlists(clips, task), lambda song: clips.tracks[int(song)])
    found = grouping.group(songs, method.points(songs))
    study, groups = found.study, forests.separable(found.groups)
    print(f"\n{task.upper()}: {study.songs} songs")
    print(f"  elbow at {study.elbow} clusters, best silhouette at {study.best_parted}")
    for name, held in found.groups.items():
        tags = ", ".join(x.activity for x in study.groups if x.group is name)
        print(f"  {name}, {held.sum()} songs: {tags}")
    if not groups:
        print("  One cluster took every tag, so there is nothing to classify.")
        return

    def accuracies(model: object, choice: Choice) -> np.ndarray:
        features = chosen(songs.features, choice)
        trials = (forests.trial(model, features, x, method.splits) for x in groups.values())
        return np.array([(trial.truth == trial.said).mean(axis=1) for trial in trials])

    rows = {choice: accuracies(forests.forest(method.trees), choice) for choice in choices}
    rows["baseline"] = accuracies(forests.guesser(), Choice.TEMPO)
    print(f"  {'Accuracy':28}", *(f"{name:>8}" for name in (*groups, "mean")))
    for name, table in rows.items():
        print(f"  {name:28}", *(f"{x:8.1%}" for x in (*table.mean(axis=1), table.mean())))
    print(f"  {'published, on its own task':28}", *(f"{PUBLISHED[name]:8.1%}" for name in groups))
    for choice in _COMPARED[1:]:
        gains = 100 * (rows[choice] - rows[Choice.REDUCED]).mean(axis=0)
        low, high = interval(gains)
        print(f"  {choice} - reduced: {gains.mean():+.1f} points ({low:+.1f} to {high:+.1f})")


def main() -> None:
    parser = command_line("Run the activity paper's protocol on mood tags and genres.")
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=" or ".join(TASKS))
    parser.add_argument("--ablation", action="store_true", help="also try each descriptor alone")
    parser.add_argument("--ours", action="store_true", help="cluster as `activity train` does")
    parser.add_argument("--one-each", action="store_true", help="keep one clip of each artist")
    args = parser.parse_args()
    if unknown := set(args.tasks) - set(TASKS):
        parser.error(f"there is no task named {min(unknown)}")
    clips = Collection(args.tables, args.audio).table("quadrants")
    if args.one_each:
        _, firsts = np.unique(np.char.lower(clips["artist"]), return_index=True)
        clips = clips.where(np.isin(np.arange(len(clips)), firsts))
    method = OURS if args.ours else PAPERS
    for task in args.tasks or TASKS:
        measure(clips, task, method, tuple(Choice) if args.ablation else _COMPARED)


if __name__ == "__main__":
    main()
