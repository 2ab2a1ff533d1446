from collections.abc import Callable
from itertools import count
from pathlib import Path

import av
import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.synth import Piece, Rendering, render
from undersong.audio.traits import derive
from undersong.domain.sound import Traits


@pytest.fixture(scope="session")
def song() -> Rendering:
    """About 70 s at 122 bpm: intro, verse, chorus, verse, chorus, outro."""
    return render(Piece(bpm=122, energy=0.7, form="IVCVCO"))


@pytest.fixture(scope="session")
def excerpt(song: Rendering) -> np.ndarray:
    """Five seconds of the song's first chorus."""
    start = round(song.choruses[0][0] * song.rate)
    return song.samples[:, start : start + 5 * song.rate]


@pytest.fixture
def as_wav(tmp_path: Path) -> Callable[..., Path]:
    """Writes (channels, n) samples as floats, which keeps even NaN as it is."""
    numbers = count()

    def write(samples: np.ndarray, rate: int = 44_100) -> Path:
        path = tmp_path / f"{next(numbers)}.wav"
        layout = {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}[len(samples)]
        interleaved = np.ascontiguousarray(samples.T, np.float32).reshape(1, -1)
        frame = av.AudioFrame.from_ndarray(interleaved, "flt", layout)
        frame.rate = rate
        with av.open(path, "w") as container:
            stream = container.add_stream("pcm_f32le", rate, layout=layout)
            container.mux(stream.encode(frame))
        return path

    return write


@pytest.fixture
def hear(as_wav: Callable[..., Path]) -> Callable[..., Traits]:
    """The traits of (channels, n) samples, by way of a file."""
    return lambda samples, rate=44_100: derive(describe(as_wav(samples, rate)).descriptors)
