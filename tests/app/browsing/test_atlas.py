import numpy as np

from tests.listed import index_of, listed
from undersong.app.browsing import atlas
from undersong.domain.region import Plane, Region

INDEX = index_of(
    listed("a/1", "near", sound=(0.5, 0.25), valence=-1.0, arousal=1.0, genre="Jazz", audio="1"),
    listed("b/1", "its copy", sound=(0.5, 0.25), audio="1"),
    listed("c/1", "further", sound=(0.25, 0.25), genre="jazz; bop"),
    listed("d/1", "no mood", sound=(-0.5, 0), valence=None, genre="Jazz"),
    listed("e/1", "set aside", sound=(0.5, 0.25), mixed=False, genre="Speech"),
)


def names(region):
    return [x.track.name for x in atlas.within(INDEX, region, slice(9)).items]


def test_each_recording_that_a_mix_may_play_has_eight_bytes():
    assert np.frombuffer(INDEX.points.tobytes(), "<i2").reshape(-1, 4).tolist() == [
        [16384, 8192, -32767, 32767],
        [8192, 8192, 0, 0],
        [-16384, 0, -32768, 0],
    ]


def test_a_region_lists_its_tracks_from_the_centre_out():
    assert names(Region(Plane.SOUND, 0.3, 0.25, 0.3)) == ["further", "near"]
    assert names(Region(Plane.MOOD, -1, 1, 3)) == ["near", "further"]


def test_a_genre_is_named_where_its_middling_track_lies():
    assert atlas.landmarks(INDEX) == [atlas.Landmark("Jazz", (0.25, 0.25), (-0.5, 0.5))]


def test_an_empty_library_has_an_empty_map():
    assert (index_of().points.tobytes(), atlas.landmarks(index_of())) == (b"", [])
