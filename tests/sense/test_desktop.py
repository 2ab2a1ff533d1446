from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.waiting import until
from undersong.app.sensing import diagnose
from undersong.domain.concentration import Kind
from undersong.sense import source
from undersong.sense.front import Front
from undersong.sense.hook import Classifier
from undersong.sense.idle import Idle
from undersong.sense.keyboard import Keyboard
from undersong.sense.source import SourceError


def test_keys_arrive_as_classes(desktop):
    expected = "letter letter letter letter digit backspace enter arrow arrow shortcut shortcut"
    expected += " letter click scroll click"
    kinds = []
    with closing(Keyboard().watch()) as reports:
        next(reports)
        desktop.do("type", "aB !7")
        desktop.do("key", "BackSpace", "Return", "Left", "Next", "ctrl+s", "F5", "x")
        desktop.do("mousemove", "9", "9", "click", "1", "click", "4", "click", "3")

        def all_arrived():
            kinds.extend(operation.kind for operation in next(reports).operations)
            return kinds.count(Kind.CLICK) >= 2

        until(all_arrived)
    assert kinds == expected.split()


def test_a_lost_release_does_not_turn_all_typing_into_shortcuts():
    kinds, now = [], 0
    classifier = Classifier(kinds.append, lambda: now)
    classifier.press(SimpleNamespace(name="cmd_r"))
    classifier.press(SimpleNamespace(char="l"))
    now = 60
    classifier.press(SimpleNamespace(char="l"))
    classifier.press(None)
    assert kinds == [Kind.SHORTCUT, Kind.LETTER]


def test_the_application_in_front_is_named_and_its_title_is_not(desktop):
    with closing(Front().watch()) as reports:
        assert next(reports).operations == []
        for application in "Editor", "Browser":
            desktop.open(application, "A private title")
            assert [operation.place for operation in next(reports).operations] == [application]


def test_idle_time_grows_until_the_pointer_moves(desktop):
    with closing(Idle().watch()) as reports:

        def idle_s():
            return next(reports).operations[0].age_s

        def falls():
            before = idle_s()
            desktop.do("mousemove_relative", "1", "1")
            return idle_s() < before

        until(lambda: idle_s() > 0.3)
        until(falls, 10)


def test_sources_say_so_when_the_desktop_dies(desktop):
    watches = [kind().watch() for kind in (Keyboard, Front, Idle)]
    for reports in watches:
        next(reports)
    desktop.server.terminate()
    desktop.server.wait()
    for reports in watches:
        with pytest.raises(SourceError):
            until(lambda reports=reports: not next(reports))


def test_diagnosis_finds_what_works_and_records_nothing(desktop, home):
    broken = [status for status in diagnose() if not status.working]
    assert [status.name for status in broken] == ["ActivityWatch"]
    assert "start ActivityWatch" in broken[0].detail
    assert not home.exists()


@pytest.mark.parametrize(
    ("variable", "advice"),
    [("WAYLAND_DISPLAY", "made for Wayland"), ("DISPLAY", "make sense"), ("NONE", "no desktop")],
)
def test_diagnosis_says_what_to_do(variable, advice, monkeypatch):
    monkeypatch.setattr(source, "find_spec", lambda _module: None)
    monkeypatch.setenv(variable, "none")
    for status in diagnose()[:3]:
        assert not status.working
        assert advice in status.detail
