"""The timbre features of the focus paper (section 4.3), after Tzanetakis and Cook's MARSYAS.

Seventeen features of each short frame are averaged over each second. The descriptor is the mean
and the variance of those averages: 13 cepstral coefficients, centroid, roll-off, flux and zero
crossings. The paper's 35th feature, the tempo in the chorus, is in the rhythm family.
"""

import numpy as np

from undersong.audio.families import TIMBRE
from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.scales import MEL_CENTRES_HZ, N_MELS
from undersong.audio.signals.spectra import SHORT_FPS, TINY, Spectra, pool, sounding
from undersong.domain.sound import Descriptor

_ROLL_OFF = 0.85  # Tzanetakis and Cook 2002
_RUNNING_SUM = np.triu(np.ones((N_MELS, N_MELS), np.float32))
_BAND_STEPS_HZ = np.diff(MEL_CENTRES_HZ, append=MEL_CENTRES_HZ[-1])


class TimbreMeter:
    """Keeps each second's average features and level."""

    def __init__(self) -> None:
        self._previous = np.zeros((1, N_MELS), np.float32)
        self._seconds: list[Signal] = []

    def hear(self, spectra: Spectra) -> None:
        level = spectra.mel.sum(axis=1)
        shares = np.concatenate([self._previous, spectra.mel / (level[:, None] + TINY)])
        self._previous = shares[-1:]
        features = np.column_stack(
            [
                spectra.cepstra,
                shares[1:] @ MEL_CENTRES_HZ,
                roll_off_hz(shares[1:]),
                flux(shares),
                zero_crossings_hz(spectra.half),
                level,
            ]
        )
        self._seconds.append(pool(features, SHORT_FPS))

    def report(self) -> Descriptor:
        """Silent seconds are left out, and a silent track's timbre is unknown."""
        seconds = np.concatenate(self._seconds)
        seconds = seconds[sounding(seconds[:, -1])]
        if not len(seconds):
            return TIMBRE.pack()
        features, level = seconds[:, :-1], seconds[:, -1]
        features[:, 0] -= np.log(
            level.mean()
        )  # The player evens out levels, so they are not heard.
        return TIMBRE.pack(means=features.mean(axis=0), variances=features.var(axis=0))


def roll_off_hz(shares: Signal) -> Signal:
    """The centre of the band that completes 85% of each frame, from (n_frames, N_MELS) shares."""
    incomplete = (shares @ _RUNNING_SUM < _ROLL_OFF).astype(np.float32)
    return np.asarray(MEL_CENTRES_HZ[0] + incomplete @ _BAND_STEPS_HZ)


def flux(shares: Signal) -> Signal:
    """The distance from each frame's shares to the next one's: (n_frames - 1,), 0 if steady."""
    change = shares[1:] - shares[:-1]
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", change, change)))


def zero_crossings_hz(hops: Signal) -> Signal:
    """Sign changes a second in each row of (n_frames, hop). A sine gives twice its frequency."""
    negative = hops.ravel() < 0
    changes = np.diff(negative, prepend=negative[:1]).reshape(hops.shape)
    return np.asarray(changes.sum(axis=1, dtype=np.uint16) * np.float32(SHORT_FPS))
