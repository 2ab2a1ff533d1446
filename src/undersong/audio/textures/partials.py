"""The partials of long frames: how far they stand out, how long they hold and what they spell."""

from functools import cache

import numpy as np

from undersong.audio.blocks import Signal
from undersong.audio.textures.statistics import STEADY, Fields, averaging, over_time

TOP_HZ = 4400
"""Partials are looked for below this. Above it, the quarter-rate filter begins to slope."""

_OCTAVES_HZ = (25, 65, 140, 280, 560, 1120, 2240, TOP_HZ)
_NOTES = np.arange(28, 100)  # E1 to D#7 as MIDI notes: the bass's two octaves, then four more.
_BASS_NOTES = 24
# A Hann window's main lobe ends two bins from its peak, so the third is the peak's surroundings.
_LOBE = 3
_FLOOR = 10 ** (-45 / 20)  # Of a block's mean magnitude. It hides what codecs discard.
_TURNS = (np.arange(12)[:, None] + np.arange(12)) % 12
# Major, minor, diminished, suspended, a dominant seventh's core, and a cluster.
_TRIADS = ((4, 7), (3, 7), (3, 6), (5, 7), (4, 10), (1, 2))


def partials(long: Signal, bin_hz: float) -> Fields:
    """From (n_blocks, 20, n_bins) magnitudes up to `TOP_HZ`."""
    octaves, to_notes, tuning = _weights(bin_hz, long.shape[2])
    magnitudes = long / long.mean(axis=(1, 2), keepdims=True) + np.float32(_FLOOR)
    logs = np.log(magnitudes)
    inner = magnitudes[..., _LOBE:-_LOBE]
    peaks = np.maximum(inner - magnitudes[..., : -2 * _LOBE] - magnitudes[..., 2 * _LOBE :], 0)
    relief = 2 * logs[..., _LOBE:-_LOBE] - logs[..., : -2 * _LOBE] - logs[..., 2 * _LOBE :]
    depth = over_time(relief * relief) @ octaves + STEADY
    level, peak_level = inner @ octaves, over_time(peaks)
    held = [over_time(relief[:, n:] * relief[:, :-n]) @ octaves / depth for n in (1, 2, 6)]
    return {
        "octaves": np.log(over_time(level)),
        "flatness": over_time(logs[..., _LOBE:-_LOBE] @ octaves - np.log(level)),
        "contrast": np.log(depth),
        "tonality": np.log(peak_level @ octaves / over_time(level) + STEADY),
        "sustain": np.stack(held, axis=1),
        "in_tune": np.abs(peak_level @ tuning) / (peak_level @ octaves + _FLOOR),
        **_harmony(peaks @ to_notes),
    }


def _harmony(notes: Signal) -> Fields:
    """From (n_blocks, 20, 72) strengths of notes. Every field is the same in every key."""
    upper = notes[..., _BASS_NOTES:]
    shares, bass, treble = _shares(upper), _classes(notes[..., :_BASS_NOTES]), _classes(upper)
    turned = treble[..., _TURNS]
    block = treble.mean(axis=1)
    together = np.stack([np.vecdot(shares[..., n:], shares[..., :-n]) for n in range(1, 13)], -1)
    triads = np.stack(
        [np.vecdot(treble, turned[..., a, :] * turned[..., b, :]) for a, b in _TRIADS], -1
    )
    return {
        # Seconds and tritones are what sounds rough (Plomp and Levelt 1965).
        "dyads": np.sqrt(over_time(together)),
        "triads": np.cbrt(over_time(triads)),
        "over_bass": np.sqrt(over_time(np.einsum("btij,btj->bti", turned, bass))),
        "scale": np.abs(np.fft.rfft(block))[:, 1:],
        "change": np.stack(
            [
                over_time(np.abs(part[:, n:] - part[:, :-n])).sum(axis=1)
                for part in (bass, treble)
                for n in (1, 5)
            ],
            axis=1,
        ),
    }


def _classes(notes: Signal) -> Signal:
    """Shares of the twelve pitch classes."""
    return _shares(sum(np.split(notes[..., 12:], notes.shape[2] // 12 - 1, 2), notes[..., :12]))


def _shares(strengths: Signal) -> Signal:
    total = strengths @ np.ones(strengths.shape[2], np.float32)
    return np.asarray(strengths / (total[..., None] + _FLOOR))


@cache
def _weights(bin_hz: float, n_bins: int) -> tuple[Signal, Signal, Signal]:
    """From the inner bins to octaves, to notes, and to each octave's phase within a semitone."""
    hz = bin_hz * np.arange(_LOBE, n_bins - _LOBE)
    pitches = 69 + 12 * np.log2(hz / 440)
    octaves = averaging(hz, _OCTAVES_HZ)
    to_notes = np.maximum(1 - np.abs(pitches[:, None] - _NOTES), 0).astype(np.float32)
    return octaves, to_notes, octaves * np.exp(2j * np.pi * pitches[:, None]).astype(np.complex64)
