"""The signals and spectra that the descriptor families share, each computed once."""

from dataclasses import dataclass

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from undersong.audio.signals.blocks import BLOCK_S, Block, Signal
from undersong.audio.signals.filters import Halver
from undersong.audio.signals.pitches import peak_pitches
from undersong.audio.signals.scales import chroma_filters, cosine_basis, mel_filters

SHORT_FPS = 50
"""Short frames a second. They resolve time: onsets and timbre."""
LONG_FPS = 5
"""Long frames a second. They resolve pitch."""

SHORT_SIZE = 512  # 23 ms at 22.05 kHz, as in MARSYAS
_LONG_SIZE = 4096  # 372 ms at 11.025 kHz, which separates semitones from 90 Hz up
# Bands count as no weaker than 50 dB below a block's average. That hides what codecs discard,
# and unlike a fixed floor it does not depend on the playback level.
_RELATIVE_FLOOR = 10 ** (-50 / 20)
# Under a sine taper, the squared magnitudes of a frame add up to this times its mean square.
_SINE_POWER = np.pi**2 / 4
# One sample in this many is ample for a correlation. It is prime, so as to miss no tone.
_SPARSE = 1009
_ONE_CHANNEL = np.ones(1, np.float32)
TINY = 1e-9
"""An amplitude far below any recording's noise, to keep silence out of logs and divisors."""


@dataclass(frozen=True, slots=True)
class Spectra:
    """One block, in every form that a family may want. Frames of padding are left out."""

    rate: int
    """The block's."""
    half: Signal
    """(n_short, hop): the channels mixed, at half the rate, a row for each short frame."""
    short: Signal
    """(n_short, 257) magnitudes of `half`."""
    top_octave: Signal
    """(n_short,) the power of what `half` lacks, on the scale of the squares of `short`."""
    mel: Signal
    """(n_short, 40) magnitudes, summed in mel bands."""
    log_mel: Signal
    """(n_short, 40) natural logs of `mel`."""
    cepstra: Signal
    """(n_short, 13) mel-frequency cepstral coefficients. Only the first depends on the level."""
    long: Signal
    """(n_long, 2049) magnitudes at a quarter of the rate."""
    chroma: Signal
    """(n_long, 12) magnitudes, summed by pitch class from C."""
    pitches: Signal
    """(n_long, 420) the peaks of `long`, from A0 in fifths of a semitone."""


class Spectrometer:
    """Turns a track's blocks, in order, into their spectra."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        hop = rate // 2 // SHORT_FPS
        self._to_half, self._to_quarter = Halver(hop), Halver(hop)
        self._half = _Window(BLOCK_S * rate // 2, SHORT_SIZE)
        self._quarter = _Window(BLOCK_S * rate // 4, _LONG_SIZE)
        # Short frames barely overlap, and a sine taper loses less between them than Hann's.
        self._short = _Stft(self._half, _sine(SHORT_SIZE), hop)
        self._long = _Stft(self._quarter, _sine(_LONG_SIZE) ** 2, rate // 4 // LONG_FPS)
        self._mel_filters = mel_filters(rate // 2, SHORT_SIZE)
        self._chroma_filters = chroma_filters(rate // 4, _LONG_SIZE)

    def analyse(self, block: Block) -> Spectra:
        """The block's spectra, which are valid until the next call."""
        n_short, n_long = (block.length * fps // self._rate for fps in (SHORT_FPS, LONG_FPS))
        half = self._half.advance()
        means, upper = self._to_half(block.samples, _downmix_weights(block.samples), half)
        # A constant offset would leak into the lowest bands, and hide zero crossings.
        half -= means[: max(n_short, 1)].mean()
        self._to_quarter(half, _ONE_CHANNEL, self._quarter.advance())

        short, long = self._short.magnitudes(n_short), self._long.magnitudes(n_long)
        mel = short[:, : len(self._mel_filters)] @ self._mel_filters
        log_mel = np.log(mel + (_RELATIVE_FLOOR * float(mel.sum()) / max(mel.size, 1) + TINY))
        return Spectra(
            rate=self._rate,
            half=half.reshape(BLOCK_S * SHORT_FPS, -1)[:n_short],
            short=short,
            top_octave=_SINE_POWER * upper[:n_short],
            mel=mel,
            log_mel=log_mel,
            cepstra=log_mel @ cosine_basis(),
            long=long,
            chroma=long[:, : len(self._chroma_filters)] @ self._chroma_filters,
            pitches=peak_pitches(long, self._rate / 4 / _LONG_SIZE),
        )


def pool(frames: Signal, size: int) -> Signal:
    """Average (n_frames, n_features) over runs of `size`, dropping an incomplete last run."""
    runs = frames[: len(frames) // size * size].reshape(-1, size, frames.shape[1])
    return np.full(size, 1 / size, np.float32) @ runs


def sounding(levels: Signal) -> NDArray[np.bool_]:
    """Which of (n_frames,) amplitudes are within 40 dB of their mean. None of silence's are."""
    return levels > max(0.01 * float(levels.sum()) / max(len(levels), 1), 100 * TINY)


class _Window:
    """One block of a signal, preceded by the end of the block before."""

    def __init__(self, length: int, history: int) -> None:
        self._history = history
        self._buffer = np.zeros(history + length, np.float32)

    def advance(self) -> Signal:
        """Make room for the next block, and return that room."""
        self._buffer[: self._history] = self._buffer[-self._history :]
        return self._buffer[self._history :]

    def reaching_back(self, count: int) -> Signal:
        return self._buffer[self._history - count :]


class _Stft:
    """Spectra of a window's current block. Each frame ends where its hop does."""

    def __init__(self, window: _Window, taper: Signal, hop: int) -> None:
        self._frames = sliding_window_view(window.reaching_back(len(taper) - hop), len(taper))[
            ::hop
        ]
        self._taper = 2 * taper / taper.sum()  # A full-scale sine reads 1.

    def magnitudes(self, count: int) -> Signal:
        spectrum: Signal = np.abs(scipy.fft.rfft(self._frames[:count] * self._taper))
        return spectrum


def _sine(size: int) -> Signal:
    return np.sin(np.pi * (np.arange(size, dtype=np.float32) + 0.5) / size)


def _downmix_weights(samples: Signal) -> Signal:
    """Weights that average the channels, turning over any that would cancel the loudest."""
    sparse = samples[:, ::_SPARSE].copy()
    products = sparse @ sparse.T
    loudest = products.diagonal().argmax()
    signs = np.where(products[loudest] < -0.5 * products[loudest, loudest], -1, 1)
    return np.asarray(signs * signs[0] / len(signs), np.float32)
