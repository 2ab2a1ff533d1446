"""Loudness by ITU-R BS.1770 and EBU R128, with the peak and the audible span."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from undersong.audio.blocks import Block, Signal
from undersong.audio.families import LEVEL
from undersong.audio.filters import at_rest, k_weight, side_by_side
from undersong.domain.sound import Descriptor, Span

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

# EBU Tech 3342: the range is taken over blocks of 3 s.
_SHORT_TERM_STEPS = 30
_RANGE_GATE_LU = -20
_RANGE_PERCENTILES = (10, 95)

# A fade is this far down when it sinks into the noise of a quiet room.
_AUDIBLE_LU = -40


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
        lanes = side_by_side(block.samples.reshape(-1, step))  # Each step of each channel
        state = self._starting_state(lanes)
        k_weight(lanes, self._coefficients, state)
        power = self._weights @ state[-1].reshape(len(self._weights), -1) / step
        self._powers.append(power[: block.length // step])
        self._peak = max(self._peak, block.peak)

    def report(self, duration_s: float) -> Descriptor:
        """Silence has a peak, an empty audible span and no loudness."""
        power = np.concatenate(self._powers)
        momentary = _gated(power, _MOMENTARY_STEPS, _RELATIVE_GATE_LU)
        if not len(momentary):
            return LEVEL.pack(peak=self._peak, audible_s=(0, 0))
        short_term = _gated(power, _SHORT_TERM_STEPS, _RANGE_GATE_LU)
        low, high = np.percentile(short_term, _RANGE_PERCENTILES) if len(short_term) else (1, 1)
        return LEVEL.pack(
            loudness_lufs=_OFFSET_DB + 10 * math.log10(momentary.mean()),
            range_lu=10 * math.log10(high / low),
            peak=self._peak,
            audible_s=_span(power > momentary.mean() * 10 ** (_AUDIBLE_LU / 10), duration_s),
        )

    def _starting_state(self, lanes: Signal) -> Signal:
        """The filter's state as each step begins, found from the end of the step before."""
        ends = lanes[-round(_SETTLING_S * _STEPS_PER_S * len(lanes)) :]
        state = at_rest(ends[0, ::2])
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


def _span(audible: NDArray[np.bool_], duration_s: float) -> Span:
    first, last = np.flatnonzero(audible)[[0, -1]]
    return first / _STEPS_PER_S, duration_s if audible[-1] else (last + 1) / _STEPS_PER_S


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
