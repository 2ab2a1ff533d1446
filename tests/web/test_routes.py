"""The routes of situations, lists, moods and the weather, and what they make of bad input."""

import json
import re
from dataclasses import asdict

import httpx
import pytest

from tests.open_meteo import Answer
from tests.server import LOOPBACK
from tests.web.shared import shared
from undersong.connect.playlists import FORMATS
from undersong.domain.mood import journey
from undersong.web.page import STATIC

__all__ = ["shared"]

JOURNEY = asdict(journey("sad:happy"))
LISBON = {"name": "Lisbon", "latitude": 38.7, "longitude": -9.1, "first": None, "last": None}


@pytest.fixture
def meteo(shared):
    return shared.meteo


@pytest.fixture
def api(shared, request):
    """A client that listens as a profile of its own."""
    link = httpx.URL(shared.link)
    with httpx.Client(
        base_url=link.join("/api"),
        headers={"Authorization": f"Bearer {link.params['token']}"},
        params={"profile": request.node.originalname},
        **LOOPBACK,
    ) as api:
        yield api


def refusal(api, route, **body):
    """The status and the sentence. `json.dumps` writes NaN, which httpx would not."""
    answer = api.post(route, content=json.dumps(body), headers={"Content-Type": "application/json"})
    return answer.status_code, answer.json()["detail"]


def test_the_page_holds_every_panel_and_no_id_twice(api):
    page = api.get(api.base_url.join("/")).text
    assert set(re.findall(r"/panels/(.+)/panel.css", page)) == {
        markup.parent.name for markup in STATIC.glob("panels/*/panel.html")
    }
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize(
    ("situation", "status", "words"),
    [
        ({"activity": "runing"}, 409, "did you mean running"),
        ({"activity": "\ud800"}, 409, "No activity"),
        ({"weather": "frogs"}, 409, "choose from"),
        ({"cadence": 9000}, 409, "40 to 240"),
        ({"familiar": 1.5}, 409, "0 to 1"),
        ({"focus": True, "minutes": 0}, 409, "minutes"),
        ({"focus": True, "minutes": float("inf")}, 422, "minutes"),
        ({"mood": JOURNEY | {"began": float("nan")}}, 422, "began"),
        ({"mood": JOURNEY | {"tracks": 0}}, 409, "tracks"),
        ({"mood": JOURNEY | {"target": {"valence": 2, "arousal": 0}}}, 409, "-1"),
        ({"mood": "sad:happy"}, 422, "mood"),
    ],
)
def test_a_bad_situation_gets_a_sentence_and_changes_nothing(api, situation, status, words):
    before = api.get("/session").json()["now"]["id"]
    for route in ("/play", "/lists"):
        got, sentence = refusal(api, route, situation=situation)
        assert (got, words in sentence) == (status, True), sentence
    assert api.get("/session").json()["now"]["id"] == before
    assert api.get("/lists/last").json() is None


def test_a_bad_or_late_answer_leaves_the_question_open(api):
    api.post("/play", json={"situation": {"mood": JOURNEY | {"training": True}}})
    entry = api.post("/session/claim", json={"client": "tab"}).json()["now"]["id"]
    api.post("/session/ended", json={"client": "tab", "entry": entry, "heard_s": 60})
    calm = {"valence": 0.4, "arousal": -0.7}

    assert refusal(api, "/session/feel", entry=entry, feeling=calm, closeness=11)[0] == 422
    assert refusal(api, "/session/feel", entry=entry, feeling={"valence": 0})[0] == 422
    assert refusal(api, "/session/feel", entry=entry, feeling=calm | {"valence": 7})[0] == 409
    late = api.post("/session/feel", json={"entry": "another", "feeling": calm}).json()
    assert (late["now"], late["journey"]["asked"]["entry"]) == (None, entry)

    answered = api.post("/session/feel", json={"entry": entry, "feeling": calm}).json()
    assert answered["now"]
    assert answered["journey"]["path"]["felt"] == [JOURNEY["start"], calm]
    moods = {"kinds": ["moods"]}
    assert api.post("/erase", json=moods, params={"profile": "another"}).json() == {"erased": 0}
    assert api.post("/erase", json=moods).json()["erased"] >= 2
    assert api.get("/session").json()["journey"] is None


