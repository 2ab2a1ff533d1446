from datetime import timedelta

import pytest

from tests.build import NOON, tone
from undersong import Library, Situation, UndersongError
from undersong.app import past, rules, shelf
from undersong.app.session import Session
from undersong.domain.clock import local_time
from undersong.domain.listen import Outcome
from undersong.domain.mood import journey
from undersong.domain.rules import Subject
from undersong.domain.schedule import Slot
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
        ("year", "1994:30", "range"),
        ("length", "5", "2-8"),
        ("artist", " ", "Name the artist"),
    ],
)
def test_a_limit_that_is_unclear_or_leaves_nothing_is_refused(library, subject, name, cause):
    with pytest.raises(UndersongError, match=cause):
        add(library, subject, name, only=True)
    assert not rules.listing(library)


@pytest.mark.parametrize("typed", ["4.1-8.2", "4,1-8,2", "4:06-8:12"])
def test_minutes_are_whole_seconds_however_they_are_typed(library, typed):
    rule = rules.named(library, Subject.LENGTH, typed)
    assert (rule.least, rule.most) == (246, 492)


def test_a_snooze_can_become_a_ban_but_puts_no_end_to_one(library):
    add(library, "artist", "Cy", days=1)
    add(library, "artist", "cy")
    with pytest.raises(UndersongError, match="for good already"):
        add(library, "artist", "Cy", days=1)
    assert [shown.rule.until for shown in rules.listing(library)] == [None]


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
    library.erase("moods")
    with pytest.raises(UndersongError, match="No situation is saved"):
        library.situation("evening")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("monday to friday 9-5pm", "weekdays 09:00-17:00"),
        ("sat & sun noon-2pm", "weekends 12:00-14:00"),
        ("friday afternoon", "Fri 12:00-17:00"),
        ("10pm until midnight", "daily 22:00-00:00"),
        ("fri-sat 22-2", "Fri, Sat 22:00-02:00"),
    ],
)
def test_times_are_read_as_people_write_them(typed, read):
    assert str(Slot.parse(typed)) == read
    assert Slot.parse(read) == Slot.parse(typed)


def test_plain_play_turns_a_player_that_was_left_open_to_what_is_due(library):
    library.save_situation("Lunch", Situation(activity="lunch"), when="mon 12-13")
    now = NOON - timedelta(hours=1)
    session = library.session(Situation(activity="office"), clock=lambda: now)

    def plain(minutes):
        nonlocal now
        now = NOON + timedelta(minutes=minutes)
        session.redirect(Situation())
        return session.state.situation.activity

    assert [plain(-30), plain(10)] == ["office", "lunch"]
    session.redirect(Situation(activity="office"))
    assert [plain(20), plain(600)] == ["office", None]


def test_plain_play_goes_on_with_a_path_and_stays_where_it_has_arrived(library):
    start, end = library.find("rain"), library.find("duet")
    way = Situation(like=start, to=end)
    session = library.session(way)
    session.hear(3)
    session.close()
    session = library.session()
    assert (session.state.situation, session.now.track_id) == (way, start.id)

    session.finish()
    session = library.session()
    assert session.state.situation == Situation(to=end)
    assert session.now.track_id != start.id
    while session.now.track_id != end.id:
        session.finish()
    session.finish()
    assert library.session().state.situation == Situation(like=end)


def test_a_session_that_has_not_heard_of_a_ban_still_refuses_the_track(library):
    session = library.session(Situation(focus=True))
    banned = library.rules.ban("track", "duet").rule.track
    with pytest.raises(UndersongError, match="rule"):
        session.queue([banned], "now")


def test_previous_finds_no_track_that_was_banned_just_before_a_change_of_situation(library):
    session = library.session(Situation(focus=True))
    first = session.now.track
    session.skip()
    library.rules.ban("track", first)
    session.redirect(Situation(activity="dinner"))
    assert session.previous().now.track_id != first.id


def test_the_guides_take_in_the_tracks_whose_snooze_has_ended(library):
    now = local_time()
    library.rules.ban("folder", library.folders()[0], days=1)
    session = library.session(Situation(mood=journey("sad:calm")), clock=lambda: now)
    assert session.now is None
    now += timedelta(days=2)
    session.recover()
    session.finish()
    session.skip()
    assert "no music" not in session.now.why[0]


def test_a_running_session_notices_the_season_begin_and_end(library):
    rules.prefer(library, seasonal=True)
    now = NOON.replace(month=11, day=26)
    session = library.session(Situation(focus=True), clock=lambda: now)
    for days, allowed in (1, 5), (42, 4):
        assert (session.behind(session.revision), session.allowed) == (False, 9 - allowed)
        now += timedelta(days)
        assert (session.behind(session.revision), session.allowed) == (True, allowed)
        session.refit()
    assert library.find("silent").id not in [entry.track_id for entry in session.state.coming]


def test_any_situation_waits_in_silence_for_a_library_with_no_tracks(home):
    parts = {"activity": "sleep", "weather": "rain", "cadence": 160, "familiar": 0.5}
    with Library(home) as library:
        assert library.session(Situation(focus=True, mood=journey("sad:calm"), **parts)).now is None


def test_a_search_of_very_many_words_finds_nothing(library):
    assert not list(library.tracks(" ".join(map(str, range(1500)))))


def test_a_timer_keeps_the_playing_track_and_the_queue(library):
    session = Session(library.database, library.profile, Situation(focus=True))
    before = session.queue([track.id for track in library.tracks()], "now", gapless=True)
    session.redirect(Situation(focus=True, minutes=30), ())
    assert (session.state.planned, session.state.left_s) == (before.planned, 1800)


def test_a_removed_track_stays_away_after_a_refit(library):
    session = Session(library.database, library.profile, Situation(focus=True))
    removed = session.state.coming[0]
    session.send(e.Removed(removed.id))
    session.refit()
    for _ in MUSIC:
        assert removed.track_id not in [entry.track_id for entry in session.state.planned]
        session.send(e.Skipped(session.state.now.id))
