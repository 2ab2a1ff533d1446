"""What real ratings say about taste: its spread over the levels, and how much of it has a pattern.

    python -m studies.focus.liking TABLES AUDIO

The ratings are those of Gómez-Cañón, Cano, Herrera and Gómez 2020: 126 listeners by 22 clips
(juansgomez87/agreement-emotion on GitHub), in TABLES/audio/liking.csv (path, listener, preference)
and AUDIO/liking. Shares are of the variance within one listener.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import norm

from studies.traits.clips import Collection, command_line
from undersong.audio.traits import derive


@dataclass(frozen=True, slots=True)
class Shares:
    shared: float
    """What all listeners agree on."""
    patterned: float
    """Personal, but following from the listener's liking of other clips."""

    @property
    def unexplained(self) -> float:
        return 1 - self.shared - self.patterned


def ratings(tables: Path) -> tuple[np.ndarray, list[str]]:
    """(listeners, clips) from 1 to 5, and the clips' paths."""
    by_clip: dict[str, dict[str, int]] = {}
    with (tables / "audio" / "liking.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            by_clip.setdefault(row["path"], {})[row["listener"]] = int(row["preference"])
    rated = [[given[name] for name in sorted(given)] for given in by_clip.values()]
    return np.array(rated).T, list(by_clip)


def level_shares(rated: np.ndarray) -> np.ndarray:
    """(..., 5): the share of each level along the last axis."""
    return (rated[..., None] == np.arange(1, 6)).mean(axis=-2)


def shares(rated: np.ndarray) -> Shares:
    """Of the liking behind the ratings, which rounding to five levels has blurred.

    The pattern is that of the principal components which stand out from noise, by the edge of the
    Marchenko-Pastur law.
    """
    listeners, count = rated.shape
    spectrum = np.linalg.eigvalsh(_personal_covariance(rated))[1:]
    noise = spectrum.mean()
    for _ in spectrum:
        noise = spectrum[spectrum < noise * (1 + np.sqrt(count / listeners)) ** 2].mean()
    shared = rated.mean(axis=0).var(ddof=1) - spectrum.mean() / listeners
    visible = (shared + spectrum.mean()) * _kept_by_rounding(rated)
    return Shares(shared / visible, (spectrum.mean() - noise) / visible)


def heard_share(rated: np.ndarray, points: np.ndarray) -> float:
    """The personal share that is linear in (clips, dimensions), by Haseman-Elston regression."""
    centred = points - points.mean(axis=0)
    likeness, covariance = centred @ centred.T, _personal_covariance(rated)
    pairs = np.triu_indices(len(points), 1)
    slope, _ = np.polyfit(likeness[pairs], covariance[pairs], 1)
    within = rated.var(axis=1).mean() * _kept_by_rounding(rated)
    return slope * likeness.diagonal().mean() / within


def _personal_covariance(rated: np.ndarray) -> np.ndarray:
    return np.cov((rated - rated.mean(axis=1, keepdims=True)).T)


def _kept_by_rounding(rated: np.ndarray) -> float:
    """The squared correlation between a normal liking and the level that it falls in."""
    edges = norm.ppf(level_shares(rated.ravel()).cumsum()[:-1])
    return norm.pdf(edges).sum() ** 2 / rated.var()


def main() -> None:
    data = command_line("Describe real listeners' taste.").parse_args()
    collection, (rated, paths) = Collection(data.tables, data.audio), ratings(data.tables)
    heard = [derive(collection.describe(data.audio / "liking" / path)[0]) for path in paths]
    print("Levels, from dislike very much:", level_shares(rated.ravel()).round(3))
    found = shares(rated)
    print(f"Shared {found.shared:.0%}, patterned {found.patterned:.0%},", end=" ")
    print(f"unexplained {found.unexplained:.0%}.")
    for name in ("timbre", "embedding"):
        share = heard_share(rated, np.array([getattr(clip, name) for clip in heard]))
        print(f"Personal and explained by the {name}: {share:.0%}.")


if __name__ == "__main__":
    main()
