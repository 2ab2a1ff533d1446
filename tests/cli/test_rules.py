"""The commands for rules and saved situations."""

import json

from tests.cli.test_commands import objects, refusal
from tests.waiting import until
from undersong import Library
from undersong.audio.synth import DEMO


def test_rules_are_made_listed_kept_to_and_lifted(run, scanned_home):
    (ban,) = objects(run("ban", "track", *DEMO[0].title.split(), "--days", 2, "--json"))
    assert ban["words"].startswith(f"Not “{DEMO[0].title}”, until ")
    (limit,) = objects(run("limit", "length", "0-30", "--json"))
    assert (ban["tracks"], limit["tracks"]) == (1, len(DEMO))
    assert "would leave none" in refusal(run("limit", "genre", "polka"))
    with Library() as library:
        titles = {track.title for track in library.playlist().tracks}
    assert titles == {piece.title for piece in DEMO[1:]}

    listing = run("rules", "--lift", ban["id"], "--spacing", 2, "--works")
    assert listing.stdout == f"{limit['id']}  Only what is up to 30:00 long (12 tracks)\n"
    assert "movements together, and an artist returns after 2 tracks" in listing.stderr


def test_a_ban_stops_the_running_player_with_a_name_or_without(run, scanned_home, serve):
    def playing():
        return json.loads(run("status", "--json").stdout)["now"]["track"]["id"]

    serve("play", "--port", 0)
    (first,) = objects(run("ban", "--json"))
    second = playing()
    assert second != first["rule"]["track"]
    assert run("ban", "track", second).returncode == 0
    until(lambda: playing() not in (first["rule"]["track"], second))


def test_a_situation_is_saved_added_to_and_forgotten(run, scanned_home):
    saved = run("situation", "save", "Tea", "--weather", "rain", "--when", "sat,sun 4-5pm")
    assert saved.stdout == run("situation", "list").stdout == "Tea: Rain (weekends 16:00-17:00)\n"
    (pick,) = objects(run("playlist", "--situation", "tea", "--focus", "--tracks", 1, "--json"))
    assert ["rain" in sentence for sentence in pick["why"]] == [True, False]
    assert run("situation", "forget", "TEA").stderr == "Forgot Tea.\n"
    assert "No situation is saved as" in refusal(run("playlist", "--situation", "tea"))
