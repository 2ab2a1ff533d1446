import json
from datetime import timedelta

import pytest

from tests.app.worker import TRACKS, work
from tests.build import NOON
from undersong import Library
from undersong.app import sensing
from undersong.app.focus import report as focus_report
from undersong.app.focus.report import find, parts
from undersong.domain.clock import local_time

SENSED = {"day", "weights", "accuracy"}
JOURNALLED = {"presses", "settling", "by_press", "by_level"}


@pytest.fixture
def library(home):
    work(home, NOON)
    with Library(home) as library:
        yield library


def ready(found):
    return {part.name for part in parts(found) if part.tables}


def test_the_report_finds_what_was_built_into_the_work(library):
    found = find(library, NOON)
    assert ready(found) == SENSED | JOURNALLED
    assert max(found.day, key=lambda hour: hour.high).hour < 12
    assert found.presses[0].share > found.presses[-1].share
    assert found.ratings == found.accuracy.answers == TRACKS


def test_another_profile_sees_none_of_it_and_is_told_what_each_part_needs(library):
    told = parts(find(library.as_heard_by("guest"), NOON))
    assert all(part.text.startswith("Needs") and not part.tables for part in told)


def test_erasing_sensing_empties_its_parts_alone(library):
    sensing.erase(library.home)
    assert ready(find(library, NOON)) == JOURNALLED


def test_what_is_older_than_the_window_is_left_out(library, monkeypatch):
    monkeypatch.setattr(focus_report, "_LISTENS", 30)
    found = find(library, NOON + timedelta(days=30))
    assert 10 <= found.tracks_at_work <= 30
    assert not found.day
    assert not found.ratings


def test_the_command_prints_and_draws_the_same_findings(run, home, tmp_path):
    work(home, local_time())
    found = json.loads(run("focus", "report", "--json").stdout)
    assert found["needs"] == {}

    text = run("focus", "report", "-o", tmp_path / "report.png").stdout
    assert f"rho is {found['by_press']['rho']:.2f}" in text
    assert (tmp_path / "report.png").read_bytes().startswith(b"\x89PNG")


def test_with_nothing_to_draw_the_command_says_so_and_writes_no_file(run, tmp_path):
    result = run("focus", "report", "-o", tmp_path / "report.svg")
    assert "Needs 10 tracks heard in focus; you have 0." in result.stdout
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert not (tmp_path / "report.svg").exists()
