"""Where the choruses are."""

import numpy as np

from undersong.audio.families import MAX_CHORUSES, STRUCTURE
from undersong.audio.listening.chorus import LONGEST_SONG_S, find_choruses
from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.spectra import LONG_FPS, SHORT_FPS, Spectra, pool
from undersong.domain.sound import Descriptor, Span


class StructureMeter:
    """Keeps the chroma and the cepstrum of every long frame."""

    def __init__(self) -> None:
        self._chroma: list[Signal] = []
        self._cepstra: list[Signal] = []

    def hear(self, spectra: Spectra) -> None:
        self._chroma.append(spectra.chroma)
        self._cepstra.append(pool(spectra.cepstra, SHORT_FPS // LONG_FPS))

    def choruses(self) -> list[Span]:
        if sum(map(len, self._chroma)) > LONGEST_SONG_S * LONG_FPS:
            return []
        spans = find_choruses(np.concatenate(self._chroma), np.concatenate(self._cepstra))
        return spans[:MAX_CHORUSES]

    @staticmethod
    def report(choruses: list[Span]) -> Descriptor:
        unused = [(np.nan, np.nan)] * (MAX_CHORUSES - len(choruses))
        return STRUCTURE.pack(choruses_s=choruses + unused)
