"""What the routes of browsing answer, and what they make of bad input."""

from io import BytesIO

import pytest
from PIL import Image

from tests.web.shared import shared
from tests.web.test_routes import api

__all__ = ["api", "shared"]


def test_an_album_is_queued_in_order(api):
    album = api.get("albums").json()["items"][0]
    tracks = [x["id"] for x in api.get(f"albums/{album['id']}").json()["tracks"]["items"]][::-1]
    state = api.post("queue", json={"tracks": tracks, "when": "now", "gapless": True}).json()
    assert [x["track"]["id"] for x in [state["now"], *state["coming"]]][: len(tracks)] == tracks


def test_a_thumbnail_is_a_small_square(api):
    track = api.get("albums").json()["items"][0]["cover"]
    width, height = Image.open(BytesIO(api.get(f"tracks/{track}/thumbnail").content)).size
    assert width == height <= 320
    assert api.get("tracks/nothing/thumbnail").status_code == 204


@pytest.mark.parametrize(
    ("route", "query", "status"),
    [
        ("search", {"q": "\0'\"; -- %*"}, 200),
        ("search", {"q": "a" * 501}, 422),
        ("albums", {"offset": 10**6}, 200),
        ("albums", {"order": "colour"}, 422),
        ("albums/" + "f" * 16, {}, 409),
        ("artists/zz", {}, 422),
        ("tracks/é/place", {}, 409),
        ("map/tracks", {"plane": "mood", "x": "nan", "y": 0, "radius": 1}, 409),
    ],
)
def test_odd_questions_get_plain_answers(api, route, query, status):
    assert api.get(route, params=query).status_code == status


@pytest.mark.parametrize(
    ("wish", "status"),
    [({"tracks": []}, 422), ({"tracks": ["x"]}, 409), ({"tracks": ["x"], "when": "soon"}, 422)],
)
def test_a_queue_of_nothing_playable_is_refused(api, wish, status):
    assert api.post("queue", json=wish).status_code == status
