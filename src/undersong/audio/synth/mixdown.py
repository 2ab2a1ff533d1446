"""From strokes to samples: placement, the room, and the final level."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from undersong.audio.synth.arrangement import Stroke, Tone, arrange
from undersong.audio.synth.instruments import RATE, TONE_RATE, Signal, fade, noise, strike
from undersong.audio.synth.piece import Piece
from undersong.audio.synth.score import compose
from undersong.domain.sound import Span

_TAIL_S = 1.5
_REVERB_S = 1.4
_CEILING = 0.89  # -1 dBFS leaves room for a lossy codec's overshoot.
_FFT_SIZE = 2**16  # At TONE_RATE: a few reverb tails long, and small enough to stay in cache.
_UPSAMPLING = RATE // TONE_RATE
_LEAD = 128  # Samples at TONE_RATE for the low-pass to ring in, before the direct sound.


@dataclass(frozen=True, slots=True)
class Rendering:
    """A piece's sound, and the truth about its choruses."""

    samples: Signal
    """(2, n), where full scale is 1."""
    rate: int
    choruses: tuple[Span, ...]


def render(piece: Piece) -> Rendering:
    """Plays a piece. The first beat falls on the first sample, and the last bar rings out."""
    sections = compose(piece)
    strokes = [
        (piece.seconds(section.beat + stroke.beat), stroke)
        for section in sections
        for stroke in arrange(piece, section)
    ]

    @cache
    def play(tone: Tone) -> Signal:
        return tone.timbre.play(tone.pitch, piece.seconds(tone.beats), 0.8 + 0.28 * piece.energy)

    duration_s = piece.seconds(sections[-1].end) + _TAIL_S
    tones = np.zeros((2, round(duration_s * TONE_RATE)), np.float32)
    for at_s, stroke in strokes:
        if isinstance(stroke.sound, Tone):
            _place(tones, round(at_s * TONE_RATE), play(stroke.sound), stroke)
    samples = _reverberate(tones)
    for at_s, stroke in strokes:
        if not isinstance(stroke.sound, Tone):
            _place(samples, round(at_s * RATE), strike(stroke.sound), stroke)

    rms = math.sqrt(np.square(tones, out=tones).mean())
    peak = max(samples.max(), -samples.min())
    samples *= min(10 ** ((-25 + 8 * piece.energy) / 20) / rms, _CEILING / peak)
    choruses = [(piece.seconds(s.beat), piece.seconds(s.end)) for s in sections if s.letter == "C"]
    return Rendering(fade(samples, RATE // 500, RATE // 2), RATE, tuple(choruses))


def _place(bus: Signal, start: int, wave: Signal, stroke: Stroke) -> None:
    """Adds an (n,) wave to a (2, m) bus, panned at constant power."""
    angle = (stroke.pan + 1) * math.pi / 4
    for channel, share in zip(bus, (math.cos(angle), math.sin(angle)), strict=True):
        channel[start : start + len(wave)] += stroke.gain * share * wave


def _reverberate(tones: Signal) -> Signal:
    """Maps (2, n) at TONE_RATE to (2, 3n) at RATE, as heard in the room.

    This is overlap-add convolution, in which a longer inverse transform also raises the rate.
    """
    n = tones.shape[1]
    hop = _FFT_SIZE - round(_REVERB_S * TONE_RATE)
    size = _UPSAMPLING * _FFT_SIZE
    samples = np.zeros((2, _UPSAMPLING * n), np.float32)
    for start in range(0, n, hop):
        spectrum = fft.rfft(tones[:, start : start + hop], _FFT_SIZE) * _room()
        at = _UPSAMPLING * (start - _LEAD)
        target = samples[:, max(at, 0) : at + size]
        target += fft.irfft(spectrum, size)[:, max(-at, 0) :][:, : target.shape[1]]
    return samples


@cache
def _room() -> NDArray[np.complex64]:
    """The (2, bins) spectrum of the direct sound and a tail that falls 60 dB in _REVERB_S."""
    n = round(_REVERB_S * TONE_RATE)
    tail = np.stack([noise(n, TONE_RATE, centre_hz=1100, octaves=1.4, seed=s) for s in (3, 4)])
    tail *= np.logspace(0, -3, n, dtype=np.float32)
    tail = fade(tail, TONE_RATE // 30, TONE_RATE // 10)
    response = 0.22 * tail / np.linalg.norm(tail, axis=1, keepdims=True)
    response[:, _LEAD] = 1
    spectrum = np.asarray(_UPSAMPLING * fft.rfft(response, _FFT_SIZE), np.complex64)
    # A sheer edge to the band would ring around each block, and click at every join.
    return spectrum * fade(np.ones(spectrum.shape[1], np.float32), 0, spectrum.shape[1] // 8)
