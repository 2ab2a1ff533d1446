"""The texture of a track, from a sample of its blocks."""

from typing import NamedTuple

import numpy as np

from undersong.audio.listening.textures.envelopes import envelopes
from undersong.audio.listening.textures.glides import N_BINS, glides
from undersong.audio.listening.textures.partials import TOP_HZ, partials
from undersong.audio.listening.textures.statistics import Fields
from undersong.audio.signals.blocks import BLOCK_S, Signal
from undersong.audio.signals.spectra import SHORT_FPS, Spectra, sounding
from undersong.audio.texture import TEXTURE
from undersong.domain.sound import Descriptor

SAMPLE_BLOCKS = 8
"""How many are measured, evenly spread. `studies.traits.measure` shows what that costs."""

_AT_ONCE = 4  # More blocks overflow the processor's cache, and fewer cost more in calls to NumPy.


class _Kept(NamedTuple):
    log_mel: Signal
    short: Signal
    long: Signal


class TextureMeter:
    """Keeps every whole block, then every second one, then every fourth, as the track goes on."""

    def __init__(self) -> None:
        self._kept: list[_Kept] = []
        self._heard, self._stride = 0, 1
        self._bin_hz = 0.0

    def hear(self, spectra: Spectra) -> None:
        if self._heard % self._stride == 0 and len(spectra.mel) == BLOCK_S * SHORT_FPS:
            self._bin_hz = spectra.rate / 8 / (spectra.long.shape[1] - 1)
            short, long = spectra.short[:, :N_BINS], spectra.long[:, : int(TOP_HZ / self._bin_hz)]
            self._kept.append(_Kept(*map(np.copy, (spectra.log_mel, short, long))))
            if len(self._kept) == 2 * SAMPLE_BLOCKS:
                self._kept, self._stride = self._kept[::2], 2 * self._stride
        self._heard += 1

    def report(self) -> Descriptor:
        """Silent blocks are left out. The texture of less than one block is unknown."""
        levels = np.array([kept.short.mean() for kept in self._kept])
        audible = np.flatnonzero(sounding(levels))
        if not len(audible):
            return TEXTURE.pack()
        parts = np.array_split(audible, min(SAMPLE_BLOCKS, len(audible)))
        sample = [self._kept[part[len(part) // 2]] for part in parts]
        batches = [self._measure(sample[i : i + _AT_ONCE]) for i in range(0, len(sample), _AT_ONCE)]
        rows = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
        return TEXTURE.pack(**{name: values.mean(axis=0) for name, values in rows.items()})

    def _measure(self, blocks: list[_Kept]) -> Fields:
        log_mel, short, long = map(np.stack, zip(*blocks, strict=True))
        return envelopes(log_mel) | partials(long, self._bin_hz) | glides(short)
