"""Loudness as the ear has it, in 24 critical bands (Zwicker and Fastl; Lidy and Rauber 2005)."""

from functools import cache

import numpy as np

from undersong.audio.signals.blocks import Signal

BARK_EDGES_HZ = np.array([
    0, 100, 200, 300, 400, 510, 630, 770, 920, 1080, 1270, 1480, 1720, 2000, 2320, 2700, 3150,
    3700, 4400, 5300, 6400, 7700, 9500, 12_000, 15_500,
])  # fmt: skip
N_BARKS = len(BARK_EDGES_HZ) - 1

# ISO 226:2003 at every other third of an octave, and its last: the frequency in Hz, the exponent
# of loudness, the ear's transfer in dB, and the threshold of hearing in dB.
_ISO_226 = np.array([
    (50, 0.432, -15.9, 44.0), (80, 0.387, -10.3, 31.5), (125, 0.349, -6.2, 22.1),
    (200, 0.315, -3.1, 14.4), (315, 0.288, -1.1, 8.6), (500, 0.267, 0.0, 4.4),
    (800, 0.253, 0.5, 2.2), (1250, 0.246, -2.7, 3.5), (2000, 0.243, -1.0, -1.3),
    (3150, 0.243, 2.5, -6.0), (5000, 0.242, -2.1, -1.5), (8000, 0.254, -11.2, 12.6),
    (12_500, 0.301, -3.1, 12.3),
])  # fmt: skip
_CENTRES_HZ = (BARK_EDGES_HZ[1:] + BARK_EDGES_HZ[:-1]) / 2
_EXPONENT, _TRANSFER_DB, _THRESHOLD_DB = (
    np.interp(np.log(_CENTRES_HZ), np.log(_ISO_226[:, 0]), column).astype(np.float32)[:, None]
    for column in _ISO_226.T[1:]
)
_GAIN = 0.4 * 10 ** (_TRANSFER_DB / 10 - 9)
_AT_THRESHOLD = (_GAIN * 10 ** (_THRESHOLD_DB / 10)) ** _EXPONENT


def _spreading() -> Signal:
    """How much of band j's power excites band i (Schroeder, Atal and Hall 1979)."""
    apart = np.subtract.outer(np.arange(N_BARKS), np.arange(N_BARKS)) + 0.474
    gain_db = 15.81 + 7.5 * apart - 17.5 * np.sqrt(1 + apart**2)
    return np.asarray(10 ** (gain_db / 10), np.float32)


_SPREADING = _spreading()


@cache
def bark_filters(rate: int, size: int) -> Signal:
    """(size/2 + 1, N_BARKS) the share of each bin that lies in each band."""
    bin_edges_hz = (np.arange(size // 2 + 2) - 0.5) * rate / size
    below = np.clip(BARK_EDGES_HZ, bin_edges_hz[:-1, None], bin_edges_hz[1:, None])
    return np.asarray(np.diff(below, axis=1) * size / rate, np.float32)


def phons(power: Signal) -> Signal:
    """Loudness levels of (N_BARKS, n) powers, where 1 is 0 dB SPL. What is inaudible gives 0."""
    excess = np.exp(_EXPONENT * np.log(_GAIN * (power + 1))) - _AT_THRESHOLD
    return np.asarray(
        40 / np.float32(np.log(10)) * np.log(np.maximum(excess + 0.005135, 0.00447)) + 94
    )


def sones(power: Signal) -> Signal:
    """The loudness of (N_BARKS, n) powers once they have masked one another. 40 phon is 1."""
    level = phons(_SPREADING @ power) / 40
    # Both laws give 1 at 40 phon, so each applies to its own side of that, and they multiply.
    loud, soft = np.maximum(level, 1) - 1, np.clip(level, 1e-3, 1)
    return np.asarray(np.exp(np.float32(4 * np.log(2)) * loud + 2.642 * np.log(soft)))
