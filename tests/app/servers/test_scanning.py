import shutil
import time
from dataclasses import replace

import pytest

from tests.build import tone
from tests.subsonic_front import PAGE, Reply
from undersong import UndersongError
from undersong.app import copies, folders, jobs, servers, shelf
from undersong.app.servers import reach
from undersong.audio.probe import identify
from undersong.connect.subsonic import remote, songs
from undersong.domain.sound import WHOLE_FILE
from undersong.store import tracks

FOUR = {"playable": 4}


def listed(library):
    """Without calling the server, which `Library.tracks` does."""
    with library.database.read() as db:
        return {x.path.removeprefix("subsonic:attic/"): x for x in tracks.search(db)}


def ids(library):
    return {path: track.id for path, track in listed(library).items()}


def rewriting(front, change):
    def search(request):
        found = front.forward(request).content["searchResult3"].get("song", [])
        return Reply.of(searchResult3={"song": change(found)})

    front.on("search3", search)


def without_ranges(request):
    request.range = None


def test_a_song_is_analysed_as_its_file_is_and_no_copy_is_kept(added, server, scan):
    assert scan(added).analysed == 4
    for path, track in listed(added).items():
        assert ([track.id], track.source) == (identify(server.music / path), "subsonic")
    (song,) = servers.files_at(added.database, ["subsonic:attic/Ash/b.mp3"])
    there, here = (jobs.examine(file) for file in (song, server.music / "Ash/b.mp3"))
    assert (there[0], there[1][0].descriptors) == (here[0], here[1][0].descriptors)
    kept = {x.name.partition(".")[0] for x in added.home.path.rglob("*")}
    assert kept <= {"library", "scan", "secrets", "cache"}


def test_an_unchanged_library_downloads_nothing(scanned, front, scan):
    before = shelf.revision(scanned.database)
    assert scan(scanned).statuses == FOUR
    assert {request.method for request in front.seen} == {"getMusicFolders", "search3"}
    assert shelf.revision(scanned.database) == before


def test_a_local_twin_is_the_same_track_and_the_nearer(scanned, server, scan, tmp_path):
    music = shutil.copytree(server.music / "Ash", tmp_path / "Ash")
    assert scan(scanned, *folders.remember(scanned.database, [music])).analysed == 0
    track = ids(scanned)["Ash/a.flac"]
    assert len(shelf.load_catalog(scanned.database)) == 4
    assert copies.reach(scanned.database, track).source == "local"
    (music / "a.flac").unlink()
    assert copies.reach(scanned.database, track).source == "subsonic"


def test_another_encoding_maps_to_the_servers_song(scanned, server, scan, tmp_path):
    tone(tmp_path / "here/a.mp3", 0, seconds=32)
    tone(tmp_path / "here/other.flac", 9)
    scan(scanned, *folders.remember(scanned.database, [tmp_path / "here"]))
    twin, other = (identify(tmp_path / "here" / name)[0] for name in ("a.mp3", "other.flac"))
    (song,) = server.call("search3", query="A")["searchResult3"]["song"]
    found = [
        servers.song_for(scanned.database, servers.find(scanned.database), x) for x in (twin, other)
    ]
    assert found == [(song["id"], "subsonic:attic/Ash/a.flac"), None]


@pytest.mark.parametrize("habit", ["ranges", "no ranges", "no length", "breaks off", "no download"])
def test_a_file_larger_than_memory_is_read_exactly(scanned, server, front, monkeypatch, habit):
    monkeypatch.setattr(remote, "_BLOCK_BYTES", 4096)
    monkeypatch.setattr(remote, "_KEPT_BLOCKS", 8)
    cuts = [10_000, 10_000]

    def meddle(request):
        if habit in ("no ranges", "no length"):
            without_ranges(request)
            return replace(front.forward(request), counted=habit == "no ranges")
        if habit == "breaks off" and request.range.endswith("-") and cuts:
            return replace(front.forward(request), cut_at=cuts.pop())
        return Reply.refusal(50) if habit == "no download" else None

    front.on("download", meddle)
    data = (server.music / "Birch/c.m4a").read_bytes()
    assert data.index(b"moov") > data.index(b"mdat") + 8 * 4096
    (song,) = servers.files_at(scanned.database, ["subsonic:attic/Birch/c.m4a"])
    assert jobs.identify(song, [WHOLE_FILE]).tracks == [ids(scanned)["Birch/c.m4a"]]
    assert jobs.read_label(song, None) == jobs.read_label(server.music / "Birch/c.m4a", None)


