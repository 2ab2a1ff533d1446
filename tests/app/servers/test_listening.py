"""Stars, ratings and play counts on their way in, and scrobbles on their way out."""

from collections import Counter

import pytest

from tests.build import listen
from tests.subsonic_front import Reply
from undersong.app import servers, shelf
from undersong.app.servers.scrobbling import Scrobbler
from undersong.domain.clock import local_time
from undersong.domain.listen import Outcome
from undersong.store import journal, stamps
from undersong.taste.general import Taste


@pytest.fixture
def track(scanned):
    return {track.title: track.id for track in scanned.tracks()}


@pytest.fixture
def plays(scanned, front):
    """By song. Supysonic gives no counts, so they are kept here as Navidrome keeps them."""
    counts = Counter()

    def meddle(request):
        if request.method == "scrobble":
            counts[request.parameters["id"]] += 1
        elif request.method == "search3":
            found = front.forward(request).content["searchResult3"].get("song", [])
            told = [x | {"playCount": counts[x["id"]]} for x in found]
            return Reply.of(searchResult3={"song": told})
        return None

    front.meddle = meddle
    return counts


def said(library, outcome, profile="default"):
    history = shelf.load_history(library.database, profile)
    history = history[history.outcome == outcome.value]
    return list(zip(history.track, history.rating.tolist(), strict=True))


def guests_stamp(library):
    with library.database.read() as db:
        return stamps.read(db, "guest").journal


def hear(library, track, profile="default", outcome=Outcome.FINISHED, **facts):
    with library.database.write() as db:
        journal.add_listen(db, profile, listen(track, outcome, **facts))


def test_stars_ratings_and_plays_reach_taste_once(scanned, changing, plays, track, scan):
    song = servers.held(scanned.database)
    changing.call("star", id=song[track["A"]])
    plays[song[track["B"]]] = 6
    changing.call("setRating", id=song[track["D"]], rating=1)
    theirs = guests_stamp(scanned)
    scan(scanned.as_heard_by("guest"))
    assert guests_stamp(scanned) == theirs
    before = shelf.revision(scanned.database)
    scan(scanned)
    assert shelf.revision(scanned.database) == before
    assert len(shelf.load_history(scanned.database, "guest")) == 0

    catalog, history = (
        shelf.load_catalog(scanned.database),
        shelf.load_history(scanned.database, "default"),
    )
    assert len(history) == 8
    taste = Taste(catalog, local_time())
    taste.add(history)
    starred, played, unknown, disliked = (taste.affinity[catalog.row_of[track[x]]] for x in "ABCD")
    assert starred > played > unknown > disliked


def test_a_changed_rating_replaces_the_last_and_outlives_new_ids(scanned, changing, track, scan):
    song = servers.held(scanned.database)[track["A"]]
    for method, more, expected in [
        ("star", {}, [5]),
        ("unstar", {}, []),
        ("star", {}, [5]),
        ("setRating", {"rating": 2}, [2]),
    ]:
        changing.call(method, id=song, **more)
        scan(scanned)
        assert said(scanned, Outcome.RATED) == [(track["A"], x) for x in expected]
    changing.renumber()
    scan(scanned)
    servers.remove(scanned.database, "attic")
    assert said(scanned, Outcome.RATED) == [(track["A"], 2)]


def test_only_what_was_heard_after_opting_in_is_scrobbled(scanned, server, track):
    scrobbler, song = Scrobbler(scanned.database), servers.held(scanned.database)
    hear(scanned, track["A"])
    scrobbler.send_owed()
    servers.set_scrobbling(scanned.database, "attic", True)
    hear(scanned, track["A"], "guest")
    hear(scanned, track["A"], outcome=Outcome.SKIPPED, heard_s=10)
    hear(scanned, track["A"], outcome=Outcome.KEPT, heard_s=30)
    hear(scanned, track["A"], unattended=True)
    hear(scanned, track["B"], heard_s=30)
    for _ in range(2):
        scrobbler.send_owed()
    servers.set_scrobbling(scanned.database, "attic", False)
    hear(scanned, track["C"])
    scrobbler.send_owed()
    (sent,) = (x["parameters"] for x in server.requests() if x["method"] == "scrobble")
    began_ms = round(1000 * (listen("").at.timestamp() - 30))
    assert (sent["id"], sent["time"]) == ([song[track["B"]]], [str(began_ms)])


def test_our_own_scrobbles_do_not_come_back_as_plays(scanned, plays, track, scan):
    song = servers.held(scanned.database)[track["A"]]
    servers.set_scrobbling(scanned.database, "attic", True)
    plays[song] = 2
    hear(scanned, track["A"])
    Scrobbler(scanned.database).send_owed()
    assert plays[song] == 3
    for count, expected in (3, 2), (4, 3), (0, 3):
        plays[song] = count
        scan(scanned)
        assert len(said(scanned, Outcome.COUNTED)) == expected


def test_scrobbles_outlast_an_outage_and_new_ids(scanned, changing, front, track):
    servers.set_scrobbling(scanned.database, "attic", True)
    hear(scanned, track["A"])
    hear(scanned, track["B"])
    for outage in Reply(status=502), Reply.refusal(0, "database is locked"), Reply.refusal(40):
        front.meddle = lambda _, outage=outage: outage
        Scrobbler(scanned.database).send_owed()
    front.meddle = lambda _: None
    changing.renumber()
    Scrobbler(scanned.database).send_owed()
    song = servers.held(scanned.database)
    sent = [request.parameters["id"] for request in front.calls("scrobble")]
    assert [x for x in sent if x in song.values()] == [song[track["A"]], song[track["B"]]]


def test_no_other_song_is_scrobbled_under_an_id_that_it_has_taken_over(scanned, front, track):
    song = servers.held(scanned.database)
    with scanned.database.write() as db:
        db.execute("UPDATE songs SET id = ? WHERE id = ?", [song[track["B"]], song[track["A"]]])
    servers.set_scrobbling(scanned.database, "attic", True)
    hear(scanned, track["A"])
    Scrobbler(scanned.database).send_owed()
    assert [x.parameters["id"] for x in front.calls("scrobble")] == [song[track["A"]]]


def test_a_scrobble_that_is_counted_and_then_refused_does_not_come_back(
    scanned, front, plays, track, scan
):
    counting, refusal = front.meddle, Reply.refusal(0, "error when submitting")
    front.meddle = lambda x: counting(x) or (refusal if x.method == "scrobble" else None)
    servers.set_scrobbling(scanned.database, "attic", True)
    hear(scanned, track["A"])
    Scrobbler(scanned.database).send_owed()
    scan(scanned)
    assert (plays.total(), said(scanned, Outcome.COUNTED)) == (1, [])


@pytest.mark.parametrize("kind", ["imports", "everything"])
def test_what_is_erased_does_not_come_back_and_the_music_stays(scanned, plays, track, scan, kind):
    plays[servers.held(scanned.database)[track["A"]]] = 3
    scan(scanned)
    assert scanned.erase(kind) == 3
    assert scan(scanned).statuses == {"playable": 4}
    assert said(scanned, Outcome.COUNTED) == []
