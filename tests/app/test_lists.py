import pytest

from benchmarks.generate import generate
from tests.build import NOON
from undersong import Library, Situation, UndersongError
from undersong.app import last_list, shelf
from undersong.domain.listen import Outcome
from undersong.domain.mood import journey


@pytest.fixture
def library(home):
    generate(home, 400, 0)
    with Library(home) as library:
        yield library


def ids(library, situation, **options):
    return [track.id for track in library.playlist(situation, **options).tracks]


@pytest.mark.parametrize("wanted", [Situation(focus=True), Situation(activity="gym")])
def test_a_list_repeats_at_most_a_fifth_of_the_last_three(library, wanted):
    lists = [set(ids(library, wanted, tracks=15)) for _ in range(6)]
    for place in range(1, 6):
        assert len(lists[place] & set().union(*lists[max(place - 3, 0) : place])) <= 3


def test_a_seed_gives_the_same_list_whatever_was_listed_in_between(library):
    wanted = Situation(activity="dinner", mood=journey("sad:happy"), weather="rain", familiar=0.5)
    first = ids(library, wanted, seed=3)
    assert ids(library, wanted) != first
    assert ids(library, wanted, seed=3) == first


def test_minutes_are_met_within_a_minute_and_too_many_give_a_short_list(library):
    listed = library.playlist(Situation(activity="sleep"), minutes=47)
    assert listed.length_s == pytest.approx(47 * 60, abs=60)
    assert (listed.situation.activity, listed.short) == ("sleeping", False)
    assert library.playlist(Situation(activity="sleep"), minutes=9000).short


def test_the_last_list_is_rated_for_its_activity_and_the_latest_word_holds(library):
    database = library.database
    assert last_list.last(database, "default") is None
    library.playlist(Situation(activity="dinner"), tracks=4)
    earlier = last_list.last(database, "default").items[0].entry
    tracks = ids(library, Situation(activity="running"), tracks=3)
    entries = [item.entry for item in last_list.last(database, "default").items]
    for place, suits in (0, True), (2, True), (2, False), (2, False):
        last_list.rate(database, "default", entries[place], suits, NOON)

    rated = last_list.last(database, "default")
    assert rated.title == "Running"
    assert [(x.track.id, x.suits) for x in rated.items] == [
        *zip(tracks, (True, None, False), strict=True)
    ]
    history = shelf.load_history(database, "default")
    assert list(history[history.outcome == Outcome.JUDGED.value].activity) == ["running"] * 3
    with pytest.raises(UndersongError, match="not in the last list"):
        last_list.rate(database, "default", earlier, True, NOON)


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        (Situation(activity="runing"), "running"),
        (Situation(weather="frogs"), "rain"),
        (Situation(cadence=5), "40 to 240"),
        (Situation(familiar=float("nan")), "0 to 1"),
        (Situation(minutes=0), "minutes"),
    ],
)
def test_a_slip_is_refused_with_the_cure(library, wanted, cause):
    with pytest.raises(UndersongError, match=cause):
        library.playlist(wanted)
