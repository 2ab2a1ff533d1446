from dataclasses import replace
from datetime import timedelta

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.build import NOON, catalog, cloud, listen
from undersong.domain.guide import Course, EndEarly, Moment
from undersong.domain.history import History
from undersong.domain.mood import journey
from undersong.domain.rules import Preferences, Rule, Rulebook, Subject
from undersong.domain.situation import Reference, Situation
from undersong.domain.words import Words
from undersong.guides import guides_for
from undersong.mix.choice import Mix
from undersong.mix.listing import sequence
from undersong.mix.rules import Rules

FOCUS, JULY = Situation(focus=True), NOON.replace(month=7)


def mix_of(library, *rules, situation=FOCUS, **preferences):
    book = Rulebook(rules, Preferences(**preferences))
    return Mix(guides_for(situation), library, History.of([]), JULY, rulebook=book)


def listed(mix, count=99, at=JULY, seed=0):
    moment = Moment(at=at, course=Course(left=count))
    return [int(choice.track) for choice in sequence(mix, moment, np.random.default_rng(seed))]


def played(mix, count):
    rng, recent = np.random.default_rng(0), ()
    while len(recent) < count and (choice := mix.choose(Moment(at=JULY, recent=recent), rng)):
        recent += (choice.track,)
        mix.observe(listen(choice.track))
    return list(map(int, recent))


def by_artists(artists, **columns):
    """Artist n is called "n", and track n is from the year 2000 + n."""
    count, first = len(artists), [artists.index(artist) for artist in artists]
    named = {"labels": Words.of(f"artist {n}" for n in artists), "labelled": np.arange(count)}
    years = np.float32(2000 + np.arange(count))
    return catalog(cloud(count), artist=np.array(first, int), year=years, **named, **columns)


def test_a_length_is_judged_as_it_is_shown():
    library = catalog(cloud(4), duration_s=np.float32([119.6, 120, 480.6, 481]))
    two_to_eight = Rule(subject=Subject.LENGTH, least=120, most=480, only=True)
    assert sorted(listed(mix_of(library, two_to_eight))) == [1, 2]


situations = st.builds(
    Situation,
    focus=st.booleans(),
    like=st.none() | st.just(Reference("1", "One")),
    activity=st.sampled_from([None, "sleeping", "running"]),
    cadence=st.sampled_from([None, 160]),
    familiar=st.sampled_from([None, 0.0, 0.7]),
    mood=st.sampled_from([None, journey("anxious:calm")]),
    weather=st.sampled_from([None, "now", "rain"]),
)


