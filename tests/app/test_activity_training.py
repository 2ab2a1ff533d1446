import json
import shutil

import pytest
from typer.testing import CliRunner

from tests import build
from tests.build import NOON
from tests.songs import QUICK, describe, songs
from undersong import Library
from undersong.app import shelf
from undersong.app.activity import own
from undersong.app.activity.report import find, parts
from undersong.app.activity.train import train
from undersong.app.report import report
from undersong.audio import traits
from undersong.cli import app
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Outcome
from undersong.domain.situation import Reference, Situation
from undersong.guides.activity.pipeline import method
from undersong.plots.activity import CHARTS
from undersong.plots.report import singly
from undersong.store import analyses, journal, training

PLAYLISTS = {"sleeping": songs("still"), "cooking": songs("easy"), "running": songs("wild")}
SPARE = ["still-90", "wild-90"]

# Of so few trees, all may have seen a song.
pytestmark = pytest.mark.filterwarnings("ignore:Some inputs do not have OOB scores")


def file(library, activity, tracks):
    own.add(library, activity, [Reference(track, track) for track in tracks])


def rate(library, track, suits, activity="sleeping"):
    situation = Situation(activity=activity)
    with library.database.write() as db:
        listen = build.listen(track, Outcome.JUDGED, suits=suits, situation=situation)
        journal.add_listen(db, library.profile, listen)


def stored(library, profile="default"):
    with library.database.read() as db:
        return training.load(db, profile)


def told(library):
    return {part.name: part for part in parts(find(library, NOON))}


@pytest.fixture(scope="module")
def trained_home(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("trained")) as library:
        with library.database.write() as db:
            for song in SPARE + [song for playlist in PLAYLISTS.values() for song in playlist]:
                analyses.save(db, song, song, describe(song))
                analyses.save_traits(db, song, traits.VERSION, traits.derive(describe(song)))
        for activity, playlist in PLAYLISTS.items():
            file(library, activity, playlist)
        train(library, QUICK)
    return library.home.path


@pytest.fixture
def library(home, trained_home):
    with Library(shutil.copytree(trained_home, home)) as library:
        yield library


def test_training_rates_the_whole_library_for_one_profile(library):
    found = stored(library)
    assert found.groups == {"sleeping": "calm", "cooking": "vibrant", "running": "intense"}
    assert sorted(found.tracks) == sorted(shelf.load_catalog(library.database).ids)
    likeliest = dict(zip(found.tracks, found.archetypes.argmax(axis=1), strict=True))
    assert [likeliest[song] for song in SPARE] == [0, 2]
    assert stored(library, "guest") is None


def test_saving_tells_a_running_session(library):
    before, found = shelf.revision(library.database), stored(library)
    with library.database.write() as db:
        training.save(db, "default", found, "{}")
    assert shelf.revision(library.database) != before


def test_the_report_has_every_table_and_draws_every_figure(library):
    rate(library, "still-90", True)
    rate(library, "wild-90", False)
    made = report(library, "activity", NOON)
    assert all(part.tables for part in made.parts)
    assert {part.name for part in made.parts} == {*CHARTS, "mistakes"}
    assert singly(made).keys() == CHARTS.keys()
    assert made.parts[-1].tables[0].rows[1][:4] == ["Calm", "0 of 1", "", "1 of 1"]
    assert "cannot be checked" in made.window


def test_the_report_says_when_the_playlists_have_changed(library):
    assert "changed" not in told(library)["groups"].text
    rate(library, "still-0", False)
    assert "changed" in told(library)["groups"].text


def test_a_training_that_fails_leaves_the_last_one(library):
    for activity in "sleeping", "cooking":
        for song in PLAYLISTS[activity][:4]:
            rate(library, song, False, activity)
    with pytest.raises(UndersongError, match="cooking needs 2 more"):
        train(library, QUICK)
    assert len(stored(library).groups) == 3


def test_before_training_the_report_says_what_is_needed(library):
    guest = library.as_heard_by("guest")
    file(guest, "sleeping", PLAYLISTS["sleeping"][:8])
    assert "sleeping needs 2 more, and you have only sleeping" in told(guest)["groups"].text


def test_erasing_examples_erases_the_training_and_the_ratings_are_still_reported(library):
    rate(library, "still-90", True)
    own.forget(library, "cooking")
    assert stored(library) is None
    assert "activity train" in told(library)["groups"].text
    assert told(library)["ratings"].tables


def test_a_study_that_cannot_be_read_counts_as_none(library):
    with library.database.write() as db:
        db.execute("""UPDATE trainings SET study = '{"groups": 3}'""")
    assert not told(library)["groups"].tables


def test_the_commands_add_list_train_report_and_forget(library, monkeypatch):
    def command(*arguments):
        result = CliRunner().invoke(app, ["activity", *arguments], catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    monkeypatch.setattr(method, "OURS", QUICK)
    monkeypatch.setattr(Library, "find", lambda _, words: Reference(words, words))
    assert command("add", "Yoga", "still-90", "still-90") == "yoga: still-90\n"
    listed = {x["name"]: x for x in map(json.loads, command("list", "--json").splitlines())}
    assert (len(listed), listed["yoga"]["examples"]) == (16, 1)
    assert "fewer than 10 analysed tracks: yoga." in " ".join(command("train").split())
    assert json.loads(command("report", "--json"))["given"]["yoga"] == 1
    assert command("forget", "yoga") == "Erased 1 example.\n"
    assert "yoga" not in command("list")