def test_a_song_that_fits_in_memory_takes_one_request(scanned, front):
    (song,) = servers.files_at(scanned.database, ["subsonic:attic/Birch/c.m4a"])
    identify(song)
    assert len(front.seen) == 1


def test_new_ids_and_moved_files_cost_no_download(scanned, changing, front, scan):
    before, old = ids(scanned), servers.held(scanned.database)
    (changing.music / "Birch").rename(changing.music / "Beech")
    changing.renumber()
    assert scan(scanned).statuses == FOUR
    assert ids(scanned) == {path.replace("Birch", "Beech"): x for path, x in before.items()}
    songs = servers.files_at(scanned.database, [x.path for x in listed(scanned).values()])
    assert len({song.id for song in songs} - set(old.values())) == 4
    assert front.calls("download") == []


def test_ids_that_change_hands_follow_their_songs(scanned, front, scan):
    before = servers.held(scanned.database)
    rewriting(front, lambda xs: [x | {"id": y["id"]} for x, y in zip(xs, xs[::-1], strict=True)])
    after = servers.held(scanned.database)
    assert all(after[track] != song for track, song in before.items())
    assert (scan(scanned).statuses, front.calls("download")) == (FOUR, [])


def test_only_what_is_listed_now_is_offered_for_playlists(scanned, front):
    rewriting(front, lambda found: [x for x in found if x["title"] == "A"])
    assert list(servers.held(scanned.database)) == [ids(scanned)["Ash/a.flac"]]


def test_made_up_paths_stay_apart_and_inside(scanned, front, scan):
    before = set(ids(scanned).values())
    rewriting(front, lambda found: [x | {"path": "/../x", "suffix": "mp3"} for x in found])
    for _ in range(2):
        scan(scanned)
        assert set(ids(scanned)) == {"x.mp3", "x ~2.mp3", "x ~3.mp3", "x ~4.mp3"}
    assert (set(ids(scanned).values()), front.calls("download")) == (before, [])


def test_a_slash_in_a_tag_makes_no_folder():
    told = {"id": 1, "artist": "AC\\DC", "album": "1/2", "title": "T", "suffix": "mp3"}
    assert songs.song_of(told).path == "AC_DC/1_2/T.mp3"


def test_changes_are_taken_in_and_new_tags_cost_no_whole_file(scanned, changing, front, scan):
    before, music = ids(scanned), changing.music
    tone(music / "Ash/a.flac", 0, seconds=32, title="Z", artist="Ash", album="Ash")
    tone(music / "Ash/b.mp3", 7, title="B", artist="Ash", album="Ash")
    (music / "Birch/d.opus").unlink()
    changing.rescan()
    report = scan(scanned)
    assert (report.analysed, report.statuses) == (1, {"playable": 3, "offline": 1})
    after = listed(scanned)
    assert (after["Ash/a.flac"].title, after["Ash/a.flac"].id) == ("Z", before["Ash/a.flac"])
    assert after["Ash/b.mp3"].id != before["Ash/b.mp3"]
    assert sum(request.range.endswith("-") for request in front.calls("download")) == 1
    front.seen.clear()
    shutil.copy(music.with_name("original") / "Birch/d.opus", music / "Birch")
    changing.rescan()
    assert (scan(scanned).statuses, front.calls("download")) == (FOUR, [])


@pytest.mark.parametrize("fault", ["error", "empty", "short", "page", "junk", "locked"])
def test_a_faulty_listing_takes_nothing_away(scanned, front, scan, fault):
    before, lists = listed(scanned), ("search3", "getAlbumList2", "getIndexes")
    junk = {"song": [None, 3, {"id": None}], "album": "x", "index": {"artist": 1}}

    def meddle(request):
        if fault == "short" and request.method == "search3":
            request.parameters["songCount"] = int(request.parameters["songOffset"] == "0")
            return None if request.parameters["songCount"] else Reply.of()
        if request.method in lists:
            return {
                "error": Reply.refusal(0, "database is locked"),
                "page": PAGE,
                "junk": Reply.of(searchResult3=junk, albumList2=junk, indexes=junk),
            }.get(fault, Reply.of())
        return Reply.refusal(0) if fault == "locked" and request.method == "getSong" else None

    front.meddle = meddle
    (sentence,) = scan(scanned).offline
    assert sentence.startswith(front.url)
    assert listed(scanned) == before


