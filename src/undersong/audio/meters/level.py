"""Loudness by ITU-R BS.1770 and EBU R128, with the peak and the audible span."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from undersong.audio.families import LEVEL
from undersong.audio.signals.blocks import Block, Signal
from undersong.audio.signals.filters import at_rest, k_weight
from undersong.domain.sound import Descriptor

Power = NDArray[np.float64]

# BS.1770: gating blocks of 400 ms, one every 100 ms.
_STEPS_PER_S = 10
_MOMENTARY_STEPS = 4
_OFFSET_DB = -0.691
_ABSOLUTE_GATE_LUFS = -70
_RELATIVE_GATE_LU = -10
_CHANNEL_WEIGHTS = {"LFE": 0.0, "LFE2": 0.0, "SL": 1.41, "SR": 1.41, "BL": 1.41, "BR": 1.41}
# BS.1770's two filters at 48 kHz, as polynomials in 1/z.
_STANDARD_RATE = 48_000
_SHELF_B = (1.53512485958697, -2.69169618940638, 1.19839281085285)
_SHELF_A = (1.0, -1.69065929318241, 0.73248077421585)
_HIGH_PASS_A = (1.0, -1.99004745483398, 0.99007225036621)
# The high-pass, at 38 Hz, forgets its past within five time constants of 4 ms.
_SETTLING_S = 0.02

# The standard counts mono as one loudspeaker, but a player sends it to two.
_BOTH_SPEAKERS_LU = 10 * math.log10(2)

# EBU Tech 3342: the range is taken over blocks of 3 s.
_SHORT_TERM_STEPS = 30
_RANGE_GATE_LU = -20
_RANGE_PERCENTILES = (10, 95)

# A fade is this far down when it sinks into the noise of a quiet room.
_AUDIBLE_LU = -40
# Hiss is a second that stays within a factor of 2 in power, and is at least this far down.
_HISS_LU = -30
# A stray click touches two steps at most, and then nothing is heard for two seconds.
_CLICK_STEPS, _AFTER_CLICK_STEPS = 2, 2 * _STEPS_PER_S

# A surge is a moment that is louder than every moment of this many seconds before it. That is
# longer than the wait between the beats of the slowest music.
_SURGE_MEMORY_STEPS = 3 * _STEPS_PER_S
# A rise counts from no further below the track's loudness than this, so that a soft note after
# digital silence is no shock. It is the gate that EBU Tech 3342 puts on the range.
_SURGE_FLOOR_LU = _RANGE_GATE_LU


class LevelMeter:
    """Keeps the K-weighted power of every 100 ms."""

    def __init__(self, first: Block) -> None:
        self._coefficients = _k_weighting(first.rate)
        self._weights = np.array([_CHANNEL_WEIGHTS.get(name, 1.0) for name in first.channels])
        self._carried = at_rest(first.samples[:, 0])  # A constant offset is not a click.
        self._powers: list[Power] = []
        self._peak = 0.0

    def hear(self, block: Block) -> None:
        step = block.rate // _STEPS_PER_S
        lanes = block.samples.reshape(-1, step)  # Each step of each channel
        state = self._starting_state(lanes)
        k_weight(lanes, self._coefficients, state)
        power = self._weights @ state[-1].reshape(len(self._weights), -1) / step
        self._powers.append(power[: block.length // step])
        self._peak = max(self._peak, block.peak)

    def report(self, duration_s: float) -> Descriptor:
        """Silence has a peak, an empty audible span and no loudness.

        `speakers_lu` is how much louder than `loudness_lufs` the track plays in stereo.
        """
        power = np.concatenate(self._powers)
        momentary = _gated(power, _MOMENTARY_STEPS, _RELATIVE_GATE_LU)
        if not len(momentary):
            return LEVEL.pack(peak=self._peak, audible_s=(0, 0))
        short_term = _gated(power, _SHORT_TERM_STEPS, _RANGE_GATE_LU)
        low, high = np.percentile(short_term, _RANGE_PERCENTILES) if len(short_term) else (1, 1)
        loudness = momentary.mean()
        relative = power / loudness
        first, end = _lead_in(relative), len(power) - _lead_in(relative[::-1])
        return LEVEL.pack(
            loudness_lufs=_OFFSET_DB + 10 * math.log10(loudness),
            speakers_lu=_BOTH_SPEAKERS_LU if len(self._weights) == 1 else 0,
            range_lu=10 * math.log10(high / low),
            surge_lu=_surge_lu(relative[first:end]),
            peak=self._peak,
            audible_s=(
                first / _STEPS_PER_S,
                duration_s if end == len(power) else end / _STEPS_PER_S,
            ),
        )

    def _starting_state(self, lanes: Signal) -> Signal:
        """The filter's state as each step begins, found from the end of the step before."""
        ends = lanes[:, -round(_SETTLING_S * _STEPS_PER_S * lanes.shape[1]) :].copy()
        state = at_rest(ends[:, 0])
        k_weight(ends, self._coefficients, state)
        state[-1] = 0
        by_channel = state.reshape(len(state), len(self._weights), -1)
        shifted = np.dstack([self._carried, by_channel[:, :, :-1]])
        self._carried = by_channel[:, :, -1]
        return np.ascontiguousarray(shifted.reshape(state.shape))


