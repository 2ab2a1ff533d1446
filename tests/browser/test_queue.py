"""The tracks coming up, history, rules, saved situations, settings and the frame."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.browsers import PHONE
from tests.build import tone
from undersong.app import past, rules
from undersong.domain.listen import Outcome


def coming(tab):
    return [entry["track"]["title"] for entry in tab.state["coming"]]


def test_the_tracks_coming_up_are_moved_removed_and_cleared(own_tab, library):
    tab, page = own_tab, own_tab.page
    tracks = list(library.tracks())[:4]
    a, b, c, d = (x.title for x in tracks)
    tab.post("queue", tracks=[x.id for x in tracks])
    names = page.locator("#coming-rows li", has_text="Queued").locator(".name")
    expect(names).to_have_text([a, b, c, d])

    names.nth(0).drag_to(names.nth(2))
    expect(names).to_have_text([b, c, a, d])
    tab.until(lambda: coming(tab)[:4] == [b, c, a, d], "the drag")
    tab.button(f"Move {d} up").click()
    expect(names).to_have_text([b, c, d, a])
    for key in ("q", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(names).to_have_text([c, d, b, a])
    page.keyboard.press("Delete")
    expect(tab.button(f"Move {a} up").first).to_be_focused()

    page.set_viewport_size(PHONE)
    tab.button("Up next").click()
    page.get_by_role("dialog").get_by_role("button", name=f"Remove {c}").first.click()
    expect(names).to_have_text([d, a])
    tab.button("Clear your queue").click()
    expect(names).to_have_count(0)
    assert library.listens() == []


def test_a_press_is_undone_at_once_or_from_the_history(own_tab, library):
    tab, page = own_tab, own_tab.page
    first = tab.hear()
    page.keyboard.press("k")
    expect(page.locator("#toast")).to_contain_text("Kept")
    page.keyboard.press("u")
    expect(tab.button("Keep listening")).to_be_visible()

    page.keyboard.press("s")
    expect(page.locator("#toast")).to_contain_text("Skipped")
    tab.button("Undo").click()
    tab.button("Play it again").click()
    tab.until(lambda: tab.state["now"]["track"]["id"] == first["track"]["id"], "it come back")
    again = tab.hear()
    page.keyboard.press("s")
    tab.hear(after=again)

    tab.open("History")
    tab.button(f"Undo Skipped: {first['track']['title']}").click()
    expect(page.get_by_text("(undone)")).to_have_count(3)
    assert {x.outcome for x in library.listens()} <= {Outcome.INTERRUPTED}
    assert sum(x.undone for x in past.page(library)) == 3


def test_rules_are_made_from_the_playing_track_and_by_hand_and_lifted(own_tab, library):
    tab, page = own_tab, own_tab.page
    snoozed = tab.hear()
    page.locator("#now-more button").click()
    page.get_by_role("menuitem", name="Snooze").click()
    tab.hear(after=snoozed)

    tab.open("Rules")
    dialog, name = page.get_by_role("dialog"), page.get_by_label("Name or range")
    page.get_by_label("Kind of rule").select_option("only")
    page.get_by_label("Subject").select_option("length")
    for typed, answer in (("soon", "is no range"), ("0-10", "Only what is up to 10:00 long")):
        name.fill(typed)
        name.press("Enter")
        expect(dialog).to_contain_text(answer)
    dialog.get_by_role("button", name=f"Lift Not “{snoozed['track']['title']}”").click()
    expect(dialog.get_by_role("listitem")).to_have_count(1)

    page.get_by_label("Spacing").fill("7")
    page.get_by_role("switch", name="Keep works together").click()
    expect(page.get_by_role("switch", name="Keep works together")).to_be_checked()
    book = rules.rulebook(library)
    assert ([x.most for x in book.rules], book.preferences.spacing) == ([600], 7)


def test_a_situation_is_saved_started_and_forgotten(own_tab, library):
    tab, page = own_tab, own_tab.page
    to = {"id": tab.state["now"]["track"]["id"], "name": "There"}
    region = {"plane": "mood", "x": 0, "y": 0, "radius": 1}
    tab.post("play", situation={"activity": "dinner", "to": to, "region": region})
    page.keyboard.press("o")
    for part in ("to", "region"):
        page.locator(f"#{part}").get_by_role("button", name="Remove").click()
    expect(page.locator("#situation-name")).to_have_text("Dinner")

    page.get_by_text("Save this situation").click()
    page.locator("#saving").get_by_label("Name").fill("<i>Supper</i>")
    for times, answer in (("some day", "no time of the week"), ("fri 7pm-9pm", "Fri 19:00-21:00")):
        page.get_by_label("Times", exact=True).fill(times)
        tab.button("Save").click()
        expect(page.get_by_role("dialog")).to_contain_text(answer)
    assert library.situation("<i>Supper</i>").activity == "dinner"

    tab.button("Running").click()
    expect(page.locator("#situation-name")).to_have_text("Running")
    page.get_by_text("<i>Supper</i>").click()
    expect(page.locator("#situation-name")).to_have_text("Dinner")
    tab.button("Forget <i>Supper</i>").click()
    expect(page.locator("#saved-list li")).to_have_count(0)


def test_settings_change_folders_and_theme_and_take_an_upload(own_tab, library, tmp_path):
    tab, page = own_tab, own_tab.page
    folder = tone(tmp_path / "more" / "New" / "one.flac", 1).parent.resolve()
    tab.open("Settings")
    tab.button("Add a folder…").click()
    page.get_by_label("Path", exact=True).fill(str(folder.parent))
    page.keyboard.press("Enter")
    tab.button("New").click()
    expect(page.get_by_text("1 music file")).to_be_visible()
    tab.button("Add this folder").click()
    tab.button(f"Forget {folder}").click()
    expect(page.locator("#folders-list li")).to_have_count(1)
    page.get_by_label("Leave out").fill("Podcasts")
    tab.button("Leave it out").click()
    tab.button("Include Podcasts").click()
    expect(page.locator("#exclusions-list li")).to_have_count(0)

    track = next(library.tracks())
    plays = f"date,artist,title\n2024-05-01 10:00,{track.artist},{track.title}\n"
    for content, answer in (("a,b\n1,2\n", "mine.csv is not a"), (plays, "1 play, 1 in your")):
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content.encode()}
        page.locator("#upload-file").set_input_files(file)
        tab.button("Import").click()
        expect(page.locator("#settings")).to_contain_text(answer)
    tab.button("Undo the import").click()
    expect(page.get_by_text("That import no longer counts")).to_be_visible()

    page.get_by_role("radio", name="Dark").check()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_it_can_be_installed_and_fits_a_small_window(own_tab):
    tab, page = own_tab, own_tab.page
    devtools = page.context.new_cdp_session(page)
    manifest = devtools.send("Page.getAppManifest")
    assert (manifest["errors"], json.loads(manifest["data"])["display"]) == ([], "standalone")
    objections = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {x["errorId"] for x in objections} <= {"in-incognito"}

    page.keyboard.press("z")
    expect(page.locator("#why")).to_be_hidden()
    page.keyboard.press("z")
    expect(page.locator("#why")).to_be_visible()
    page.set_viewport_size({"width": 400, "height": 210})
    for control in (tab.title, *map(tab.button, ("Skip", "Keep listening", "Search", "Mute"))):
        expect(control).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(("scheme", "size"), [("light", None), ("dark", PHONE)])
def test_axe_finds_nothing_serious_in_any_panel(own_tab, library, scheme, size):
    tab, page = own_tab, own_tab.page
    page.emulate_media(color_scheme=scheme)
    if size:
        page.set_viewport_size(size)
        ends = {end: {"valence": x, "arousal": -x} for end, x in (("start", -0.5), ("target", 0.5))}
        tab.post("play", situation={"activity": "dinner", "weather": "now", "mood": ends})
    entry = tab.hear()
    tab.post("rules", subject="year", name="1950s")
    tab.post("situations", name="Work", situation={"focus": True}, when=["mornings"])
    page.keyboard.press("s")
    tab.hear(after=entry)
    tab.post("queue", tracks=[next(library.tracks()).id])
    tab.post("session/pause")

    tab.audit()
    tab.button("More").click()
    tab.audit("nav")
    page.keyboard.press("Escape")
    dialogs = page.eval_on_selector_all("dialog", "all => all.map((one) => one.id)")
    openers = {"menu": "#now-more button", "picker": "#folders-add"}
    filled = {"browse": ".item", "history": "li", "rules": "li", "situation": "#saved li"}
    filled |= {"settings": "li", "report": "#report-parts *", "picker": ".chips .chip"}
    # With nobody signed in there is no account to show; the household's tests audit it.
    for name in [name for name in dialogs if name != "account"]:
        page.locator(openers.get(name, f"#{name}-open")).dispatch_event("click")
        expect(page.locator(f"#{name} {filled.get(name, '> *')}").first).to_be_attached()
        tab.audit(f"#{name}[open]")
        if name == "browse":
            page.locator("#browse .item").first.click()
            expect(tab.button("Play album")).to_be_visible()
            tab.audit("#browse")
            page.locator("#search").fill("the")
            tab.audit("#browse")
        page.locator(f"#{name}").evaluate("(dialog) => dialog.close()")
    assert {"browse", "map", "menu", "queue"} < set(dialogs)


def test_the_audit_would_notice_faint_text_and_a_nameless_button(open_tab):
    tab = open_tab("about:blank")
    tab.page.set_content('<main><p style="color: #eee">Faint</p><button></button></main>')
    with pytest.raises(AssertionError, match=r"button-name.*color-contrast"):
        tab.audit("main")
