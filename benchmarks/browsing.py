"""Search, pages and the map through a real server, by the wall clock.

    python -m benchmarks.browsing HOME [--chromium PROGRAM]

HOME may come from `benchmarks.generate`. The server does not scan it. With Chromium, the map is
dragged and zoomed at every frame, on a screen of two pixels to the point.
"""

import argparse
import multiprocessing
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

import httpx
import numpy as np
import psutil

from undersong import Library
from undersong.app.browsing import browser
from undersong.app.threads import keep_numpy_to_one_thread
from undersong.web.address import link_token, listen

QUERIES, FRAMES = 40, 120

_MOVE_THE_MAP = """async (frames) => {
  const canvas = document.getElementById("map-canvas");
  const { x, y, width, height } = canvas.getBoundingClientRect();
  const at = (dx) => ({ clientX: x + width / 2 + dx, clientY: y + height / 2, pointerId: 1 });
  const times = [];
  for (let n = 0; n <= 2 * frames; n++) {
    const deltaY = n < 1.5 * frames ? -15 : 15;
    canvas.dispatchEvent(n < frames
      ? new PointerEvent("pointermove", at(80 * Math.sin(n / 10)))
      : new WheelEvent("wheel", { ...at(0), deltaY }));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times;
}"""

_milliseconds: dict[str, list[float]] = defaultdict(list)


def run_server(home: Path, pipe: Connection) -> None:
    from undersong.app.accounts import Accounts
    from undersong.app.station import Station
    from undersong.web.keys import Keys
    from undersong.web.server import create_app, serve

    library = Library(home)
    listener, address = listen(library.home, 0)
    station = Station(library)
    station.session(library.profile)
    pipe.send((address, psutil.Process().memory_info().rss))
    serve(create_app(station, Keys(address, Accounts(library.home))), listener)


def timed(api: httpx.Client, what: str, route: str, **query: object) -> httpx.Response:
    start = time.perf_counter()
    answer = api.get(route, params=query).raise_for_status()
    _milliseconds[what].append(1000 * (time.perf_counter() - start))
    return answer


def slipped(text: str, rng: random.Random) -> str:
    """With a character left out, doubled, swapped with the next or replaced."""
    n = rng.randrange(max(len(text) - 1, 1))
    pair = text[n : n + 2]
    slip = rng.choice([pair[1:], pair[:1] + pair, pair[::-1], "x" + pair[1:]])
    return text[:n] + slip + text[n + 2 :]


def some_tracks(api: httpx.Client, rng: random.Random) -> Iterator[dict]:
    """Found as a listener would find them, with each page on the way timed."""
    total = api.get("albums").json()["total"]
    for n in range(QUERIES):
        order = ("name", "artist", "year", "added")[n % 4]
        query = {"order": order, "offset": rng.randrange(total), "limit": 60}
        album = timed(api, "A page of albums", "albums", **query).json()["items"][0]
        timed(api, "A page of artists", "artists", start=album["name"][0], limit=60)
        if album["artist_id"]:
            timed(api, "An artist", f"artists/{album['artist_id']}")
        yield rng.choice(timed(api, "An album", f"albums/{album['id']}").json()["tracks"]["items"])


def time_routes(api: httpx.Client) -> None:
    rng, first = random.Random(0), np.zeros(3, int)
    api.get("session")
    timed(api, "The first keystroke after a start", "search", q="b", limit=6)
    for n, track in enumerate(some_tracks(api, rng)):
        typed = f"{track['name']} {track['artist'] or ''}".strip()
        for slips in range(len(first)):
            for end in range(1 if n % len(first) == slips else len(typed), len(typed) + 1):
                found = timed(api, "A keystroke", "search", q=typed[:end], limit=6).json()
            first[slips] += [x["id"] for x in found["tracks"]["items"][:1]] == [track["id"]]
            typed = slipped(typed, rng)
        x, y = timed(api, "A track's place", f"tracks/{track['id']}/place").json()["sound"]
        timed(api, "A region's tracks", "map/tracks", plane="sound", x=x, y=y, radius=0.2)
    for _ in range(5):
        size = len(timed(api, "The map's points", "map").content)
        timed(api, "The map's names", "map/landmarks")
    print(f"Of {QUERIES} tracks, first for title and artist with 0, 1 and 2 slips: {first}.")
    print(f"The map's points take {size / 1000:,.0f} kB.")


def time_frames(link: str, chromium: str) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(device_scale_factor=2)
        page.route("**/audio*", lambda route: None)  # The files may be empty, so none is to fail.
        page.goto(link)
        page.click("#map-open")
        page.wait_for_selector("#map-news:not(:empty)")
        page.hover("#map-canvas")
        page.mouse.down()
        gaps = np.diff(page.evaluate(_MOVE_THE_MAP, FRAMES)).tolist()
        page.unroute_all(behavior="ignoreErrors")
    _milliseconds["A frame while dragging the map"] = gaps[:FRAMES]
    _milliseconds["A frame while zooming the map"] = gaps[FRAMES:]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time search, browsing and the map.")
    parser.add_argument("home", type=Path, metavar="HOME")
    parser.add_argument("--chromium", metavar="PROGRAM", help="also time the map's frames")
    options = parser.parse_args()
    with Library(options.home) as library:
        start = time.perf_counter()
        tracks = len(browser.load(library.database).tracks)
        print(f"{tracks:,} tracks, indexed or loaded in {time.perf_counter() - start:.2f} s.")

    keep_numpy_to_one_thread()
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    server = context.Process(target=run_server, args=(options.home, theirs))
    server.start()
    try:
        address, before = ours.recv()
        url = f"http://127.0.0.1:{address.port}"
        headers = {"Authorization": f"Bearer {address.token}"}
        with httpx.Client(
            base_url=f"{url}/api", headers=headers, trust_env=False, timeout=60
        ) as api:
            time_routes(api)
        after = psutil.Process(server.pid).memory_info().rss
        print(f"The server grew from {before / 1e6:.0f} to {after / 1e6:.0f} MB.")
        if options.chromium:
            time_frames(f"{url}/?token={link_token(address)}", options.chromium)
    finally:
        server.terminate()
        server.join()
    print("| | Median, ms | 95th percentile, ms |\n|---|---|---|")
    for what, taken in _milliseconds.items():
        tail = f"{np.percentile(taken, 95):.1f}" if len(taken) > 1 else ""
        print(f"| {what} | {np.median(taken):,.1f} | {tail} |")


if __name__ == "__main__":
    main()
