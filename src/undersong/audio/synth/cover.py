"""Cover art: a low sun over hills that fade into haze."""

from colorsys import hls_to_rgb
from random import Random

import av
import numpy as np

from undersong.audio.synth.instruments import Signal
from undersong.audio.synth.piece import Piece

_SIZE = 400
_HILLS = 5


def paint(piece: Piece) -> bytes:
    """A square PNG. The key sets the hue, a minor key brings dusk, and energy raises the hills."""
    random = Random(f"{piece.title} {piece.seed}")
    x = np.linspace(0, 1, _SIZE, dtype=np.float32)
    y = x[:, None]
    # The circle of fifths, laid from teal through blue to plum.
    hue = 0.42 + 0.5 * (piece.tonic * 7 % 12) / 12
    sky = _colour(hue + 0.03, 0.3 if piece.minor else 0.72, 0.32)
    glow = _colour(random.uniform(0.02, 0.12), 0.74 if piece.minor else 0.86, 0.65)
    land = _colour(hue, 0.13 if piece.minor else 0.24, 0.32)

    image = _blend(sky, glow, y / 0.62)
    distance = np.hypot(x - random.uniform(0.25, 0.75), y - random.uniform(0.26, 0.44))
    beyond = distance - random.uniform(0.07, 0.15)
    sun = _colour(0.11, 0.93, 0.85)
    image = _blend(image, sun, 0.3 * np.exp(-9 * beyond) - np.minimum(beyond, 0) * _SIZE)
    for hill in range(_HILLS):
        ridge = np.full_like(x, 0.52 + 0.09 * hill)
        for ripple in (1, 2):
            phase = ripple * random.uniform(3, 5 + 4 * piece.energy) * x + random.uniform(0, 7)
            ridge += (0.025 + 0.025 * piece.energy) / ripple**1.5 * np.sin(phase)
        shade = _blend(_blend(glow, sky, np.float32(0.5)), land, np.float32((hill + 1) / _HILLS))
        image = _blend(image, shade, (y - ridge) * _SIZE)

    encoder = av.CodecContext.create("png", "w")
    encoder.width, encoder.height, encoder.pix_fmt = _SIZE, _SIZE, "rgb24"
    pixels = np.ascontiguousarray((255 * image).transpose(1, 2, 0), np.uint8)
    return bytes(encoder.encode(av.VideoFrame.from_ndarray(pixels, "rgb24"))[0])


def _colour(hue: float, lightness: float, saturation: float) -> Signal:
    """(3, 1, 1) red, green and blue, from 0 to 1."""
    return np.array(hls_to_rgb(hue % 1, lightness, saturation), np.float32).reshape(3, 1, 1)


def _blend(under: Signal, over: Signal, opacity: Signal | np.float32) -> Signal:
    blended: Signal = under + (over - under) * np.clip(opacity, 0, 1)
    return blended