def test_the_last_list_comes_in_every_format_and_only_to_its_profile(api):
    assert api.get("/lists/last.pls").status_code == 404
    assert refusal(api, "/lists", situation={"focus": True}, tracks=0)[0] == 409

    like = {"id": api.get("/tracks").json()[0]["id"], "name": 'a/b"\r\né'}
    made = api.post("/lists", json={"situation": {"like": like}, "tracks": 3}).json()
    assert (made["tracks"], made["short"]) == (3, False)
    items = api.get("/lists/last").json()["items"]
    for form in FORMATS:
        file = api.get(f"/lists/last.{form}")
        assert file.headers["content-type"].startswith(FORMATS[form].media_type)
        assert file.headers["content-disposition"].endswith(f"''Like%20a%20b%20%C3%A9.{form}")
        assert all(item["name"] in file.text for item in items)

    assert "m3u8" in api.get("/lists/last.mp3").json()["detail"]
    assert api.get("/lists/last", params={"profile": "another"}).json() is None
    assert refusal(api, "/lists/last/rate", entry="gone", suits=True)[0] == 409
    assert refusal(api, "/lists/last/rate", entry=items[0]["entry"], suits="perhaps")[0] == 422


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("search", {"words": ""}, 422),
        ("search", {"words": "x" * 201}, 422),
        ("search", {"words": "?"}, 409),
        ("search", {"words": "95,0"}, 409),
        ("place", LISBON | {"latitude": 91}, 409),
        ("place", LISBON | {"longitude": float("nan")}, 422),
        ("place", LISBON | {"name": "\ud800"}, 422),
        ("place", LISBON | {"first": "2021-02-30"}, 422),
        ("place", LISBON | {"first": "2022-01-01", "last": "2021-01-01"}, 409),
        ("forget", LISBON, 409),
    ],
)
def test_a_bad_place_is_refused_and_nothing_is_sent(api, meteo, route, body, status):
    sent = len(meteo.requests)
    assert refusal(api, f"/weather/{route}", **body)[0] == status
    outlook = api.get("/weather").json()
    assert (outlook["stays"], outlook["credit"], len(meteo.requests)) == ([], None, sent)


def test_a_place_is_kept_when_open_meteo_is_busy_and_stays_are_forgotten_singly(api, meteo):
    meteo.answers.append(Answer(429, headers={"Retry-After": "600"}))
    outlook = api.post("/weather/place", json=LISBON | {"latitude": 38.7222}).json()
    assert (outlook["stays"], outlook["days"]) == ([LISBON], [])
    assert "the season stands in" in outlook["notice"]

    holiday = LISBON | {"first": "2021-07-01", "last": "2021-07-14"}
    assert len(api.post("/weather/place", json=holiday).json()["stays"]) == 2
    assert api.post("/weather/forget", json=LISBON).json()["stays"] == [holiday]


@pytest.mark.parametrize("name", ["../up.csv", "..", "a\\b.csv", "x" * 201])
def test_an_upload_cannot_name_a_path(api, name):
    headers = {"content-type": "application/octet-stream"}
    answer = api.post("/imports", params={"name": name}, content=b"a,b\n", headers=headers)
    assert answer.status_code == 422


def test_an_upload_may_be_larger_than_any_other_request(api):
    headers = {"content-type": "application/octet-stream"}
    content = b"a,b\n" + b"%s,2\n" % (b"1" * 1000) * 1100
    answer = api.post("/imports", params={"name": "big.csv"}, content=content, headers=headers)
    assert answer.json()["detail"].startswith("big.csv is not a history")


def test_a_ban_holds_at_once_for_one_profile_until_it_is_lifted(api):
    first = api.get("/session").json()["now"]
    track, other = first["track"]["id"], {"profile": "somebody else"}
    api.post("/session/skip", json={"entry": first["id"]})
    rule = api.post("/rules", json={"subject": "track", "track": track, "days": 7}).json()
    assert api.get("/rules").json()["rules"] == [rule]
    assert api.get("/rules", params=other).json()["rules"] == []

    back = api.post("/session/previous", json={"entry": api.get("/session").json()["now"]["id"]})
    assert back.json()["now"]["track"]["id"] != track
    assert refusal(api, "/queue", tracks=[track])[0] == 409
    assert api.post("/queue", params=other, json={"tracks": [track]}).is_success
    assert api.post("/rules/lift", json={"id": rule["id"]}).json()["rules"] == []
    assert api.post("/queue", json={"tracks": [track]}).is_success

    chosen = api.post("/rules/preferences", json={"spacing": 0}).json()
    assert chosen == {"rules": [], "seasonal": True, "works": False, "spacing": 0}


@pytest.mark.parametrize(
    ("route", "body", "status", "words"),
    [
        ("/rules", {"subject": "mood", "name": "sad"}, 422, "subject"),
        ("/rules", {"subject": "artist"}, 409, "Name the artist"),
        ("/rules", {"subject": "artist", "name": "A", "days": 0}, 409, "days"),
        ("/rules", {"subject": "artist", "name": "A", "days": float("nan")}, 422, "days"),
        ("/rules", {"subject": "folder", "name": "a\0"}, 409, "null"),
        ("/rules", {"subject": "folder", "name": "\ud800"}, 422, "Unicode"),
        ("/rules", {"subject": "track", "name": "\ud800"}, 409, "No file or track"),
        ("/rules", {"subject": "track", "track": "\ud800"}, 422, "Unicode"),
        ("/rules", {"subject": "genre", "name": "' OR 1 --", "only": True}, 409, "leave none"),
        ("/rules/lift", {"id": "<b>"}, 409, "No rule"),
        ("/rules/preferences", {"spacing": -1}, 409, "0 to 25"),
        ("/queue", {"tracks": ["\ud800"]}, 422, "Unicode"),
        ("/history/undo", {"entry": "", "outcome": "kept", "id": "\ud800"}, 422, "Unicode"),
        ("/situations", {"name": "x", "situation": {"focus": True}, "when": ["9-5"]}, 409, "am or"),
    ],
)
def test_a_bad_rule_or_id_gets_a_sentence_and_changes_nothing(api, route, body, status, words):
    got, sentence = refusal(api, route, **body)
    assert (got, words in sentence) == (status, True), sentence
    assert api.get("/rules").json()["rules"] == api.get("/situations").json() == []
