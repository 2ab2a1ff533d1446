import numpy as np

from tests.build import catalog
from undersong.taste.kin import ALONE, groups, groups_of_kin, kin


def test_an_album_without_genre_tags_is_one_kin():
    library = catalog(np.zeros((4, 3)), artist=[0, 0, 0, 0], album=[0, 0, 0, 3])
    assert kin(library).tolist() == [0, 0, 0, 1]
    assert groups_of_kin(library).T.tolist() == [[ALONE, 0, 0], [ALONE, 0, ALONE]]


def test_each_track_keeps_its_own_groups_however_they_cross():
    rng = np.random.default_rng(0)
    drawn = {name: rng.integers(60, size=200) for name in ("genre", "artist", "album")}
    library = catalog(np.zeros((200, 3)), **drawn)
    for group, found in zip(groups(library), groups_of_kin(library), strict=True):
        shared = (group[:, None] == group).sum(axis=1) > 1
        assert found[kin(library)].tolist() == np.where(shared, group, ALONE).tolist()