def _gated(power: Power, steps: int, gate_lu: float) -> Power:
    """The powers of those blocks of `steps` that pass the absolute gate, then the relative one."""
    blocks = (
        sliding_window_view(power, min(steps, len(power))).mean(axis=1) if len(power) else power
    )
    blocks = blocks[blocks > 10 ** ((_ABSOLUTE_GATE_LUFS - _OFFSET_DB) / 10)]
    return blocks[blocks > blocks.mean() * 10 ** (gate_lu / 10)] if len(blocks) else blocks


def _lead_in(power: Power) -> int:
    """How many steps of silence, hiss and clicks come first. `power` is relative to the track's."""
    threshold, edge = 10 ** (_AUDIBLE_LU / 10), power[1 : 1 + _STEPS_PER_S]
    if len(edge) and edge.max() < min(2 * edge.min(), 10 ** (_HISS_LU / 10)):
        threshold = max(threshold, 2 * edge.max())
    audible = np.flatnonzero(power > threshold)
    # Clicks that come as often as beats are music, so the next audible step but one must be near.
    followed = audible[_CLICK_STEPS:] - audible[:-_CLICK_STEPS] <= _AFTER_CLICK_STEPS
    return int(audible[followed.argmax() if followed.any() else 0])


def _surge_lu(power: Power) -> float:
    """The most that 400 ms is louder than any 400 ms of the three seconds before.

    `power` is relative to the track's loudness. Its first three seconds are no surge.
    """
    if len(power) < _SURGE_MEMORY_STEPS + 2 * _MOMENTARY_STEPS:
        return 0.0
    momentary = np.convolve(power, np.full(_MOMENTARY_STEPS, 1 / _MOMENTARY_STEPS), "valid")
    before = sliding_window_view(momentary[:-_MOMENTARY_STEPS], _SURGE_MEMORY_STEPS).max(axis=1)
    rises = momentary[-len(before) :] / np.maximum(before, 10 ** (_SURGE_FLOOR_LU / 10))
    return 10 * math.log10(max(rises.max(), 1))


def _k_weighting(rate: int) -> tuple[np.float32, ...]:
    """The standard's filters at another rate, in the order that `k_weight` takes."""
    high_pass, shelf_b, shelf_a = (_retune(p, rate) for p in (_HIGH_PASS_A, _SHELF_B, _SHELF_A))
    gain = _retune((1, -2, 1), rate)[0] / high_pass[0] / shelf_a[0]
    parts = high_pass[1:] / high_pass[0], shelf_b * gain, shelf_a[1:] / shelf_a[0]
    return tuple(np.concatenate(parts, dtype=np.float32))


def _retune(quadratic: tuple[float, float, float], rate: int) -> NDArray[np.float64]:
    """Undo the bilinear transform at 48 kHz and redo it at `rate`, up to a common factor.

    Together these put (c + 1/z) / (1 + c/z) in the place of 1/z.
    """
    c = (_STANDARD_RATE - rate) / (_STANDARD_RATE + rate)
    powers = np.array([(1, 2 * c, c * c), (c, 1 + c * c, c), (c * c, 2 * c, 1)])
    return np.asarray(np.array(quadratic) @ powers)
