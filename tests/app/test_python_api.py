import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import undersong
from tests.manual import program
from undersong import Feeling, Journey, Library, Situation, UndersongError, events


@pytest.fixture
def library(scanned_home):
    with Library() as library:
        yield library


def test_the_manuals_examples_run(scanned_home, demo_music, tmp_path, monkeypatch, capsys):
    (tmp_path / "Music").symlink_to(demo_music)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    exec(compile(program("python.md"), "docs/python.md", "exec"), {})
    assert capsys.readouterr().out.endswith("did you mean running?\n")
    assert Path("study.m3u8").read_text().count("#EXTINF") == 5
    assert len(list(Path("phone").glob("0*"))) == 3


def test_they_pass_a_strict_checker_which_catches_mistakes(tmp_path, pytestconfig):
    mistakes = (
        'Situation(mood="calm")\nlibrary.rules.ban("singer", "x")\nfrom undersong import Nil\n'
    )
    (tmp_path / "example.py").write_text((example := program("python.md")) + mistakes, "utf-8")
    # From the project's folder, so that it starts from the cache of `make check`.
    found = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", tmp_path / "example.py"],
        cwd=pytestconfig.rootpath,
        env=os.environ | {"MYPYPATH": "src"},
        capture_output=True,
        text=True,
        check=False,
    )
    faulty = map(int, re.findall(r"example\.py:(\d+): error:", found.stdout))
    assert sorted(faulty) == [example.count("\n") + n for n in (1, 2, 3)], found.stdout


def test_every_public_name_loads_and_none_does_so_on_import():
    assert all(getattr(undersong, name) for name in undersong.__all__)
    check = "import sys, undersong; print([x for x in sys.modules if x.startswith('undersong.')])"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda x: x.playlist("focus"), "situation must be Situation or None, not 'focus'"),
        (lambda x: x.playlist(Situation(mood="sad:calm")), r"situation\.mood must .*; journey\("),
        (lambda x: x.session(Situation(like="a song")), r"Library\.find\(\) gives one"),
        (lambda x: x.playlist(Situation(mood=Journey(start="sad", target=Feeling(0, 0)))), "start"),
        (lambda x: x.playlist(tracks=2.5), "tracks must be int or None"),
        (lambda x: x.playlist(minutes=True), "minutes must be float"),
        (lambda x: x.scan(["a", "b"]), r"named must be str or PathLike\[str\]"),
        (lambda x: x.scan(exclude=[1]), "exclude must be"),
        (lambda x: x.rules.ban("singer", "x"), "kind must be one of 'track', 'album'"),
        (lambda x: x.report("jazz"), "guide must be one of 'focus'"),
        (lambda x: x.session().queue("an id"), r"tracks must be Sequence\[Track or str\]"),
        (lambda x: x.session().send("skip"), "event must be"),
        (lambda x: x.session().send(events.Sought("entry", "1:30")), r"event\.position_s"),
        (lambda _: Library(5), "home must be"),
        (lambda _: undersong.analyze(None), "path must be"),
    ],
)
def test_a_wrong_type_is_named(library, mistake, words):
    with pytest.raises(TypeError, match=words):
        mistake(library)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda x: x.playlist(seed=-1),
        lambda x: x.playlist(Situation(familiar=float("nan"))),
        lambda x: x.scan(jobs=0),
        lambda x: x.history(0),
        lambda x: x.session().hear(float("nan")),
    ],
    ids=["seed", "familiar", "jobs", "limit", "seconds"],
)
def test_a_wrong_value_is_refused_with_its_cure(library, mistake):
    with pytest.raises(UndersongError, match=r"will not do for \w+; give"):
        mistake(library)


def test_numpys_numbers_and_iterators_are_welcome(library, demo_music):
    assert len(library.playlist(tracks=np.int64(2), within=iter([demo_music])).picks) == 2


def test_a_programs_session_follows_new_rules_and_a_failure_is_no_skip(library):
    with library.session(seed=1) as session:
        banned = session.coming[1].track
        library.rules.ban("track", banned)
        session.fail()
        assert library.listens() == []
        for _ in range(12):
            session.finish()
    assert {listen.outcome for listen in library.listens()} == {"finished"}
    assert len(heard := [x.track for x in library.listens()]) == 12
    assert banned.id not in heard
