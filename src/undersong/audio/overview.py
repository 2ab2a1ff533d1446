"""A track over time, for a picture of it. Descriptors keep no such detail, so this decodes."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from undersong.audio.families import PATTERN
from undersong.audio.reading.container import audio_packets, open_container
from undersong.audio.reading.decode import decode
from undersong.audio.signals.blocks import Signal, blocks
from undersong.audio.signals.spectra import LONG_FPS, Spectrometer, pool
from undersong.domain.sound import Descriptor

_MOST_FRAMES = 1500


@dataclass(frozen=True, slots=True, eq=False)
class Overview:
    peaks: Signal
    """(n_frames,): the largest sample of each frame, which together span the track."""
    chroma: Signal
    """(n_frames, 12) from C, each frame scaled to a largest value of 1."""
    pattern: Signal
    """(24, 60): the Rhythm Pattern, or NaN for a track that has none."""


def overview(path: Path, descriptors: Iterable[Descriptor]) -> Overview:
    rows = [np.zeros((0, 13), np.float32)]
    spectrometer = None
    with open_container(path) as container:
        for block in blocks(decode(container, audio_packets(container))):
            spectrometer = spectrometer or Spectrometer(block.rate)
            chroma, hop = spectrometer.analyse(block).chroma, block.rate // LONG_FPS
            samples = np.abs(block.samples[:, : len(chroma) * hop]).max(axis=0)
            rows.append(np.column_stack([samples.reshape(-1, hop).max(axis=1), chroma]))
    table = np.concatenate(rows)
    table = pool(table, len(table) // _MOST_FRAMES + 1)
    chroma = table[:, 1:] / np.maximum(table[:, 1:].max(axis=1, keepdims=True), 1e-9)
    return Overview(table[:, 0], chroma, PATTERN.unpack(descriptors)["pattern"])
