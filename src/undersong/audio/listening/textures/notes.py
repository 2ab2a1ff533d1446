"""What the partials spell: intervals, chords, keys and how they change, the same in every key."""

import numpy as np

from undersong.audio.listening.textures.statistics import STEADY, Fields, over_time
from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.spectra import LONG_FPS

NOTES = np.arange(28, 100)
"""E1 to D#7 as MIDI notes: the bass's two octaves, then four more."""

_BASS = 24
_TURNS = (np.arange(12)[:, None] + np.arange(12)) % 12
# Major, minor, diminished, suspended, a dominant seventh's core, and a cluster.
_TRIADS = ((4, 7), (3, 7), (3, 6), (5, 7), (4, 10), (1, 2))
_CHORDS = np.array([np.isin(range(12), (0, *triad)) for triad in _TRIADS[:2]], np.float32)
# How well listeners find each note to fit a major and a minor key (Krumhansl and Kessler 1982).
_KEYS = np.array(
    [
        (6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88),
        (6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17),
    ],
    np.float32,
)


def notes(strengths: Signal) -> Fields:
    """From (n_blocks, 20, 72) strengths of the `NOTES`, against a mean magnitude of 1."""
    upper = strengths[..., _BASS:]
    shares, bass, treble = _shares(upper), _classes(strengths[..., :_BASS]), _classes(upper)
    turned = treble[..., _TURNS]
    dyads = [np.vecdot(shares[..., n:], shares[..., :-n]) for n in range(1, 13)]
    triads = [np.vecdot(treble, turned[..., a, :] * turned[..., b, :]) for a, b in _TRIADS]
    moves = [np.abs(x[:, n:] - x[:, :-n]) for x in (bass, treble) for n in (1, LONG_FPS)]
    seconds = treble.reshape(len(treble), -1, LONG_FPS, 12).mean(axis=2)
    block = over_time(treble)
    fits = _best_fits(seconds, _CHORDS), _best_fits(block[:, None], _KEYS)
    return {
        # Seconds and tritones are what sounds rough (Plomp and Levelt 1965).
        "dyads": np.sqrt(over_time(np.stack(dyads, axis=2))),
        "triads": np.cbrt(over_time(np.stack(triads, axis=2))),
        "over_bass": np.sqrt(over_time(np.einsum("btij,btj->bti", turned, bass))),
        "scale": np.abs(np.fft.rfft(block))[:, 1:],
        "change": np.column_stack([over_time(move).sum(axis=1) for move in moves]),
        "majorness": np.column_stack([(fit[..., 0] - fit[..., 1]).mean(axis=1) for fit in fits]),
        "consonance": np.column_stack([fit.max(axis=2).mean(axis=1) for fit in fits]),
    }


def _best_fits(profiles: Signal, templates: Signal) -> Signal:
    """The correlation of (..., 12) profiles with each of (n, 12) templates, on its best root."""
    return np.asarray((_direction(profiles)[..., _TURNS] @ _direction(templates).T).max(axis=-2))


def _direction(profiles: Signal) -> Signal:
    relief = profiles - profiles.mean(axis=-1, keepdims=True)
    return np.asarray(relief / (np.linalg.norm(relief, axis=-1, keepdims=True) + STEADY / 10))


def _classes(strengths: Signal) -> Signal:
    """Shares of the twelve pitch classes."""
    return _shares(strengths @ np.tile(np.eye(12, dtype=np.float32), strengths.shape[2] // 12).T)


def _shares(strengths: Signal) -> Signal:
    total = strengths @ np.ones(strengths.shape[2], np.float32)
    return np.asarray(strengths / (total[..., None] + STEADY))