def test_a_song_that_is_still_described_but_has_no_file_goes_offline(scanned, front, scan):
    rewriting(front, lambda found: found[1:] if len(found) == 4 else [])
    search = front.meddle
    front.meddle = lambda x: Reply.refusal(0) if x.method == "download" else search(x)
    assert scan(scanned).statuses == {"playable": 3, "offline": 1}


def test_a_server_that_is_down_is_offline_until_it_is_back(scanned, server, scan):
    server.add_to(scanned)
    before = listed(scanned)
    server.stop()
    try:
        report = scan(scanned)
    finally:
        server.start()
    assert report.statuses == {"offline": 4}
    assert "cannot be reached" in report.offline[0]
    assert (scan(scanned).analysed, listed(scanned)) == (0, before)


def test_a_list_hardly_waits_for_a_server_that_was_offline(scanned, front, monkeypatch):
    monkeypatch.setattr(reach, "_BACK_WITHIN_S", 0.0001)
    front.meddle = lambda _: PAGE
    assert {track.status for track in scanned.tracks()} == {"offline"}
    front.meddle = lambda _: time.sleep(0.05)  # A slow server.
    assert {track.status for track in scanned.tracks()} == {"offline"}
    assert folders.check_all(scanned.database) == {}
    assert {track.status for track in scanned.tracks()} == {"playable"}


@pytest.mark.parametrize("lacking", ["nothing", "search", "offsets", "albums"])
def test_every_song_is_listed_once_by_whatever_the_server_has(added, front, monkeypatch, lacking):
    monkeypatch.setattr(songs, "_PAGE", 3)

    def meddle(request):
        if request.method == "search3" and lacking == "offsets":
            request.parameters["songOffset"] = 0
        elif request.method == "search3" and lacking != "nothing":
            return Reply.of(searchResult3={})
        return (
            Reply.refusal(0) if (request.method, lacking) == ("getAlbumList2", "albums") else None
        )

    front.meddle = meddle
    found = [x.path for page in songs.every(servers.client(added.database)) for x in page]
    assert sorted(found) == ["Ash/a.flac", "Ash/b.mp3", "Birch/c.m4a", "Birch/d.opus"]


def test_a_listing_without_end_is_given_up(added, front, monkeypatch):
    monkeypatch.setattr(songs, "_MOST_SONGS", 3)
    front.meddle = lambda _: Reply.of(searchResult3={"song": [{"id": len(front.seen)}]})
    with pytest.raises(UndersongError, match="lists over 3 songs"):
        list(songs.every(servers.client(added.database)))


@pytest.mark.parametrize("reply", [PAGE, Reply.refusal(70), Reply(bytes(range(256)) * 9), Reply()])
def test_a_reply_that_is_not_audio_fails_that_track_for_now(scanned, server, front, scan, reply):
    servers.remove(scanned.database, "attic")
    servers.add(
        scanned.database, "default", front.url, user="ada", secret=server.password, name="attic"
    )
    (song,) = server.call("search3", query="A")["searchResult3"]["song"]
    front.on("download", lambda request: reply if request.parameters["id"] == song["id"] else None)
    report = scan(scanned)
    assert report.statuses == {"playable": 3, "failed": 1}
    assert report.noted[0].reason.startswith("the server")
    front.meddle = lambda _: None
    assert scan(scanned).statuses == FOUR


def test_an_outage_in_the_middle_is_held_against_no_track(added, front, scan):
    front.meddle = lambda _: PAGE if front.calls("download") else None
    report = scan(added)
    assert (report.statuses, len(report.offline)) == ({"offline": 4}, 1)
    assert {track.reason for track in listed(added).values()} == {"the file cannot be reached"}


def test_a_scan_fetches_no_more_from_a_server_that_is_removed(added, front, scan):
    def remove(_):
        if servers.every(added.database):
            servers.remove(added.database, "attic")

    front.on("download", remove)
    assert scan(added).analysed == 0


def test_exclusions_and_folders_hold_on_a_server(scanned, scan):
    assert {x.artist for x in scanned.playlist(within="subsonic:attic/Ash").tracks} == {"Ash"}
    folders.exclude(scanned.database, ["subsonic:attic/Birch", "*.mp3"])
    assert (scan(scanned).excluded, list(listed(scanned))) == (3, ["Ash/a.flac"])
