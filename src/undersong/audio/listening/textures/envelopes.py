"""How the level of each part of the spectrum moves: dynamics, attacks, pauses and syllables."""

import numpy as np
import scipy.fft

from undersong.audio.listening.textures.statistics import (
    STEADY,
    Fields,
    averaging,
    centred,
    over_time,
    skew,
    standardised,
)
from undersong.audio.signals.blocks import BLOCK_S, Signal
from undersong.audio.signals.scales import MEL_CENTRES_HZ, N_MELS
from undersong.audio.signals.spectra import SHORT_FPS

_FRAMES = BLOCK_S * SHORT_FPS
# Bass, fundamentals, the first and second formants, presence, and sibilance and cymbals.
_REGISTERS = averaging(MEL_CENTRES_HZ, (0, 200, 500, 1100, 2400, 5000, np.inf))
_PAIRS = np.triu_indices(_REGISTERS.shape[1], 1)
# Octaves from phrases, through beats and syllables at 4 Hz, to flutter.
_RATES = averaging(np.fft.rfftfreq(_FRAMES, 1 / SHORT_FPS), (0.2, 0.7, 1.4, 2.8, 5.6, 11, 25))
# Octaves of ripples across the spectrum, from its level and tilt, through formants, to partials.
_RIPPLES = np.asarray(scipy.fft.dct(np.eye(N_MELS), norm="ortho") / np.sqrt(N_MELS), np.float32)
_SCALES = averaging(np.arange(N_MELS), (0, 1, 3, 6, 12, 22, N_MELS))
# Periods of 0.2 to 0.5 s, up to 1 s and up to 2 s: subdivisions, beats and bars.
_PERIODS = (10, 25, 50)
_LONGEST_PERIOD = 100
_QUANTILES = (np.array([0.03, 0.15, 0.5, 0.85, 0.98]) * _FRAMES).astype(int)


def envelopes(log_mel: Signal) -> Fields:
    """From (n_blocks, 200, 40) logs of mel magnitudes."""
    mel, moving = np.exp(log_mel), centred(log_mel)
    registers = moving @ _REGISTERS
    steps = log_mel[:, 1:] - log_mel[:, :-1]
    rises = np.maximum(steps, 0) @ _REGISTERS
    onsets = standardised(rises)
    level = over_time(mel) @ _REGISTERS
    floor = level.mean(axis=1, keepdims=True)
    modulation = scipy.fft.rfft(moving, axis=1, norm="forward")
    ripples = scipy.fft.rfft(moving @ _RIPPLES, axis=1, norm="forward")
    return {
        "balance": np.log(level / floor + 0.003),
        "crest": np.log(level + 0.003 * floor) - over_time(log_mel) @ _REGISTERS,
        "levels": _level_quantiles(mel),
        "peakiness": skew(registers),
        "rise": np.log(over_time(rises) + STEADY),
        "suddenness": skew(rises),
        "attack": np.stack([skew(registers[:, n:] - registers[:, :-n]) for n in (1, 4)], axis=1),
        "unison": (onsets.mT @ onsets)[:, *_PAIRS] / onsets.shape[1],
        "pulse": _recurrence(onsets),
        "modulation": _depths(modulation, _REGISTERS),
        "ripple": _depths(ripples, _SCALES),
    }


def _level_quantiles(mel: Signal) -> Signal:
    """Logs of the level against its mean. The lowest are far down where there are pauses."""
    level = np.sort(mel @ np.ones(N_MELS, np.float32))
    return np.asarray(np.log(level[:, _QUANTILES] / level.mean(axis=1, keepdims=True) + STEADY))


def _depths(modulation: Signal, groups: Signal) -> Signal:
    """(n_blocks, rates, groups) log depths of modulation, after Chi, Ru and Shamma (2005)."""
    return np.asarray(np.log(_RATES.T @ np.abs(modulation) @ groups + STEADY / 50))


def _recurrence(onsets: Signal) -> Signal:
    """(n_blocks, periods, registers): the highest autocorrelation in each range of periods."""
    size = _FRAMES + _LONGEST_PERIOD
    power = np.square(np.abs(scipy.fft.rfft(onsets, size, axis=1)))
    # A period seldom lasts a whole number of frames.
    power *= np.cos(np.linspace(0, np.pi / 2, power.shape[1], dtype=np.float32))[:, None] ** 2
    correlation = scipy.fft.irfft(power, size, axis=1)[:, :_LONGEST_PERIOD] / _FRAMES
    return np.asarray(np.maximum.reduceat(correlation, _PERIODS, axis=1))
