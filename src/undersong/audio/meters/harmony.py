"""Which pitch classes a track uses and sounds together, its key and its commonest chord."""

import numpy as np

from undersong.audio.families import HARMONY
from undersong.audio.listening.cues import scores
from undersong.audio.listening.tonality import (
    chord_shares,
    commonest_chord,
    key_cues,
    pitch_classes,
    standardise,
    tuning,
)
from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.pitches import N_OCTAVES, STEPS_PER_OCTAVE
from undersong.audio.signals.spectra import LONG_FPS, TINY, Spectra, pool, sounding
from undersong.domain.sound import Descriptor

_CHORD_FRAMES = 2 * LONG_FPS  # as in the activity paper
_PASSING_FRAMES = 2  # A chord that lasts one beat still speaks of the key.
# The bass is the three octaves below A3, at 220 Hz, and the rest is treble.
_IN_BASS = np.arange(N_OCTAVES) < 3
_REGISTERS = np.array([_IN_BASS, ~_IN_BASS], np.float32)
# A drone's pitch classes stray from their average by less than this share, and music's by more.
_LEAST_VARIETY = 0.035


class HarmonyMeter:
    """Keeps the chroma of every long frame, and the peaks of its bass and its treble."""

    def __init__(self) -> None:
        self._chroma: list[Signal] = []
        self._registers: list[Signal] = []

    def hear(self, spectra: Spectra) -> None:
        self._chroma.append(spectra.chroma)
        # The root keeps one loud voice from hiding the harmony.
        octaves = np.sqrt(spectra.pitches).reshape(-1, N_OCTAVES, STEPS_PER_OCTAVE)
        registers = _REGISTERS @ octaves
        shares = registers / (registers.sum(axis=(1, 2), keepdims=True) + TINY)
        self._registers.append(shares.astype(np.float16))  # An hour then takes 4 MB.

    def report(self) -> Descriptor:
        """It takes two seconds of sound to know anything. Noise has no chord, and a drone no key.

        `key_strength` is the probability of the key. `major_margin` is the log of the odds of the
        best major key against the best minor one.
        """
        chroma, registers = self._heard()
        if len(chroma) < _CHORD_FRAMES:
            return HARMONY.pack()
        steps = registers.sum(axis=1)
        if (sharp := tuning(steps)) is None:
            return HARMONY.pack(**_colour(chroma))
        windows = pool(pitch_classes(steps, sharp), _CHORD_FRAMES)
        minor, root = divmod(commonest_chord(windows), 12)
        key = _key(_cues(chroma, registers, sharp)) if _variety(windows) >= _LEAST_VARIETY else {}
        return HARMONY.pack(
            **_colour(chroma), **key, tuning_cents=100 * sharp, chord=root, chord_minor=minor
        )

    def key_cues(self) -> Signal:
        """(24, n_cues) evidence for each key, from which their weights are fitted."""
        chroma, registers = self._heard()
        return _cues(chroma, registers, tuning(registers.sum(axis=1)) or 0)

    def _heard(self) -> tuple[Signal, Signal]:
        """The frames that are not silent. Each frame of the registers sums to 1."""
        chroma = np.concatenate(self._chroma)
        heard = sounding(chroma.sum(axis=1))
        return chroma[heard], np.concatenate(self._registers)[heard].astype(np.float32)


def _colour(chroma: Signal) -> dict[str, Signal]:
    """`profile` sums to 1. The other fields are the same in every key.

    `intervals` are the mean magnitudes of the chroma's Fourier coefficients 1 to 6, from 0
    for noise to 1 for a single note: the third is high for triads, the fifth for diatonic
    music. `change` is the share of the chroma that moves in a second.
    """
    power = np.square(chroma)
    shares = power / power.sum(axis=1, keepdims=True)
    return {
        "profile": shares.mean(axis=0),
        "intervals": np.abs(np.fft.rfft(shares)[:, 1:]).mean(axis=0),
        "change": np.abs(shares[LONG_FPS:] - shares[:-LONG_FPS]).sum(axis=1).mean() / 2,
    }


def _variety(windows: Signal) -> float:
    shares = windows / (windows.sum(axis=1, keepdims=True) + TINY)
    return float(np.abs(shares - shares.mean(axis=0)).sum(axis=1).mean() / 2)


def _cues(chroma: Signal, registers: Signal, sharp: float) -> Signal:
    """Five profiles: the peaks of bass and treble, the chroma, and major and minor chords.

    The chroma holds the short and gliding notes that make no peak. It assumes A = 440 Hz, and so
    is shifted by the tuning.
    """
    shares = chroma / chroma.sum(axis=1, keepdims=True)
    shares += abs(sharp) * (np.roll(shares, -int(np.sign(sharp)), axis=1) - shares)
    bass, treble = pitch_classes(registers.swapaxes(0, 1), sharp)
    views = [standardise(pool(frames, _PASSING_FRAMES)) for frames in (bass + treble, shares)]
    chords = np.sqrt(chord_shares(np.mean(views, axis=0)))
    return key_cues(np.vstack([bass.sum(axis=0), treble.sum(axis=0), shares.sum(axis=0), chords]))


def _key(cues: Signal) -> dict[str, float]:
    logs = scores("key", cues)
    minor, tonic = divmod(int(logs.argmax()), 12)
    return {
        "key": tonic,
        "key_minor": minor,
        "key_strength": 1 / np.exp(logs - logs.max()).sum(),
        "major_margin": logs[:12].max() - logs[12:].max(),
    }
