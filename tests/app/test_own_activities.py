import pytest

from undersong import Library, Situation
from undersong.app.activity import own
from undersong.domain.errors import UndersongError
from undersong.domain.situation import Reference


@pytest.fixture
def library(scanned_home):
    with Library(scanned_home) as library:
        yield library


def by_arousal(library):
    return [Reference(x.id, x.name) for x in sorted(library.tracks(), key=lambda x: x.arousal)]


def test_an_activity_is_made_from_tracks_played_and_forgotten(library):
    calmest, *_ = tracks = by_arousal(library)
    assert own.add(library, "Hot  Yoga", [calmest, calmest]) == "hot yoga"
    assert own.add(library, "HOT-YOGA", tracks[:2]) == "hot yoga"
    assert own.add(library, "gym", tracks[-1:]) == "exercising"

    known = {activity.name: activity for activity in own.listing(library)}
    assert own.names(library.database, library.profile) == ["hot yoga"]
    assert (known["hot yoga"].examples, known["exercising"].examples) == (2, 1)
    assert [name for name, activity in known.items() if activity.own] == ["hot yoga"]
    assert sum(activity.measured for activity in known.values()) == 9
    picks = library.playlist(Situation(activity="hot yoga"), tracks=4, seed=0).picks
    assert calmest.id in [pick.track.id for pick in picks]

    assert own.forget(library, "hot yoga") == 2
    assert [(x.name, x.examples) for x in own.listing(library) if x.examples] == [("exercising", 1)]
    with pytest.raises(UndersongError, match="No activity is called"):
        own.forget(library, "hot yoga")


def test_an_activity_belongs_to_one_listener_and_needs_a_track(library):
    own.add(library, "cooking", by_arousal(library)[:1])
    assert own.names(library.database, "guest") == []
    with pytest.raises(UndersongError, match="at least one"):
        own.add(library, "ironing", [])
