import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import MELODY


def tune(semitones, rate):
    """Notes of 0.8 s above A3, each with a second harmonic that is louder than its first."""
    hz = np.repeat(220 * 2 ** (np.array(semitones) / 12), round(0.8 * rate))
    phase = 2 * np.pi * np.cumsum(hz)[None] / rate
    return 0.1 * np.sin(phase) + 0.15 * np.sin(2 * phase) + 0.1 * np.sin(3 * phase)


@pytest.mark.parametrize(("transposed", "rate"), [(0, 44_100), (5, 48_000)])
def test_each_step_of_a_tune_fills_one_cell_in_any_key(as_wav, transposed, rate):
    path = as_wav(tune(np.tile([0, 0, 4, 7], 4) + transposed, rate), rate)
    bihistogram = MELODY.unpack(describe(path).descriptors)["bihistogram"]
    assert np.argwhere(bihistogram > 0.4).tolist() == [[0, 20], [20, 35], [35, 0]]
    assert bihistogram.max() == 1
    assert not bihistogram.diagonal().any()


def test_silence_has_no_melody(as_wav):
    descriptors = describe(as_wav(np.zeros((1, 3 * 44_100)))).descriptors
    assert np.isnan(MELODY.unpack(descriptors)["bihistogram"]).all()
