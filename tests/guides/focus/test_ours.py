from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pytest

from tests.build import NOON, catalog, cloud, line, listen
from undersong.domain.guide import Moment, Work
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Outcome
from undersong.domain.situation import Situation, System
from undersong.guides.focus import focus_guide
from undersong.guides.focus.aversions import aversion
from undersong.mix.choice import Mix
from undersong.mix.listing import sequence
from undersong.taste.liking import Liking

HIGH, LOW = Concentration.HIGH, Concentration.LOW
SKIPPED, KEPT = Outcome.SKIPPED, Outcome.KEPT


def at_work(track, outcome=Outcome.FINISHED, **facts):
    return listen(track, outcome, situation=Situation(focus=True), abridged=True, **facts)


def fitted(library, listens, system=System.DEFAULT):
    guide = focus_guide(system)
    guide.fit(History.of(listens), library)
    return guide


def scores(library, listens=(), system=System.DEFAULT, **moment):
    return fitted(library, listens, system).score(library, Moment(at=NOON, **moment))


def listed(library, listens, count, **moment):
    mix = Mix([focus_guide(System.DEFAULT)], library, History.of(listens), NOON)
    choices = sequence(mix, Moment(at=NOON, **moment), np.random.default_rng(0))
    return np.array([int(choice.track) for choice in islice(choices, count)])


def test_the_sound_between_the_hated_and_the_loved_is_best():
    listens = [at_work(n, SKIPPED) for n in (0, 2, 4)] + [at_work(n, KEPT) for n in (16, 18, 20)]
    assert 8 <= scores(catalog(line(21)), listens).argmax() <= 13


@pytest.mark.parametrize(
    ("skipped", "let_play", "shunned"),
    [
        ([0, 2], range(10, 50), True),
        ([0, 1], range(10, 50), False),
        ([0, 2], [4, 5, *range(10, 50)], False),
        ([0, 2, *range(10, 30)], range(30, 50), False),
    ],
    ids=["two artists", "one artist", "others let play", "by one who skips much"],
)
def test_two_skips_hold_a_genre_back_where_they_are_no_chance(skipped, let_play, shunned):
    rows = np.arange(60)
    library = catalog(np.zeros((60, 3)), genre=rows * (rows >= 10), artist=rows * (rows > 1))
    listens = [at_work(n, SKIPPED) for n in skipped] + [at_work(n) for n in let_play]
    lost = np.max(aversion(library, Liking(library, History.of(listens))))
    assert lost > 1.5 if shunned else lost < 0.2
    of_genre, other = scores(library, listens)[[9, 59]]
    assert other - of_genre > 1.5 or not shunned


def test_ratings_rank_tracks_in_the_papers_order():
    rated = [at_work(n, Outcome.RATED, rating=n + 1) for n in range(5)]
    hated, disliked, neutral, liked, loved = scores(catalog(np.zeros((5, 3))), rated)
    assert neutral > liked > disliked > max(loved, hated)


def test_the_embeddings_size_and_scale_do_not_matter():
    library, listens = catalog(cloud(40)), [at_work(0, SKIPPED), at_work(1), at_work(2)]
    wider = replace(library, embedding=np.tile(100 * library.embedding, 20))
    expected = scores(library, listens, recent=("1", "2"))
    assert scores(wider, listens, recent=("1", "2")) == pytest.approx(expected, abs=0.01)


def test_a_risky_track_waits_for_low_concentration():
    library = catalog(np.repeat([[0, 0, 0], [5, 0, 0]], 10, axis=0))
    listens = [at_work(n) for n in range(8)]
    busy, idle = (scores(library, listens, concentration=x) for x in (HIGH, LOW))
    assert busy[9] - busy[19] > idle[9] - idle[19] > 0


def test_the_next_sound_is_similar_unless_concentration_is_low():
    busy, idle = (
        listed(catalog(line(50)), [], 1, recent=("0", "1"), concentration=x) for x in (HIGH, LOW)
    )
    assert busy < 12
    assert idle > 37


@pytest.mark.parametrize(("hazard", "degree"), [("speechiness", 0.5), ("surge_lu", 18)])
def test_speech_and_surges_are_avoided_until_the_listener_shows_no_objection(hazard, degree):
    library = catalog(np.zeros((40, 3)), **{hazard: np.repeat([degree, np.nan], 20)})

    def handicap(outcome, heard):
        score = scores(library, [at_work(n, outcome) for n in range(heard)])
        return score[39] - score[19]

    assert handicap(SKIPPED, 0) > 2
    assert handicap(SKIPPED, 15) > 2
    assert handicap(Outcome.FINISHED, 15) < 0.75


def test_an_artist_is_not_bunched_even_if_safe_and_alike_in_sound():
    artist = np.repeat(np.arange(0, 200, 20), 20)
    library = catalog(cloud(200)[artist] + 0.05 * cloud(200, 1), artist=artist)
    artists = artist[listed(library, [at_work(n) for n in range(8)], 30)]
    assert all(a != b for a, b in pairwise(artists))


def test_a_long_run_of_similar_tracks_moves_through_the_sound():
    points = cloud(1000)
    played = points[listed(catalog(points), [], 60, concentration=HIGH)]
    assert np.linalg.norm(np.diff(played, axis=0), axis=1).mean() < 1  # Shuffled, it is 2.3.
    assert played.var(axis=0).sum() > 1  # Of the library's 3.


def test_a_large_library_mixes_tracks_known_to_be_safe_with_new_ones():
    listens = [at_work(n, days_ago=20) for n in range(1500)]
    assert 0.2 < (listed(catalog(cloud(5000)), listens, 40) < 1500).mean() < 0.5


@pytest.mark.parametrize("system", [System.DEFAULT, System.FMR_2])
def test_a_break_brings_favourites_in_gradually(system):
    listens = [at_work(0), at_work(1, KEPT, concentration=HIGH), at_work(2, SKIPPED)] * 3
    leads = [
        np.diff(scores(catalog(line(3)), listens, system, work=Work(break_s=break_s)))[0]
        for break_s in (None, 0, 200, 400)
    ]
    assert (np.diff(leads) > 0).all()
    assert leads[0] < 0 < leads[-1]


@pytest.mark.parametrize(
    ("listens", "reason"),
    [
        ([], "Chosen to learn what you work well to."),
        ([at_work(0)], "It has sat well with you before."),
        ([at_work(0, SKIPPED)], "Another chance for a track that you turned down."),
        ([at_work(0, Outcome.RATED, rating=5)], "One of your favourites."),
        ([at_work(1)], "Unlikely to pull at your attention."),
        ([at_work(1, KEPT)], "Much like music that you enjoy."),
        ([at_work(1, SKIPPED)], "Perhaps not to your taste, but worth a try."),
    ],
)
def test_the_reason_says_what_is_known(listens, reason):
    library = catalog(line(20))
    assert fitted(library, listens).explain("0", library, Moment(at=NOON)) == reason


@pytest.mark.parametrize("system", [System.DEFAULT, System.FMR_3])
@pytest.mark.parametrize(
    "praise", [at_work(0, KEPT, concentration=HIGH), at_work(0, Outcome.RATED, rating=5)]
)
def test_a_favourite_stays_one_however_often_it_plays_whole(system, praise):
    library = catalog(line(5))
    guide = fitted(library, [praise, *[listen(0)] * 30], system)
    assert guide.explain("0", library, Moment(at=NOON)) == "One of your favourites."
