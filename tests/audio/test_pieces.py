import gc
from io import BytesIO
from itertools import count, takewhile

import av
import numpy as np
import pytest

from undersong.audio.pieces import piece
from undersong.audio.synth import write
from undersong.audio.transcode import transcode


def copy_of(samples, rate, folder):
    write(folder / "track.wav", samples, rate)
    transcode(folder / "track.wav", folder / "copy.flac")
    return folder / "copy.flac"


def noise(channels, length):
    return np.random.default_rng(0).uniform(-0.5, 0.5, (channels, length))


def decoded(data):
    with av.open(BytesIO(data)) as file:
        return np.hstack([frame.to_ndarray() for frame in file.decode(audio=0)])


@pytest.mark.parametrize("level", [0, 1], ids=["silence", "noise"])
@pytest.mark.parametrize("beyond", [0, 1, 5000])
@pytest.mark.parametrize(("channels", "rate"), [(2, 44_100), (1, 48_000)])
def test_the_pieces_are_the_track_to_the_sample(tmp_path, channels, rate, beyond, level):
    path = copy_of(level * noise(channels, 4 * rate + beyond), rate, tmp_path)
    pieces = [*map(decoded, takewhile(bool, (piece(path, s, s + 2) for s in count(0, 2))))]

    assert [x.size for x in pieces[:2]] == [2 * rate * channels] * 2
    assert np.array_equal(np.hstack(pieces), decoded(path.read_bytes()))


def test_a_piece_leaves_nothing_for_the_collector_of_cycles(tmp_path):
    path = copy_of(noise(2, 44_100), 44_100, tmp_path)
    gc.collect()
    assert piece(path, 0, 1)
    assert not [x for x in gc.get_objects() if type(x) is av.filter.Graph]
