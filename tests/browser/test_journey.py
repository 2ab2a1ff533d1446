"""The mood wheel, training, and the reports' tabs, in real Chromium."""

from dataclasses import asdict

import pytest
from playwright.sync_api import expect

from undersong.domain.listen import Outcome
from undersong.domain.mood import EMOTIONS, Feeling, journey


def travel(tab, **parts):
    tab.post("play", situation={"mood": asdict(journey("anxiety:calm")) | parts})
    return tab.page.get_by_role("region", name="Your journey")


def beside(name, right, up):
    point = EMOTIONS[name]
    return pytest.approx({"valence": point.valence + right, "arousal": point.arousal + up})


def of(library, outcome):
    return [listen for listen in library.listens() if listen.outcome is outcome]


def test_a_journey_is_planned_by_tap_and_key_and_outlasts_other_changes(own_tab):
    tab, page, press = own_tab, own_tab.page, own_tab.page.keyboard.press
    press("o")
    wheel = page.get_by_role("dialog").get_by_role("application")
    wheel.scroll_into_view_if_needed()
    side = wheel.bounding_box()["width"]
    wheel.click(position={"x": 0.39 * side, "y": 0.61 * side})
    expect(page.get_by_text("And how do you want to feel?")).to_be_visible()
    tab.button("Calm").press("Enter")
    tab.until(lambda: tab.state["journey"], "the journey")
    first = tab.state["situation"]["mood"]
    # A pixel is under 0.01 of the plane.
    assert first["start"] == pytest.approx({"valence": -0.25, "arousal": -0.25}, abs=0.02)
    assert Feeling(**first["target"]) == EMOTIONS["calm"]

    tab.button("Rain").click()
    expect(tab.button("Rain")).to_have_attribute("aria-pressed", "true")
    assert tab.state["situation"]["mood"] == first

    page.get_by_role("dialog").get_by_role("button", name="Sadness").click()
    wheel.focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowUp", "Enter"):
        press(key)
    tab.until(lambda: tab.state["situation"]["mood"] != first, "the new journey")
    second = tab.state["situation"]["mood"]
    assert second["target"] == beside("sadness", 0.2, 0.1)
    assert second["began"] > first["began"]
    assert tab.state["seeks"] == 0, "the arrows moved the cursor, and not the music"

    tab.button("End the journey").click()
    expect(page.locator("#situation-name")).to_have_text("Focus, rain")


def test_answers_are_drawn_and_optional_and_tracks_can_be_turned_down(own_tab, library):
    tab, card = own_tab, travel(own_tab)
    tab.hear()
    expect(card.get_by_role("button", name="Fun")).to_be_disabled()
    expect(card.locator(".planned circle")).to_have_count(
        len(tab.state["journey"]["path"]["planned"])
    )

    heard = tab.finish()
    expect(card).to_contain_text(f"After {heard['track']['title']}")
    card.get_by_role("button", name="Fun").click()
    expect(card.locator(".felt circle")).to_have_count(2)
    expect(card.get_by_role("heading")).to_have_text("Anxiety to calm")

    playing, coming = tab.hear(), tab.state["coming"][0]
    tab.button("Not the next").click()
    tab.until(lambda: of(library, Outcome.DISCARDED), "the discard")
    assert tab.hear()["id"] == playing["id"]
    tab.button("Not this one").click()
    assert tab.hear(after=playing)["track"]["id"] != coming["track"]["id"]
    assert [x.entry for x in of(library, Outcome.DISCARDED)] == [coming["id"], playing["id"]]
    assert [(x.entry, x.felt) for x in of(library, Outcome.FELT)] == [
        (heard["id"], EMOTIONS["fun"])
    ]


