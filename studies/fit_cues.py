"""Fit the weights of the cues to tempo and to key, and write them to `audio/listening/cues.json`.

    python -m studies.fit_cues TABLE DIR

TABLE has the columns `path` (under DIR), `bpm`, `key` and `mode`, any of which but the first may
be empty. The shipped weights come from random clips of the 4Q set (Panda, Malheiro and Paiva 2018)
and of MUSIFEAST-17 (van der Walle, Wu, Margulis and Jakubowski 2025), model-labelled by madmom:
the key of its CNN (Korzeniowski and Widmer 2018) where its probability is over 0.35, and the tempo
of its TCN's beats (Böck, Davies and Knees 2019) where 80% of them are within 8% of their median.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit, softmax

from studies.tempo_and_key import TEMPO_TOLERANCE, Label, key_number, labels
from undersong.audio.listening.cues import WEIGHTS
from undersong.audio.listening.tempo import TAPPING_BPM, candidates, modulation_spectra
from undersong.audio.meters.harmony import HarmonyMeter
from undersong.audio.meters.rhythm import RhythmMeter
from undersong.audio.reading.container import audio_packets, open_container
from undersong.audio.reading.decode import decode
from undersong.audio.signals.blocks import blocks
from undersong.audio.signals.spectra import Spectra, Spectrometer

Choice = tuple[np.ndarray, np.ndarray]
"""(n_candidates, n_cues) cues, and (n_candidates,) which candidates are right."""

PENALTY = {"tempo": 0.01, "key": 0.5}  # A key has many cues, and they are much alike.
FOLDS = 5
# The mean and the deviation of the tempi that people annotate, in octaves above `TAPPING_BPM`.
# They are of the 899 clips in TempoBeatDownbeat/gtzan_tempo_beat that gtzan_mini lacks.
ANNOTATED_OCTAVES = -0.075, 0.466


def spectra_of(path: Path) -> Iterator[Spectra]:
    with open_container(path) as container:
        spectrometer = None
        for block in blocks(decode(container, audio_packets(container))):
            spectrometer = spectrometer or Spectrometer(block.rate)
            yield spectrometer.analyse(block)


def choices_of(label: Label) -> Iterator[tuple[str, Choice]]:
    rhythm, harmony = RhythmMeter(), HarmonyMeter()
    for spectra in spectra_of(label.path):
        rhythm.hear(spectra)
        harmony.hear(spectra)
    if label.bpm:
        tempi = candidates(modulation_spectra([rhythm.onsets()]))
        yield "tempo", (tempi.cues, abs(tempi.bpm / label.bpm - 1) <= TEMPO_TOLERANCE)
    if label.key:
        yield "key", (harmony.key_cues(), np.arange(24) == key_number(label.key))


def fit(choices: list[Choice], penalty: float) -> np.ndarray:
    """Conditional logistic regression: the weights that make the right candidates likeliest."""
    possible = [(cues, right / right.sum()) for cues, right in choices if right.any()]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = penalty * weights @ weights / 2, penalty * weights
        for cues, wanted in possible:
            chances = softmax(cues @ weights)
            total -= wanted @ np.log(chances)
            gradient += (chances - wanted) @ cues
        return total, gradient

    return minimize(loss, np.zeros(choices[0][0].shape[1]), jac=True, method="L-BFGS-B").x


def cross_validate(choices: list[Choice], penalty: float) -> float:
    hits = []
    for fold in range(FOLDS):
        weights = fit([c for i, c in enumerate(choices) if i % FOLDS != fold], penalty)
        hits += [right[(cues @ weights).argmax()] for cues, right in choices[fold::FOLDS]]
    return float(np.mean(hits))


def log_normal(mean: float, deviation: float) -> np.ndarray:
    """The log of a normal density, as the weights of x and of its square."""
    return np.array([mean, -0.5]) / deviation**2


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the cues to tempo and key.")
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("folder", type=Path, metavar="DIR")
    given = parser.parse_args()
    clips = labels(given.table, given.folder)
    found = [named for label in clips for named in choices_of(label)]
    weights = {}
    for name, penalty in PENALTY.items():
        choices = [choice for kind, choice in found if kind == name]
        weights[name] = fit(choices, penalty)
        print(f"{name}: {cross_validate(choices, penalty):.1%} of {len(choices)}, cross-validated")
    # A beat tracker shuns fast tempi, so its habits are exchanged for people's.
    octaves = np.log2([label.bpm / TAPPING_BPM for label in clips if label.bpm])
    weights["tempo"][:2] += log_normal(*ANNOTATED_OCTAVES) - log_normal(
        octaves.mean(), octaves.std()
    )
    # Libraries differ in how much is minor, so neither mode is favoured.
    minor = np.mean([label.key.endswith("minor") for label in clips if label.key])
    weights["key"][-1] -= logit(minor)
    rows = (f'  "{name}": {json.dumps(row.round(2).tolist())}' for name, row in weights.items())
    WEIGHTS.write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
