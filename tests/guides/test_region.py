import json

import numpy as np
import pytest

from tests.build import NOON, catalog, cloud, line, listen
from undersong.domain.errors import UndersongError
from undersong.domain.guide import Moment, Tell
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.region import Plane, Region
from undersong.domain.situation import Situation
from undersong.guides.region import RegionGuide
from undersong.mix.choice import Mix


def played(region, library, count, listens=()):
    mix = Mix([RegionGuide(region)], library, History.of(listens), NOON)
    rng, recent = np.random.default_rng(0), ()
    for _ in range(count):
        recent += (mix.choose(Moment(at=NOON, recent=recent), rng).track,)
    return set(map(int, recent))


@pytest.mark.parametrize("plane", Plane)
@pytest.mark.parametrize("radius", [0.2, 0.6])
def test_the_music_stays_in_the_region_whatever_the_favourites(plane, radius):
    sound, mood = cloud(400) / 3, np.float32(cloud(400, seed=1) / 3)
    library = catalog(sound, valence=mood[:, 0], arousal=mood[:, 1])
    x, y, _ = (sound if plane is Plane.SOUND else mood).T
    inside = set(np.flatnonzero(np.hypot(x - 0.1, y + 0.1) <= radius).tolist())
    loved = [listen(row, Outcome.KEPT, days_ago=9) for row in {*range(400)} - inside] * 3
    heard = played(Region(plane, 0.1, -0.1, radius), library, 60, loved)
    assert len(heard) > 30
    assert heard <= inside


def test_an_empty_region_plays_the_nearest_and_says_so():
    library, region = catalog(line(200)), Region(Plane.SOUND, 0, 1, 0.1)
    assert played(region, library, 10) <= set(range(70, 130))
    guide = RegionGuide(region)
    guide.fit(History.of([]), library)
    assert [type(x) for x in guide.requests("100", library, Moment(at=NOON))] == [Tell]
    assert guide.explain("100", library, Moment(at=NOON)).startswith("From outside")


def test_a_region_has_a_title_and_survives_json():
    situation = Situation(region=Region(Plane.MOOD, 0, 0, 0.2))
    assert situation.title == "Around neutral"
    assert Situation.from_json(json.loads(json.dumps(situation.as_json()))) == situation


@pytest.mark.parametrize("disc", [(2, 0, 0.1), (0, float("nan"), 0.1), (0, 0, -1)])
def test_a_region_off_the_plane_is_refused(disc):
    with pytest.raises(UndersongError):
        Situation(region=Region(Plane.SOUND, *disc)).check()