def test_training_waits_for_each_answer_and_says_when_it_is_over(own_tab, library):
    tab, page, card = own_tab, own_tab.page, travel(own_tab, tracks=2)
    switch = page.get_by_role("switch", name="Training")
    switch.click()
    expect(switch).to_be_checked()

    tab.finish()
    expect(tab.title).to_have_text("Waiting for your answer")
    tab.hear_silence()
    card.get_by_role("button", name="0", exact=True).click()
    for key in ("f", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Track 2 of 2.")).to_be_visible()

    page.keyboard.press("z")
    expect(card).to_be_hidden()
    tab.finish()
    expect(card).to_be_in_viewport(ratio=1)
    tab.button("Rather not say").click()
    expect(tab.title).to_contain_text("training is over")
    (told,) = of(library, Outcome.FELT)
    assert (asdict(told.felt), told.closeness) == (beside("anxiety", 0, -0.1), 0)
    tab.button("Play").click()
    tab.hear()


def test_each_report_fits_a_phone_and_mood_is_erased_after_a_confirmation(own_tab, library):
    tab, page, card = own_tab, own_tab.page, travel(own_tab, target={"valence": -1, "arousal": -1})
    expect(page.locator("#notices")).to_contain_text("None of this music is near")
    tab.finish()
    card.get_by_role("button", name="Calm").click()
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    tab.open("Reports")
    report = page.locator("#report")
    expect(page.get_by_role("radio", name="Mood")).to_be_checked()

    for guide in ("focus", "activity", "weather", "mood"):
        with page.expect_response(f"**/api/{guide}/report*") as answer:
            page.get_by_role("radio", name=guide.title()).check()
        titles = {part["title"] for part in answer.value.json()["parts"]}
        expect(report.get_by_role("heading", level=3)).to_have_count(len(titles))
        assert set(report.get_by_role("heading", level=3).all_inner_texts()) == titles
        assert report.evaluate("dialog => dialog.scrollWidth === dialog.clientWidth")

    tab.button("Erase mood history…").click()
    tab.button("Cancel").click()
    assert of(library, Outcome.FELT)
    tab.button("Erase mood history…").click()
    tab.button("Erase for good").click()
    expect(report).to_contain_text("Erased")
    assert not [listen for listen in library.listens() if listen.situation.mood]
    expect(page.locator("#feeling")).to_be_hidden()


def test_wide_tables_and_long_names_keep_within_a_phone(own_tab):
    page, name = own_tab.page, "<i>" + "Donaudampfschifffahrt" * 6
    wide = [["Month", *"ABCDEFGHIJKL"], ["Hits", *["1,234.5"] * 12]]
    songs = [["Song", "Lift"], [name, "2.5"]]
    parts = [
        {"name": title, "title": title, "text": name, "tables": [{"caption": "", "rows": rows}]}
        for title, rows in (("Wide", wide), ("Songs", songs))
    ]
    page.route("**/report?*", lambda route: route.fulfill(json={"window": "", "parts": parts}))
    page.set_viewport_size({"width": 360, "height": 740})
    own_tab.open("Reports")

    expect(page.get_by_role("rowheader", name=name)).to_be_visible()
    expect(page.get_by_role("cell", name="2.5")).to_be_in_viewport(ratio=0.99)
    overflows = "all => all.map((one) => one.scrollWidth > one.clientWidth)"
    assert page.locator("#report, .scrolling").evaluate_all(overflows) == [False, True, False]


def test_a_hint_that_wraps_stays_out_of_the_row_below(own_tab):
    tab, page = own_tab, own_tab.page
    page.set_viewport_size({"width": 1200, "height": 800})
    tab.post("play", situation={"focus": True, "mood": asdict(journey("anxiety:calm"))})
    hint = page.locator("#training-hint")
    expect(hint).to_contain_text("Explores")
    spilt = hint.evaluate("""(hint) => {
        hint.style.fontSize = "1.25rem";  // So that it wraps, whichever fonts are installed.
        const text = new Range();
        text.selectNodeContents(hint);
        const row = hint.closest(".settings");
        return text.getBoundingClientRect().bottom - row.getBoundingClientRect().bottom;
    }""")
    assert spilt <= 0
