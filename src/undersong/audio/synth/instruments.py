"""The sounds: pitched instruments as sums of decaying partials, and drums as shaped noise."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.float32]
Drum = Literal["kick", "brush", "shaker"]

RATE = 44100
TONE_RATE = RATE // 3
"""Pitched sounds are warm enough to fit under 7 kHz, so they are made at a third of the cost."""


@dataclass(frozen=True, slots=True)
class Timbre:
    """A pitched instrument."""

    partials: tuple[tuple[float, float], ...]
    """Each partial's frequency and amplitude, relative to the fundamental."""
    decay: float
    """How fast the fundamental dies, in nepers a second."""
    damping: float
    """How much faster a partial dies for each harmonic that it lies above the fundamental."""
    attack_s: float = 0.005
    release_s: float = 0.15

    def play(self, pitch: int, seconds: float, brightness: float) -> Signal:
        """(n,) samples at TONE_RATE of a MIDI note and its release, from silence to silence.

        Each harmonic is `brightness` times as strong, relative to the one below it, as listed.
        """
        hz = 440 * 2 ** ((pitch - 69) / 12)
        ratios, levels = np.array([p for p in self.partials if p[0] * hz < 0.45 * TONE_RATE]).T
        poles = 2j * np.pi * hz * ratios - self.decay - self.damping * (ratios - 1)
        n = round((seconds + self.release_s) * TONE_RATE)
        wave = _ring(poles / TONE_RATE, levels * brightness ** (ratios - 1), n)
        return fade(wave, round(self.attack_s * TONE_RATE), round(self.release_s * TONE_RATE))


def _harmonics(*levels: float) -> tuple[tuple[float, float], ...]:
    return tuple(enumerate(levels, start=1))


# Partials a few cents from a harmonic beat against it, as a pair of strings or oscillators does.
PIANO = Timbre((*_harmonics(0.8, 0.4, 0.12, 0.1, 0.03), (1.003, 0.2), (7, 0.06)), 1.1, 0.9)
PLUCK = Timbre(_harmonics(0.9, 0.6, 0.36, 0.24, 0.08, 0.12, 0.08, 0.06, 0.04), 1.8, 1.1, 0.003)
MARIMBA = Timbre(((1, 1.3), (2, 0.1), (4, 0.45), (10, 0.1)), 3.2, 3.5, 0.003, 0.25)
BELL = Timbre(((1, 0.8), (1.002, 0.2), (2, 0.25), (4, 0.2), (6, 0.05)), 1.2, 1.0, 0.004, 0.4)
FLUTE = Timbre(_harmonics(0.6, 0.16, 0.1, 0.03, 0.015), 0.35, 0.1, 0.035, 0.1)
BASS = Timbre(_harmonics(1, 0.5, 0.18, 0.08, 0.03), 1.0, 1.2, 0.008, 0.06)
PAD = Timbre(
    (*_harmonics(0.7, 0.35, 0.16, 0.12, 0.05, 0.04), (0.997, 0.2), (2.005, 0.2), (2.993, 0.1)),
    decay=0.1,
    damping=0.03,
    attack_s=0.35,
    release_s=0.4,
)


@cache
def strike(drum: Drum) -> Signal:
    """(n,) samples at RATE of one stroke, with a peak of 1."""
    t = np.arange(RATE // 4) / RATE
    match drum:
        case "kick":
            wave = np.sin(2 * np.pi * (46 * t + 1.6 * (1 - np.exp(-45 * t)))) * np.exp(-20 * t)
        case "brush":
            wave = noise(len(t), RATE, centre_hz=2000, octaves=1.3, seed=1) * np.exp(-22 * t)
        case "shaker":
            wave = noise(len(t), RATE, centre_hz=7500, octaves=0.5, seed=2) * np.exp(-55 * t)
    faded = fade(wave.astype(np.float32), RATE // 400, RATE // 20)
    return faded / float(np.abs(faded).max())


def noise(n: int, rate: int, *, centre_hz: float, octaves: float, seed: int) -> Signal:
    """(n,) samples of noise at unit RMS, whose spectrum is a bell of deviation `octaves`."""
    hz = np.maximum(np.fft.rfftfreq(n, 1 / rate), 1)
    bell = np.exp(-0.5 * (np.log2(hz / centre_hz) / octaves) ** 2)
    wave = np.fft.irfft(bell * np.exp(2j * np.pi * np.random.default_rng(seed).random(len(hz))), n)
    return np.asarray(wave / wave.std(), np.float32)


def fade(wave: Signal, rise: int, fall: int) -> Signal:
    """Fades the first `rise` and the last `fall` samples in place, so that neither end clicks."""
    for edge in (wave[..., :rise], wave[..., : -fall - 1 : -1]):
        edge[:] *= np.sin(np.linspace(0, np.pi / 2, edge.shape[-1], dtype=np.float32)) ** 2
    return wave


def _ring(poles: NDArray[np.complex128], levels: NDArray[np.float64], n: int) -> Signal:
    """The sum of level * Im exp(pole * t) over the partials, for t from 0 to n - 1.

    As exp(p * (a + b)) = exp(p * a) * exp(p * b), about 2 * sqrt(n) exponentials a partial do.
    """
    block = int(n**0.5) + 1
    coarse = levels * np.exp(np.arange(0, n, block)[:, None] * poles)
    fine = np.exp(poles[:, None] * np.arange(block))
    left = np.hstack([coarse.real, coarse.imag], dtype=np.float32)
    right = np.vstack([fine.imag, fine.real], dtype=np.float32)
    # Unlike @, einsum wakes no BLAS threads, which cost more than so small a product.
    wave: Signal = np.einsum("ap,pb->ab", left, right)
    return wave.ravel()[:n]
