from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.build import NOON
from tests.mix.player import TRACK, Player
from undersong.domain.listen import Chooser, Concentration, Outcome
from undersong.domain.situation import Reference, Situation
from undersong.mix import events as e
from undersong.mix.entry import Entry


def test_a_track_left_alone_ends_at_its_cut_and_the_preloaded_one_follows():
    player = Player().hear(3)
    assert (player.planned, player.end_s) == (["1", "2"], 50)
    (listen,) = player.finish().listens
    assert (listen.outcome, listen.heard_s, listen.abridged) == (Outcome.FINISHED, 50, True)
    assert (listen.artist, listen.title, listen.situation.focus) == ("B", "A", True)
    assert (player.planned, player.state.position_s) == (["2", "3"], 1)


def test_keep_is_journalled_at_once_and_only_once_and_plays_to_the_end():
    player = Player().hear(20).press(e.Kept).press(e.Kept)
    assert (player.journal, player.end_s) == ([("1", Outcome.KEPT)], 199)
    pressed, ended = player.finish().listens
    assert (pressed.kept, ended.kept, ended.abridged) == (False, True, False)


def test_a_skip_is_learnt_from_before_the_next_track_is_chosen():
    player = Player().send(e.ConcentrationSet(Concentration.HIGH)).hear(12).press(e.Skipped)
    (listen,) = player.listens
    assert (listen.heard_s, listen.left_s, listen.concentration) == (12, 38, Concentration.HIGH)
    assert player.planned == ["4", "5"]
    assert player.state.moment(NOON).skipped == {"1"}


def test_nothing_is_journalled_until_sound_starts():
    player = Player().press(e.Skipped).press(e.WentBack).press(e.Kept)
    assert player.listens == []
    assert player.hear(1.5).hear(2).journal == [("1", Outcome.KEPT)]
    assert Player().send(e.Closed()).listens == []


def test_a_late_or_doubled_press_does_not_hit_the_next_track():
    player = Player().hear(5)
    first = player.state.now.id
    after = player.send(e.Skipped(first)).state
    for late in (e.Skipped(first), e.Kept(first), e.Ended("tab", first, 50)):
        assert player.send(late).state == after
    assert len(player.listens) == 1


def test_previous_restarts_a_track_and_then_goes_back_to_the_last_one_whole():
    player = Player().finish().hear(30).press(e.WentBack)
    assert (player.planned, player.state.position_s, player.state.seeks) == (["2", "3"], 1, 1)
    player.press(e.WentBack)
    assert (player.planned, player.end_s) == (["1", "2"], 199)
    assert player.journal[-1] == ("2", Outcome.INTERRUPTED)
    assert player.state.now.chosen_by is Chooser.LISTENER
    assert player.hear(2).press(e.Skipped).planned[0] == "2"


def test_the_whole_switch_moves_the_end_and_is_remembered():
    player = Player().hear(10).send(e.WholeSet(True))
    assert player.end_s == 199
    assert e.Remember("pinned_whole", True) in player.effects
    assert player.send(e.WholeSet(False)).end_s == 50


def test_a_track_already_past_its_cut_plays_on():
    assert Player().send(e.WholeSet(True)).hear(90).send(e.WholeSet(False)).end_s == 199
    assert Player().press(e.Sought, 120).end_s == 199
    assert Player().hear(1).hear(1e308).state.position_s == 199
    assert Player().press(e.Sought, 1e9).state.position_s == 199


def test_a_report_from_before_a_seek_does_not_undo_it():
    player = Player().hear(5).press(e.Sought, 40)
    assert player.send(e.Progressed("tab", player.state.now.id, 6, 6, 0)).state.position_s == 40


def test_there_is_one_output_and_only_its_reports_count():
    player = Player().send(e.OutputClaimed("other", only_if_free=True)).send(e.OutputLeft("other"))
    assert player.state.output == "tab"
    assert player.send(e.OutputClaimed("other")).finish().planned == ["1", "2"]
    assert player.send(e.OutputLeft("other")).state.output is None


def test_a_track_that_cannot_play_is_passed_over_and_is_no_skip():
    player = Player()
    player.send(e.Failed("tab", player.state.now.id))
    assert (player.planned, player.listens) == (["2", "3"], [])
    assert e.PassOver("1") in player.effects


def test_a_new_situation_starts_at_once_and_the_old_listen_keeps_the_old_one():
    like = Situation(like=Reference("9", "Nine"))
    player = Player().hear(8).send(e.Redirected(like))
    assert (player.planned, player.state.situation) == (["3", "4"], like)
    assert player.listens[0].situation == Situation(focus=True)


@pytest.mark.parametrize(
    ("loudness_lufs", "peak", "gain_db"),
    [(-8, 1.0, -10), (-24, 0.25, 6), (-30, 0.5, 6.02), (-60, 0.001, 12), (None, 0, 0)],
)
def test_levels_are_matched_without_clipping(loudness_lufs, peak, gain_db):
    entry = Entry(track_id="1", track=replace(TRACK, loudness_lufs=loudness_lufs, peak=peak))
    assert entry.gain_db == pytest.approx(gain_db, abs=0.01)


def test_mono_is_turned_down_for_coming_from_both_loudspeakers():
    mono = replace(TRACK, loudness_lufs=-18, speakers_lu=3, peak=0.5)
    assert Entry(track_id="1", track=mono).gain_db == -3


ACTIONS = {
    "skip": lambda p: p.press(e.Skipped),
    "keep": lambda p: p.press(e.Kept),
    "back": lambda p: p.press(e.WentBack),
    "seek": lambda p: p.press(e.Sought, 70),
    "hear": lambda p: p.hear(2),
    "finish": lambda p: p.finish(),
    "whole": lambda p: p.send(e.WholeSet(not p.state.whole)),
}


@given(st.lists(st.sampled_from(list(ACTIONS)), max_size=40))
def test_whatever_happens_each_heard_entry_is_closed_exactly_once(actions):
    player, heard = Player(), set()
    for action in actions:
        if action in ("hear", "finish"):
            heard.add(player.state.now.id)
        ACTIONS[action](player)
        assert len({entry.id for entry in player.state.planned}) == len(player.planned) >= 2
        assert player.state.position_s <= player.end_s
    player.send(e.Closed())
    assert sum(listen.outcome is not Outcome.KEPT for listen in player.listens) == len(heard)
