"""The activity report: the paper's tables and figures, for the listener's own playlists."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass, field, fields
from datetime import datetime
from statistics import fmean

from pydantic import TypeAdapter, ValidationError

from undersong.app import shelf
from undersong.app.activity import own
from undersong.app.analyses import refresh_traits
from undersong.app.library import Library
from undersong.app.report import Conduct, Part, Table, here, significance
from undersong.domain.archetype import Archetype
from undersong.guides.activity.names import GROUPS
from undersong.guides.activity.pipeline.features import SINGLE, Choice
from undersong.guides.activity.pipeline.findings import Score, Study
from undersong.guides.activity.pipeline.labels import labels_of
from undersong.guides.activity.pipeline.ratings import BANDS, Agreement, Band, by_confidence
from undersong.guides.activity.pipeline.songs import LEAST, shortfall
from undersong.store import training

WINDOW = (
    "From your playlists as they were at the last training, and all your ratings. The paper's own "
    "figures (Kim, Aiello and Quercia 2020) cannot be checked, since we have no audio with "
    "activity labels."
)

DESCRIPTORS = {
    Choice.HISTOGRAM: "Rhythm histogram",
    Choice.PATTERN: "Rhythm patterns",
    Choice.LOUDNESS: "Loudness",
    Choice.TEMPO: "Tempo",
    Choice.DANCEABILITY: "Danceability",
    Choice.MELODY: "Melody",
    Choice.HARMONY: "Harmony",
    Choice.REDUCED: "Paper's reduced set",
    Choice.PAPER: "All the paper's",
    Choice.FULL: "Undersong's full set",
}
MEASURES = {"tempo": "Tempo (bpm)", "loudness": "Loudness (LUFS)", "danceability": "Danceability"}

_KEYS = 3  # As many as the paper discusses
_TRAIN = "`undersong activity train`"


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings(Study):
    examples: dict[str, int] = field(default_factory=dict)
    """How many songs each activity has now."""
    ratings: dict[Archetype, Agreement] = field(default_factory=dict)
    """Figure 9."""


def find(library: Library, now: datetime, conduct: Conduct = here) -> Findings:
    refresh_traits(library.database)
    catalog, profile = library.catalog(), library.profile
    known = own.listing(library)
    usual = {activity.name: activity.archetype for activity in known if activity.archetype}
    history = shelf.load_history(library.database, profile)
    with library.database.read() as db:
        trained, stored = training.load(db, profile), training.study(db, profile)
    labels = labels_of(history, catalog)
    study = Study()
    with suppress(ValidationError):  # What another version stored is as good as no training.
        study = TypeAdapter(Study).validate_json(stored or "{}")
    return Findings(
        **{x.name: getattr(study, x.name) for x in fields(Study)},
        examples={activity: len(songs) for activity, songs in labels.playlists.items()},
        ratings=by_confidence(labels.ratings, usual, catalog, trained),
    )


def parts(found: Findings) -> list[Part]:
    if not found.groups:
        need = shortfall(found.examples) or f"You have playlists enough; run {_TRAIN}."
        return [Part("groups", "Your activities' groups", need), _ratings(found)]
    changed = f" Your playlists have changed since; run {_TRAIN} again."
    return [
        _groups(found, changed if found.examples != found.given else ""),
        _errors(found),
        _silhouettes(found),
        _components(found),
        _contrasts(found),
        _keys(found),
        _ablation(found),
        *([_mistakes(found)] if found.mistakes else []),
        _ratings(found),
    ]


def summary(study: Study) -> list[Part]:
    """What to say at the end of training."""
    return [_groups(study), _mistakes(study) if study.mistakes else _ablation(study)]


def _groups(study: Study, remark: str = "") -> Part:
    clusters = list(study.groups[0].shares)
    text = (
        f"{study.songs:,} songs fell into {len(clusters)} clusters, named in order of arousal. "
        "Each activity joins the one that holds most of its songs."
    )
    if untaken := [name for name in clusters if name not in study.components]:
        text += f" No activity joined {' or '.join(untaken)}."
    if few := sorted(study.given.keys() - {x.activity for x in study.groups}):
        text += f" Left out, with fewer than {LEAST} analysed tracks: {', '.join(few)}."
    rows = [
        [x.activity, str(x.songs), *_shares(x.shares.values()), x.group, GROUPS.get(x.activity, "")]
        for x in study.groups
    ]
    heads = ["Activity", "Songs", *_titled(clusters), "Group", "In the paper"]
    table = Table("The share of each activity's songs in each cluster", [heads, *rows])
    return Part("groups", "Your activities' groups (table 2)", text + remark, [table])


def _errors(study: Study) -> Part:
    text = f"The error stops falling steeply at {study.elbow} clusters. The paper saw 3 or 4."
    rows = [["Clusters", *map(str, study.errors)], ["Error", *_shares(study.errors.values())]]
    return Part("errors", "The elbow (figure 2)", text, [Table("Squared error", rows)])


def _silhouettes(study: Study) -> Part:
    found = study.silhouettes
    text = f"The songs part best into {study.best_parted} clusters. The paper's did into 2."
    rows = [["Clusters", *map(str, found)], ["Score", *(f"{x:.2f}" for x in found.values())]]
    return Part("silhouettes", "The silhouette (figure 3)", text, [Table("From -1 to 1", rows)])


def _components(study: Study) -> Part:
    text = f"Two principal components hold {study.explained:.0%} of how the songs differ."
    rows = [
        [name.title(), str(len(songs)), *(f"{fmean(x):+.2f}" for x in zip(*songs, strict=True))]
        for name, songs in study.components.items()
    ]
    table = Table("Each group's centre", [["Group", "Songs", "First", "Second"], *rows])
    return Part("components", "A map of the songs (figure 4)", text, [table])


def _contrasts(study: Study) -> Part:
    tests = [
        f"{name}, {significance(x.p)}" for name, x in study.contrasts.items() if x.p is not None
    ]
    text = f"Kruskal and Wallis's test of a difference between the groups: {'; '.join(tests)}."
    tables = [
        Table(
            MEASURES[measure],
            [["Group", "Mean", "Deviation", "Least", "Lower", "Median", "Upper", "Most"]]
            + [
                [
                    name.title(),
                    *(f"{value:.{digits}f}" for value in (x.mean, x.deviation, *x.quantiles)),
                ]
                for name, x in contrast.groups.items()
            ],
        )
        for (measure, contrast), digits in zip(study.contrasts.items(), (0, 1, 2), strict=True)
    ]
    title = "How the groups differ (figure 5)"
    return Part("contrasts", title, text if tests else "There is nothing to compare.", tables)


def _keys(study: Study) -> Part:
    rows = [
        [name.title(), ", ".join(f"{key} ({count})" for key, count in list(keys.items())[:_KEYS])]
        for name, keys in study.keys.items()
        if keys
    ]
    text = "The songs that have a key, by their group." if rows else "No song has a key."
    tables = [Table("The commonest", [["Group", "Keys"], *rows])] if rows else []
    return Part("keys", "Keys (figure 6)", text, tables)


def _ablation(study: Study) -> Part:
    title = "What tells the groups apart (table 3)"
    if not study.ablation:
        text = (
            "The playlists are too alike to tell apart, so the shipped archetypes stay in use. "
            f"Add one that sounds unlike them, and run {_TRAIN} again."
        )
        return Part("ablation", title, text)

    def row(name: str, score: Score) -> list[str]:
        return [name, *(f"{x:.1%}" for x in astuple(score))]

    means = {x: fmean(scores[x].accuracy for scores in study.ablation.values()) for x in Choice}
    best = max(SINGLE, key=means.__getitem__)
    text = (
        "One forest for each group against the rest, tested on balanced 70/30 splits. The best "
        f"single descriptor is {DESCRIPTORS[best].lower()}, right {means[best]:.0%} of the time. "
        "Songs of one album can fall on both sides of a split, which flatters every figure."
    )
    tables = [
        Table(
            f"{name.title()} against the rest",
            [
                ["Descriptors", "Accuracy", "Precision", "Recall", "F1"],
                *(row(DESCRIPTORS[choice], score) for choice, score in scores.items()),
                row("Guessing", study.baselines[name]),
            ],
        )
        for name, scores in study.ablation.items()
    ]
    return Part("ablation", title, text, tables)


def _mistakes(study: Study) -> Part:
    text = (
        f"Your library was rated by “{DESCRIPTORS[study.choice]}”. These are the means of its "
        "tests, where guessing is right half of the time."
    )
    others = list(study.components)
    rows = [
        [
            name.title(),
            f"{x.correct:.1f}",
            f"{x.incorrect:.1f}",
            f"{study.ablation[name][study.choice].accuracy:.1%}",
            *(f"{x.taken[other]:.0%}" if other in x.taken else "" for other in others),
        ]
        for name, x in study.mistakes.items()
    ]
    heads = ["Forest", "Right", "Wrong", "Accuracy", *_titled(others)]
    caption = "Test songs, and the share of each other group's that it took for its own"
    return Part(
        "mistakes", "The forests' mistakes (table 4)", text, [Table(caption, [heads, *rows])]
    )


def _ratings(found: Findings) -> Part:
    title = "Your ratings by confidence (figure 9)"
    if not found.ratings:
        text = "Needs tracks rated as good or not for an activity, which you can do in the player."
        return Part("ratings", title, text)

    def cell(band: Band) -> str:
        return f"{band.good} of {band.ratings}" if band.ratings else ""

    source = "your forests, or else " if found.ablation else ""
    text = (
        f"Confidence that a track is of its activity's group comes from {source}the shipped "
        "archetypes. A small p says that it was higher for the tracks that you rated good."
    )
    rows = [
        [name.title(), *map(cell, x.bands.values()), "" if x.p is None else significance(x.p)]
        for name, x in found.ratings.items()
    ]
    table = Table("Rated good for the activity", [["Group", *_titled(BANDS), "Test"], *rows])
    return Part("ratings", title, text, [table])


def _shares(shares: Iterable[float]) -> list[str]:
    return [f"{share:.0%}" for share in shares]


def _titled(names: Iterable[str]) -> list[str]:
    return [name.title() for name in names]
