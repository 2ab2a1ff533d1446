import numpy as np

from tests.build import NOON, catalog, cloud, line
from undersong.domain.guide import Moment
from undersong.domain.situation import Reference
from undersong.guides.sound import SoundGuide


def test_nearer_tracks_score_higher_and_the_reference_lowest():
    points = cloud(3000)
    score = SoundGuide(Reference("0", "Zero")).score(catalog(points), Moment(at=NOON))
    nearest_first = np.linalg.norm(points - points[0], axis=1).argsort()
    assert (-score).argsort()[:100].tolist() == nearest_first[1:101].tolist()
    assert score.argmin() == 0


def test_a_reference_that_is_in_no_mix_still_guides():
    library = catalog(line(30), playable=np.arange(30) > 0)
    guide, moment = SoundGuide(Reference("0", "Zero")), Moment(at=NOON)
    assert guide.score(library, moment).argmax() == 1
    assert guide.explain("1", library, moment) == "Among the closest in sound to “Zero”."
    assert guide.explain("29", library, moment).startswith("Not much like “Zero”")
