"""Fit the population's response to SiTunes, and measure it on people that the fit did not see.

    python -m studies.mood.situnes TABLES

TABLES holds `tables/situnes-listens.csv.gz` and `tables/situnes-tracks.csv.gz`, from the
repository JiayuLi-997/SiTunes_dataset. The fit that it prints is `guides.mood.response.SITUNES`.
"""

import argparse
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize

from undersong.guides.mood.music import FEATURES, FURTHEST
from undersong.guides.mood.response import NO_EVIDENCE, Population

_SPOTIFY = [{"loudness_lufs": "loudness", "bpm": "tempo"}.get(name, name) for name in FEATURES]
_RESAMPLES = 10_000


@dataclass(frozen=True)
class Person:
    """One person's listens in time order."""

    before: np.ndarray
    features: np.ndarray
    after: np.ndarray

    def inputs(self, axis: int) -> np.ndarray:
        return np.column_stack([np.ones(len(self.before)), self.before[:, axis], self.features])


def read(tables: Path) -> list[Person]:
    listens, tracks = (
        pl.read_csv(tables / "tables" / f"situnes-{name}.csv.gz", infer_schema_length=None)
        for name in ("listens", "tracks")
    )
    scores = (pl.col(_SPOTIFY) - pl.col(_SPOTIFY).mean()) / pl.col(_SPOTIFY).std()
    tracks = tracks.select("item_id", scores.clip(-FURTHEST, FURTHEST))
    joined = listens.join(tracks, on="item_id").sort("user_id", "timestamp")
    columns = (
        ["emo_pre_valence", "emo_pre_arousal"],
        _SPOTIFY,
        ["emo_post_valence", "emo_post_arousal"],
    )
    return [
        Person(*(own[names].to_numpy() for names in columns))
        for own in joined.partition_by("user_id")
    ]


def line(people: list[Person], *, with_track: bool = True) -> np.ndarray:
    """(2, 3): drift, persistence and the slope on each axis's own feature, by least squares."""
    fitted = np.zeros((2, 3))
    for axis in (0, 1):
        used = [0, 1, 2 + axis][: 2 + with_track]
        inputs = np.vstack([person.inputs(axis)[:, used] for person in people])
        after = np.concatenate([person.after[:, axis] for person in people])
        fitted[axis, : len(used)] = np.linalg.lstsq(inputs, after)[0]
    return fitted


def fit(people: list[Person], *, with_track: bool = True) -> Population:
    """The line, and the spreads and noise about it that make the listens likeliest.

    Thirty people are too few to tell the two axes' spreads apart, so these are shared.
    """
    drift, persistence, slope = map(tuple, line(people, with_track=with_track).T.tolist())

    def population(logs: np.ndarray) -> Population:
        *noise, drifts, persistences, slopes, others = np.exp(logs).tolist()
        return Population(
            drift=drift,
            persistence=persistence,
            slope=slope,
            noise=tuple(noise),
            drift_spread=drifts,
            persistence_spread=persistences,
            slope_spread=slopes if with_track else 1e-6,
            other_spread=others if with_track else 1e-6,
        )

    guess = np.log([0.2, 0.2, 0.1, 0.1, 0.02, 0.01])
    pieces = [population(guess).evidence(p.before, p.features[:, None], p.after) for p in people]
    products, count = np.array([x.products for x in pieces]), sum(x.count for x in pieces)

    def surprise(logs: np.ndarray) -> float:
        tried = population(logs)
        scaled = products / np.square(tried.noise)[:, None, None]
        gram = scaled[..., :-1, :-1] * tried.spreads[..., None] * tried.spreads[:, None]
        gram += np.eye(gram.shape[-1])
        pull = scaled[..., :-1, -1] * tried.spreads
        explained = (pull * np.linalg.solve(gram, pull[..., None])[..., 0]).sum()
        misfit = scaled[..., -1, -1].sum() - explained + np.linalg.slogdet(gram)[1].sum()
        return misfit / 2 + count * np.log(tried.noise).sum()

    return population(minimize(surprise, guess, method="L-BFGS-B", bounds=[(-7, 0)] * 6).x)


def errors(population: Population, person: Person, *, personal: bool) -> np.ndarray:
    """For each listen, foretold as the product would: from the person's earlier ones, or none."""
    evidence, missed = NO_EVIDENCE, []
    for before, features, after in zip(person.before, person.features, person.after, strict=True):
        missed.append(np.linalg.norm(population.response(evidence).after(before, features) - after))
        if personal:
            evidence += population.evidence(before[None], [features[None]], after[None])
    return np.array(missed)


def paired(first: list[np.ndarray], second: list[np.ndarray]) -> str:
    """The mean difference over listens, with a 95% interval from resampling people."""
    sums = np.array([(a - b).sum() for a, b in zip(first, second, strict=True)])
    counts = np.array([len(a) for a in first])
    drawn = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))
    low, high = np.percentile(sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1), [2.5, 97.5])
    return f"{sums.sum() / counts.sum():+.4f} ({low:+.4f} to {high:+.4f})"


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit and measure the response on SiTunes.")
    parser.add_argument("tables", type=Path, metavar="TABLES")
    people = read(parser.parse_args().tables)
    print(f"Fitted to {sum(len(p.after) for p in people):,} listens by {len(people)} people")
    for name, value in asdict(fit(people)).items():
        print(f"  {name:20}{np.round(value, 3)}")

    missed: dict[tuple[bool, bool], list[np.ndarray]] = {}
    for person in people:
        for with_track in (False, True):
            population = fit([p for p in people if p is not person], with_track=with_track)
            for personal in (False, True):
                found = errors(population, person, personal=personal)
                missed.setdefault((with_track, personal), []).append(found)
    print("Mean Euclidean error, leaving one person out")
    for name, model, other, against in (
        ("without the track", (False, False), None, ""),
        ("with the track", (True, False), (False, False), "without it"),
        ("and earlier listens", (True, True), (True, False), "without them"),
        ("the same", (True, True), (False, True), "earlier listens without tracks"),
    ):
        difference = f"  {paired(missed[model], missed[other])} against {against}" if other else ""
        print(f"  {name:20}{np.concatenate(missed[model]).mean():.4f}{difference}")


if __name__ == "__main__":
    main()
