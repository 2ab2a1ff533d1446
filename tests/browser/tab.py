"""A tab with the player in it, as a listener sees and hears it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import Locator, Page, Route, expect

# Only a failing test waits this long, so it can allow for a first scan on a busy machine.
PATIENCE_S = 60
HANG_UP = {"connection": "close"}
"""Unlike a browser, Playwright's client fails if it reuses a connection as the server closes it."""

# -60 dB of full scale: far below any test's music, and above the tail of a fade.
AUDIBLE = 1e-3
# A look takes up to 20 ms of four processes' time.
_LOOK_EVERY_MS = 60

_AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
# Preloading writes inline styles, which the page forbids. The rules that can find nothing serious,
# the selectors and the rest of the result would only take time.
_AUDIT = """async (within) => {
    const slight = axe._audit.rules.filter((x) => ["minor", "moderate"].includes(x.impact));
    const rules = Object.fromEntries(slight.map((x) => [x.id, {enabled: false}]));
    const options = {rules, resultTypes: ["violations"], preload: false, selectors: false};
    return (await axe.run(within, options)).violations;
}"""


@dataclass(frozen=True)
class Voice:
    """An audio element that is playing."""

    url: str
    position_s: float


@dataclass(frozen=True)
class Tab:
    page: Page

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def open(self, name: str) -> None:
        """Choose from the More menu."""
        self.button("More").click()
        self.page.locator("#more").get_by_role("button", name=name).click()

    @property
    def title(self) -> Locator:
        return self.page.get_by_role("heading", level=1)

    @property
    def state(self) -> dict[str, Any]:
        """The server's own account of the session."""
        return self.page.request.get(self._address("session"), headers=HANG_UP).json()

    def post(self, route: str, **body: object) -> Any:
        answer = self.page.request.post(self._address(route), data=body, headers=HANG_UP)
        assert answer.ok, answer.text()
        return answer.json()

    def delay(self, *routes: str) -> list[Route]:
        """The page's requests to these gather in the list, and wait there to be continued."""
        waiting: list[Route] = []
        for name in routes:
            self.page.route(f"**/{name}*", lambda route, _request: waiting.append(route))
        return waiting

    @property
    def voices(self) -> list[Voice]:
        return [Voice(**voice) for voice in self.page.evaluate("probe.voices()")]

    @property
    def audible(self) -> bool:
        return self.page.evaluate("probe.peak()") > AUDIBLE

    def until(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, f"Never saw {what}: {self.voices}"
            self.page.wait_for_timeout(_LOOK_EVERY_MS)

    def hear(self, *, past_s: float = 0.0, after: dict[str, Any] | None = None) -> dict[str, Any]:
        """Wait until this tab sounds the session's entry and nothing else, and return the entry.

        It must have played beyond `past_s`, and be another entry than `after`.
        """
        state: dict[str, Any] = {}

        def is_heard() -> bool:
            # The page is asked first, since that costs a quarter as much as asking the server.
            voices, peak = self.page.evaluate("[probe.voices(), probe.peak()]")
            if len(voices) != 1 or voices[0]["position_s"] <= past_s or peak <= AUDIBLE:
                return False
            state.update(self.state)
            now = state["now"]
            return (
                state["sounding"]
                and state["position_s"] > past_s
                and not (after and now["id"] == after["id"])
                and now["track"]["id"] in voices[0]["url"]
            )

        self.until(is_heard, f"one track sounding past {past_s} s")
        return state["now"]

    def hear_silence(self) -> None:
        self.until(lambda: not self.voices and not self.audible, "silence")

    def seek(self, position_s: float) -> None:
        """Click the timeline, and wait for the session to go there."""
        before = self.state
        strip = self.page.locator(".strip")
        box = strip.bounding_box()
        assert box
        x = box["width"] * position_s / before["now"]["track"]["duration_s"]
        strip.click(position={"x": x, "y": box["height"] / 2})
        self.until(lambda: self.state["seeks"] > before["seeks"], "the seek")

    def finish(self) -> dict[str, Any]:
        """Let the playing entry come to its end, and return it."""
        entry = self.hear()
        self.post("session/seek", entry=entry["id"], position_s=entry["end_s"] - 0.1)
        self.until(lambda: (self.state["now"] or {}).get("id") != entry["id"], "the track end")
        return entry

    def audit(self, within: str = "html") -> None:
        """Fail if axe finds anything serious there."""
        if not _AXE.exists():
            pytest.skip("Install axe-core to test accessibility, with `npm ci`.")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(_AXE.read_text())
        expect(self.page.locator(f"{within} [aria-busy]")).to_have_count(0)
        found = self.page.evaluate(_AUDIT, within)
        serious = [x for x in found if x["impact"] in ("serious", "critical")]
        assert not serious, [(within, x["id"], x["nodes"][0]["html"]) for x in serious]

    def _address(self, route: str) -> str:
        """With the page's own query, which names the profile."""
        return urljoin(self.page.url, f"api/{route}?{urlsplit(self.page.url).query}")
