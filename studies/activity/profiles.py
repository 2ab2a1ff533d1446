"""Fit the activities' profiles to real playlists, and measure them with artists kept apart.

    python -m studies.activity.profiles TABLES AUDIO [--write]

`studies.traits.clips` says what the folders hold. The playlists have Spotify's features and no
audio, and the clips are only the population that our traits are ranked in. `--write` replaces
`undersong/guides/activity/profiles.json`, which is due whenever the traits' models change.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from studies.focus import music
from studies.traits.clips import Collection, command_line
from studies.traits.fitting import folds
from undersong.guides.activity import shipped
from undersong.guides.activity.profile import Profile, Trait, measures
from undersong.guides.activity.shape import shape_of
from undersong.guides.activity.suitability import EXCELLENT
from undersong.learn.ranks import LIMIT, knots, normal_scores

PLAYLISTS = {
    "relaxing": ["yoga"],
    "sleeping": ["sleep"],
    "commuting": ["travel"],
    "driving": ["travel"],
    "dinner": ["dinner"],
    "studying": ["study"],
    "exercising": ["workout", "gym"],
    "office": ["meetings"],
    "partying": ["party"],
}
FEATURES = "energy", "danceability", "acousticness", "instrumentalness", "tempo"
"""Spotify's, for each `Trait`."""

# How closely each of our traits follows Spotify's. `studies.traits.measure` finds the first four
# between different tracks of one artist, which understates it on both sides, hence the root.
# The last is the share of tempi that we get right.
FIDELITY = np.append(np.sqrt([0.78, 0.68, 0.81, 0.56]), 0.81)
_HEARINGS = 8
_FOLDS = 10


@dataclass(frozen=True)
class Tracks:
    places: np.ndarray
    playlist: np.ndarray
    artist: np.ndarray
    in_four: np.ndarray
    """Whether the row is of `activities-four`, the table with many playlists an activity."""

    @classmethod
    def read(cls, tables: Path) -> "Tracks":
        rows = pl.concat(
            pl.read_csv(tables / "tables" / f"activities-{name}.csv.gz", infer_schema=False)
            .select("activity", "artist", pl.col(FEATURES).cast(float), in_four=name == "four")
            .drop_nulls(FEATURES)
            for name in ("four", "six")
        )
        return cls(
            np.array([normal_scores(rows[name], knots(rows[name])) for name in FEATURES]),
            rows["activity"].to_numpy(),
            np.array([names.split(",")[0] for names in rows["artist"]]),
            rows["in_four"].to_numpy(),
        )

    def of(self, activity: str) -> np.ndarray:
        return np.isin(self.playlist, PLAYLISTS[activity])

    def profile(self, activity: str, seen: np.ndarray) -> Profile:
        """Its tracks against the others of the better table that has it."""
        suits = self.of(activity)
        rows = seen & (suits | (self.in_four == self.in_four[suits].any()))
        return fit(self.places[:, rows], suits[rows])


def blurred(places: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The places as our traits might have given them."""
    fidelity = FIDELITY[:, None]
    noise = np.sqrt(1 - fidelity**2) * rng.normal(size=places.shape)
    return (fidelity * places + noise).clip(-LIMIT, LIMIT)


def fit(places: np.ndarray, suits: np.ndarray) -> Profile:
    """Balanced logistic regression on `blurred` places, so that it leans on what carries over."""
    heard = blurred(np.tile(places, _HEARINGS), np.random.default_rng(0))
    design, suits = (
        np.vstack([heard, -(heard**2), np.ones_like(heard[0])]),
        np.tile(suits, _HEARINGS),
    )
    weights = 1 / np.where(suits, suits.sum(), (~suits).sum())

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        odds = parameters @ design
        gradient = design @ (weights * (expit(odds) - suits))
        return weights @ (np.logaddexp(0, odds) - suits * odds), gradient

    # A negative curvature would reward both extremes of a trait.
    bounds = [(None, None)] * len(Trait) + [(0, None)] * len(Trait) + [(None, None)]
    best = minimize(loss, np.zeros(len(design)), jac=True, bounds=bounds).x
    return Profile(*best[:-1].reshape(2, -1))


def write(tracks: Tracks, collection: Collection) -> None:
    clips = [clip for name in ("musifeast", "quadrants") for clip in music.clips(collection, name)]
    measured = measures(music.catalog_of(clips, tags=()))
    everything = np.ones_like(tracks.in_four)
    profiles = {activity: tracks.profile(activity, everything) for activity in PLAYLISTS}
    fitted = {
        "knots": np.round([knots(values) for values in measured], 4).tolist(),
        "correlations": np.corrcoef([normal_scores(x, knots(x)) for x in measured])
        .round(3)
        .tolist(),
        "profiles": {
            activity: np.round([profile.slope, profile.curvature], 3).tolist()
            for activity, profile in profiles.items()
        },
    }
    shipped.FITTED.write_text(json.dumps(fitted, separators=(",", ":")) + "\n")


def held_out(tracks: Tracks, activity: str) -> np.ndarray:
    """(3, tracks) odds from a fit that did not see the artist: shipped, unleaning, and pulled."""
    places, odds = tracks.places, np.zeros((3, len(tracks.artist)))
    for held in folds(tracks.artist, _FOLDS):
        fitted = tracks.profile(activity, ~held)
        leaning = fitted.leaning(shipped.LEANS.get(activity, {})).standard(shipped.ordinary())
        pull = {Trait.LIVELINESS: shape_of(activity).PULL / EXCELLENT}
        profiles = leaning, fitted, leaning.leaning(pull)
        # Folds differ in the constant that a profile leaves out.
        odds[:, held] = [p(places[:, held]) - p(places[:, ~held]).mean() for p in profiles]
    return odds


def measure(tracks: Tracks) -> None:
    odds = {activity: held_out(tracks, activity) for activity in PLAYLISTS}

    def auc(activity: str, scores: np.ndarray, among: np.ndarray) -> np.ndarray:
        return np.array([roc_auc_score(tracks.of(activity)[among], row[among]) for row in scores])

    def show(name: str, aucs: np.ndarray) -> None:
        print(f"  {name:26} ", *(f"{x:8.3f}" for x in aucs))

    print(f"AUC over {_FOLDS} folds of artists: the shipped profile, the same without its stated")
    print("lean, and the shipped one with the pull of a workout's peak or of winding down")
    for name, table in ("four", tracks.in_four), ("six", ~tracks.in_four):
        print(f"activities-{name}, each against the rest")
        aucs = {a: auc(a, odds[a], table) for a in PLAYLISTS if tracks.of(a)[table].any()}
        for activity, found in aucs.items():
            show(activity, found)
        show("mean", np.mean(list(aucs.values()), axis=0))
        pair = table & (tracks.of("sleeping") | tracks.of("exercising"))
        show("sleep against workout", auc("sleeping", odds["sleeping"], pair))


def main() -> None:
    parser = command_line("Fit and measure the activities' profiles.")
    parser.add_argument("--write", action="store_true", help="replace the shipped profiles")
    args = parser.parse_args()
    tracks = Tracks.read(args.tables)
    if args.write:
        write(tracks, Collection(args.tables, args.audio))
    measure(tracks)


if __name__ == "__main__":
    main()
