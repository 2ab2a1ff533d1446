from datetime import timedelta

import pytest

from tests.build import NOON, tone
from undersong import Library, Situation, UndersongError
from undersong.app import past, rules, shelf
from undersong.app.mood.erasing import erase
from undersong.domain.listen import Outcome
from undersong.domain.mood import journey
from undersong.domain.rules import Subject
from undersong.mix import events as e

MUSIC = {
    "pop/1.flac": {"title": "Rain", "artist": "Ada", "album": "One", "genre": "Pop", "year": 1994},
    "pop/2.flac": {"title": "Duet", "artist": "Bo feat. Adá", "album": "Two", "year": 2001},
    "pop/3.flac": {"title": "Silent Night", "artist": "Bo", "album": "Two", "genre": "Pop"},
    "pop2/4.flac": {"title": "Suite: II. Air", "artist": "Cy", "album": "One", "number": 2},
    "pop2/5.flac": {"title": "Suite: I. Prelude", "artist": "Cy", "album": "One", "number": 1},
}


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    music = tmp_path_factory.mktemp("music")
    for seed, (name, tags) in enumerate(MUSIC.items()):
        (music / name).parent.mkdir(exist_ok=True)
        tone(music / name, seed, seconds=21 + 10 * seed, **tags)
    with Library(tmp_path_factory.mktemp("home")) as library:
        library.scan(music, jobs=1)
        yield library


@pytest.fixture
def library(scanned, request):
    library = scanned.as_heard_by(request.node.name)
    rules.prefer(library, seasonal=False)
    return library


def numbers(library):
    tracks = library.playlist(Situation(focus=True), seed=0).tracks
    return "".join(track.path[-6] for track in tracks)


def add(library, subject, name, **options):
    return rules.add(library, rules.named(library, Subject(subject), name), **options)


@pytest.mark.parametrize(
    ("subject", "name", "covered"),
    [
        ("artist", "ADA", "12"),
        ("album", "one", "145"),
        ("genre", "pop", "13"),
        ("track", "duet", "2"),
        ("folder", "{music}/pop/", "123"),
        ("year", "1990s", "1"),
        ("year", "1994-", "12"),
        ("length", "0:30-0:45", "23"),
    ],
)
def test_a_ban_and_a_limit_speak_of_the_same_tracks_and_can_be_lifted(
    library, subject, name, covered
):
    name = name.format(music=library.folders()[0])
    for only in False, True:
        shown = add(library, subject, name, only=only)
        assert shown.tracks == len(covered)
        assert rules.listing(library) == [shown]
        assert set(numbers(library)) == (set(covered) if only else set("12345") - set(covered))
        rules.lift(library, shown.id)
    assert len(numbers(library)) == 5


@pytest.mark.parametrize(
    ("subject", "name", "cause"),
    [
        ("genre", "polka", "would leave none"),
        ("year", "90-99", "1990s"),
        ("year", "2001-1994", "range"),
        ("length", "5", "2-8"),
        ("artist", " ", "Name the artist"),
    ],
)
def test_a_limit_that_is_unclear_or_leaves_nothing_is_refused(library, subject, name, cause):
    with pytest.raises(UndersongError, match=cause):
        add(library, subject, name, only=True)
    assert not rules.listing(library)


def test_tags_tell_christmas_and_the_order_of_movements(library):
    catalog = shelf.load_catalog(library.database)
    assert [catalog.ids[row] for row in catalog.festive.nonzero()[0]] == [library.find("silent").id]
    rules.prefer(library, works=True)
    assert "54" in numbers(library)


def test_a_ban_stops_what_is_playing_bars_the_queue_and_is_named_when_nothing_is_left(library):
    session = library.session(Situation(focus=True))
    playing = session.state.now.track_id
    rules.add(library, rules.about(library, Subject.ARTIST, playing), days=1)
    session.obey()
    assert playing not in [entry.track_id for entry in session.state.planned]
    with pytest.raises(UndersongError, match="rule"):
        session.queue([playing])

    add(library, "folder", str(library.folders()[0]))
    session.obey()
    assert session.state.planned == ()
    with pytest.raises(UndersongError, match="rules leave no track"):
        numbers(library)


def test_planning_ahead_shows_each_track_once(library):
    session = library.session(Situation(focus=True))
    while session.plan_ahead():
        pass
    planned = [entry.track_id for entry in session.state.planned]
    assert len(planned) == len(set(planned)) == 5


def test_an_undone_press_stays_in_sight_and_teaches_nothing(library):
    session = library.session(Situation(focus=True))
    session.send(e.OutputClaimed("tab"))
    for _ in range(3):
        session.send(e.Progressed("tab", session.state.now.id, 2, 2))
        session.send(e.Skipped(session.state.now.id))
    newest, middle, oldest = past.page(library)
    past.undo(library, middle.id)

    assert [x.undone for x in past.page(library, before=newest.id)] == [True, False]
    history = shelf.load_history(library.database, library.profile)
    assert list(history.track) == [oldest.listen.track, newest.listen.track]
    assert [listen.outcome for listen in library.listens()] == [Outcome.SKIPPED] * 2
    for who, event in (library, middle.id), (library.as_heard_by("other"), newest.id):
        with pytest.raises(UndersongError):
            past.undo(who, event)


def test_plain_play_takes_the_saved_situation_that_has_fallen_due_since_the_last_listen(library):
    def plain(hours):
        session = library.session(clock=lambda: NOON + timedelta(hours=hours))
        return session.state.situation.activity

    library.save_situation("Week", Situation(activity="office"), when="weekdays 9-17")
    library.save_situation("Noon", Situation(activity="lunch"), when=["mon 12-13"])
    assert [plain(hours) for hours in (-4, -2, 0.5, 24.5)] == [None, "office", "lunch", "office"]
    library.save_situation("default", Situation(activity="chill"))
    assert plain(-4) == "relaxing"

    session = library.session(Situation(activity="gym"), clock=lambda: NOON - timedelta(hours=1))
    session.send(e.OutputClaimed("tab"))
    session.send(e.Ended("tab", session.state.now.id, 21))
    assert [plain(-0.5), plain(0.5)] == ["exercising", "lunch"]


def test_a_saved_situation_is_found_in_any_case_and_its_mood_can_be_erased(library):
    wanted = Situation(focus=True, mood=journey("sad:calm"))
    library.save_situation("Évening", wanted)
    assert library.situation("evening") == wanted
    assert Situation(weather="rain").over(wanted).title == "Focus, rain, sadness to calm"
    erase(library, library.profile)
    with pytest.raises(UndersongError, match="No situation is saved"):
        library.situation("evening")