@given(
    situation=situations,
    artists=st.lists(st.integers(0, 4), max_size=14),
    banned_artists=st.sets(st.integers(0, 4), max_size=2),
    banned_tracks=st.sets(st.integers(0, 13), max_size=3),
    since=st.integers(0, 5),
    spacing=st.integers(0, 9),
)
def test_no_rule_is_broken_nothing_repeats_early_and_a_seed_gives_one_list(
    situation, artists, banned_artists, banned_tracks, since, spacing
):
    rules = [
        *(Rule(subject=Subject.ARTIST, name=str(n)) for n in banned_artists),
        *(Rule(subject=Subject.TRACK, track=str(n)) for n in banned_tracks),
        Rule(subject=Subject.YEAR, only=True, least=2000 + since),
    ]
    free = {n for n, x in enumerate(artists) if x not in banned_artists and n >= since}
    allowed = sorted(free - banned_tracks)

    def fresh():
        return mix_of(by_artists(artists), *rules, situation=situation, spacing=spacing)

    rows = listed(fresh())
    assert sorted(rows) == allowed
    assert listed(fresh()) == rows

    heard = played(fresh(), 20)
    assert set(heard) <= set(allowed)
    assert len(heard) == (20 if allowed else 0)
    rest = min(len(allowed), max(len(allowed) // 2, 2))
    assert all(len(set(heard[n : n + rest])) == rest for n in range(len(heard) - rest))


def test_limits_of_one_subject_add_up_and_a_snooze_ends_by_itself():
    early, late = (Rule(subject=Subject.YEAR, only=True, least=x, most=x + 1) for x in (2000, 2006))
    snooze = Rule(subject=Subject.TRACK, track="0", until=(JULY + timedelta(1)).timestamp())
    mix = mix_of(by_artists(list(range(9))), early, late, snooze)
    assert sorted(listed(mix)) == [1, 6, 7]
    assert sorted(listed(mix, at=JULY + timedelta(2))) == [0, 1, 6, 7]


def test_artists_are_spaced_as_far_as_the_library_allows():
    for count, gap in (8, 4), (3, 2), (1, 0):
        artists = [n % count for n in range(48)]
        order = [
            artists[row] for row in listed(mix_of(by_artists(artists), situation=Situation()), 20)
        ]
        assert len(order) == 20
        assert all(len(set(order[n : n + gap + 1])) == gap + 1 for n in range(20 - gap))


def test_another_version_of_a_song_waits_until_every_song_has_played():
    library = catalog(cloud(12), song=np.arange(12) % 6)
    for order in listed(mix_of(library)), played(mix_of(library, situation=Situation()), 5):
        assert len({row % 6 for row in order[:6]}) == len(order[:6])


def test_christmas_music_waits_for_its_season_unless_it_is_all_there_is():
    library = catalog(cloud(4), festive=[True, True, False, False])
    assert sorted(listed(mix_of(library))) == [2, 3]
    assert len(listed(mix_of(library), at=JULY.replace(month=12))) == 4
    assert len(listed(mix_of(library, seasonal=False))) == 4
    assert len(listed(mix_of(replace(library, festive=np.ones(4, bool))))) == 4


def test_movements_play_whole_and_in_order_past_a_banned_one_until_one_is_skipped():
    library = catalog(cloud(9), next_movement=[-1, 2, 3, 4, -1, -1, -1, -1, -1])
    mix = mix_of(library, Rule(subject=Subject.TRACK, track="3"), works=True)
    order = listed(mix)
    assert order[order.index(1) :][:3] == [1, 2, 4]

    rng = np.random.default_rng(0)
    second = mix.choose(Moment(at=JULY, recent=("1",)), rng)
    assert second.track == "2"
    assert not any(isinstance(request, EndEarly) for request in second.requests)
    assert mix.choose(Moment(at=JULY, recent=("1",), skipped=frozenset("1")), rng).track != "2"


def test_spacing_that_cannot_be_had_in_full_does_not_override_the_guides():
    rules = Rules(catalog(cloud(4), artist=[0] * 4, album=[0, 1, 0, 1]), Rulebook())
    rows, recent = np.array([2, 3]), np.array([0, 1])
    assert rules.spaced(rows, recent, np.float32([0, 0, 1, 1.5])).tolist() == [2]
    assert rules.spaced(rows, recent, np.float32([0, 0, 1, 3])).tolist() == [3]


@given(
    situation=situations,
    count=st.integers(0, 12),
    banned=st.sets(st.integers(0, 11), max_size=4),
    length=st.integers(1, 14),
    works=st.booleans(),
)
def test_a_path_breaks_no_ban_even_at_its_ends(situation, count, banned, length, works):
    rules = [Rule(subject=Subject.TRACK, track=str(n)) for n in banned]
    library = catalog(cloud(count), next_movement=np.append(np.arange(1, count), -1)[:count])
    way, allowed = replace(situation, to=Reference("0", "Zero")), set(range(count)) - banned

    def fresh():
        return mix_of(library, *rules, situation=way, works=works)

    rows = listed(fresh(), length)
    assert len(rows) == len(set(rows))
    assert set(rows) <= allowed
    assert bool(rows) == bool(allowed)
    assert listed(fresh(), length) == rows
    heard = played(fresh(), 12)
    assert set(heard) <= allowed
    assert len(heard) == (12 if allowed else 0)
