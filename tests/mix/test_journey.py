"""What activities, journeys and a length add to the state machine."""

from tests.mix.player import Player
from undersong.domain.guide import AskFeeling, Conclude, Course, ShowPath, Tell
from undersong.domain.listen import Outcome
from undersong.domain.mood import Feeling, Journey
from undersong.domain.situation import Situation
from undersong.mix import events as e

TENSE, CALM = Feeling(-0.5, 0.5), Feeling(0.5, -0.5)
JOURNEY = Situation(mood=Journey(start=TENSE, target=CALM, began=1.0))
RUNNING = Situation(activity="running")


def answer(player, *said):
    return player.send(e.Felt(player.state.feeling_asked.entry, *said))


def test_an_answer_is_about_the_track_that_ended_and_replans_what_is_coming():
    player = Player(AskFeeling(), situation=JOURNEY).finish()
    assert player.planned == ["2", "3"]
    entry = player.state.feeling_asked.entry
    answer(player, CALM, 7).send(e.Felt(entry, TENSE))

    assert player.journal == [("1", Outcome.FINISHED), ("1", Outcome.FELT)]
    assert (player.listens[-1].felt, player.listens[-1].closeness) == (CALM, 7)
    assert player.planned == ["2", "4"]


def test_without_answers_the_journey_goes_on_and_asks_only_of_the_last_track():
    player = Player(AskFeeling(), situation=JOURNEY).finish().finish()
    assert player.state.feeling_asked.about.track == "2"
    answer(player)
    assert player.state.feeling_asked is None
    assert [outcome for _, outcome in player.journal] == [Outcome.FINISHED] * 2


def test_in_training_nothing_is_chosen_until_the_listener_has_answered_or_declined():
    player = Player(AskFeeling(wait=True), situation=JOURNEY)
    assert player.planned == ["1"]
    assert player.finish().planned == []
    assert answer(player, CALM).planned == ["2"]
    assert answer(player.finish()).planned == ["3"]


def test_after_the_last_track_the_answer_is_still_drawn_and_only_play_brings_more():
    path = ShowPath((TENSE, CALM), (TENSE,))
    player = Player(AskFeeling(wait=True), Conclude("Done."), path, situation=JOURNEY)
    answer(player.finish(), CALM)
    assert (player.planned, player.state.ending) == ([], "Done.")
    assert player.state.path.felt == (TENSE, CALM)
    assert player.send(e.Resumed()).planned == ["2"]


def test_not_this_one_counts_whether_the_track_has_begun_or_is_still_to_come():
    player = Player(AskFeeling(), situation=JOURNEY).hear(20)
    player.send(e.Discarded(player.state.coming[0].id))
    assert player.planned == ["1", "3"]
    player.press(e.Discarded)

    assert player.journal == [("2", Outcome.DISCARDED), ("1", Outcome.DISCARDED)]
    assert [listen.heard_s for listen in player.listens] == [0, 20]
    assert player.state.feeling_asked is None
    assert player.state.done == 0


def test_good_for_this_counts_once_and_not_for_this_moves_on_without_a_skip():
    player = Player(situation=RUNNING).hear(20).press(e.Judged, True).press(e.Judged, True)
    assert player.state.now.suits
    player.press(e.Judged, False)
    assert [(x.outcome, x.suits) for x in player.listens] == [
        (Outcome.JUDGED, True),
        (Outcome.INTERRUPTED, None),
        (Outcome.JUDGED, False),
    ]
    assert player.state.now.track_id != "1"


def test_a_press_that_belongs_to_another_kind_of_situation_does_nothing():
    player = Player().hear(20).press(e.Judged, False).press(e.Discarded)
    assert (player.journal, player.planned) == ([], ["1", "2"])


def test_the_timer_counts_music_heard_pauses_at_its_end_and_starts_again_with_play():
    player = Player(situation=Situation(activity="sleeping", minutes=1)).finish().hear(9)
    assert (player.state.left_s, player.state.paused) == (1, False)
    player.hear(10)
    assert (player.state.left_s, player.state.paused) == (0, True)
    assert player.state.ending
    player.send(e.Resumed())
    assert (player.state.left_s, player.state.paused, player.state.ending) == (60, False, None)


def test_a_moment_tells_where_its_track_will_begin():
    player = Player(situation=Situation(activity="running", minutes=10)).finish().hear(21)
    state = player.state
    # Tracks sound from 1 s to 50 s. Of the one that plays, 29 s remain, and another is coming.
    assert state.moment(player.at).course == Course(done=3, done_s=149, left_s=451)
    assert state.moment(player.at).unheard == ("2", "3")
    assert state.moment(player.at, of_now=True).course == Course(done=1, done_s=51, left_s=549)


def test_another_situation_starts_its_course_afresh():
    player = Player(AskFeeling(), Tell("Little suits."), situation=JOURNEY).finish()
    assert player.state.notices == ("Little suits.",)
    player.requests = ()
    state = player.send(e.Redirected(RUNNING)).state
    assert (state.done, state.done_s, state.feeling_asked, state.notices) == (0, 0, None, ())
