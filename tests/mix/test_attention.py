from datetime import timedelta

from tests.mix.player import Player
from undersong.domain.guide import AskRating, OfferBreak, PlayWhole
from undersong.domain.listen import Concentration, Outcome
from undersong.domain.situation import Situation, System
from undersong.mix import events as e

HIGH, LOW = Concentration.HIGH, Concentration.LOW


def after_tracks(player, count):
    for _ in range(count):
        player.finish()
    return player


def test_sensed_concentration_is_journalled_with_a_press_and_replans():
    player = Player().hear(5).send(e.Sensed(HIGH))
    assert player.planned == ["1", "3"]
    assert player.press(e.Skipped).listens[0].concentration is HIGH


def test_the_listeners_word_corrects_sensing_and_outranks_it_for_ten_minutes():
    player = Player().send(e.Sensed(HIGH)).send(e.ConcentrationSet(LOW))
    assert e.Correct(LOW) in player.effects
    assert after_tracks(player, 11).send(e.Sensed(HIGH)).state.concentration is LOW
    # With nothing sensed, it goes on standing.
    assert player.finish().send(e.Sensed(None)).state.concentration is LOW
    assert player.send(e.Sensed(HIGH)).state.concentration is HIGH


def test_music_in_an_empty_room_is_marked_and_prompts_no_question():
    player = Player(AskRating()).hear(10).send(e.Sensed(None, away=True)).finish()
    assert (player.listens[0].unattended, player.state.question) == (True, None)
    assert not player.hear(30).press(e.Skipped).listens[1].unattended


def test_a_doubt_is_asked_until_it_is_answered_or_the_next_track_ends():
    player = Player()
    first = player.state.now.id
    assert player.send(e.Doubted(first)).state.question is None
    assert player.finish().send(e.Doubted(first)).state.question.about.track == "1"
    player.send(e.Answered(first, concentration=4)).send(e.Answered(first, concentration=1))
    assert [x for x in player.effects if isinstance(x, e.Teach)] == [e.Teach(first, 4)]

    second = player.state.now.id
    assert player.finish().send(e.Doubted(second)).finish().state.question is None


def test_calibration_asks_both_scales_and_journals_the_rating():
    player = Player(AskRating()).hear(9)
    entry = player.state.now.id
    assert player.press(e.Skipped).state.question.preference
    skipped, rated = player.send(e.Answered(entry, concentration=2, preference=1)).listens
    assert (rated.outcome, rated.rating, rated.entry) == (Outcome.RATED, 1, skipped.entry)
    assert e.Teach(entry, 2) in player.effects


def test_the_guides_advice_to_play_whole_holds_unless_the_listener_pins_a_mode():
    player = Player(PlayWhole())
    assert player.end_s == 199
    assert player.send(e.WholeSet(False)).end_s == 50
    assert player.send(e.WholeSet(None)).end_s == 199
    player.requests = ()
    assert player.finish().end_s == 50


def test_work_is_counted_in_music_heard_whatever_the_clock_does():
    player = Player().send(e.Sensed(LOW)).finish()
    player.at -= timedelta(hours=1)
    work = player.finish().state.work
    assert (work.worked_s, work.low_s) == (100, 100)
    assert player.send(e.Sensed(HIGH)).finish().state.work.low_s == 0
    player.at += timedelta(hours=8)  # The computer slept, which is a break.
    assert player.hear(2).state.work.worked_s == 2


def test_an_offer_of_a_break_can_be_declined_and_yields_to_concentration():
    player = Player(OfferBreak("Time to rest."))
    assert (player.state.offer, player.state.work.offered_at_s) == ("Time to rest.", 0)
    assert player.send(e.BreakSet(False)).state.offer is None
    assert player.finish().send(e.Sensed(HIGH)).state.offer is None


def test_a_break_is_no_work_and_ends_by_itself():
    player = Player().finish().send(e.Sensed(HIGH)).send(e.BreakSet(True)).hear(20).press(e.Kept)
    assert (player.state.work.worked_s, player.state.work.break_s) == (0, 20)
    assert player.listens[-1].concentration is None
    assert after_tracks(player, 18).state.work.break_s is None


def test_the_timer_is_remembered_and_reaches_the_guides():
    player = Player().send(e.TimerSet(25))
    assert e.Remember("timer_minutes", 25) in player.effects
    assert player.state.moment(player.at).work.timer_s == 1500


def test_favourites_are_no_work_whatever_was_said_before():
    player = Player().send(e.ConcentrationSet(HIGH)).finish()
    player.send(e.Redirected(Situation(focus=True, system=System.FMR_3))).finish()
    assert player.hear(5).press(e.Skipped).listens[-1].concentration is None
    assert e.Correct(LOW) not in player.send(e.ConcentrationSet(LOW)).effects
    assert player.send(e.Redirected(Situation(focus=True))).state.work.worked_s == 0
