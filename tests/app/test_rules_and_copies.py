"""Rules in an untidy library: namesakes, discs, links, copies and other encodings."""

import os
import shutil
from pathlib import Path

import pytest

from tests.build import tone
from undersong import Library, UndersongError

MUSIC = {
    "a/ada.flac": {"artist": "Ada", "album": "Hits (Disc 1)"},
    "a2/ada2.flac": {"artist": "Ada", "album": "Hits (Disc 2)"},
    "A/bo.flac": {"artist": "Bo", "album": "Hits"},
    "mixed/cy.flac": {"artist": "Cy", "album": "Summer"},
    "mixed/di.flac": {"artist": "Di", "album": "Summer"},
    "../far/ed.flac": {"artist": "Ed"},
}


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    music = tmp_path_factory.mktemp("untidy").resolve() / "music"
    for seed, (name, tags) in enumerate(MUSIC.items()):
        tone(music / name, seed, title=Path(name).stem, **tags)
    (music / "link").symlink_to(music.parent / "far")
    tone(music / "phone/ada.mp3", 0, title="ada", artist="Ada")
    shutil.copy(music / "mixed/cy.flac", music / "phone" / os.fsdecode(b"\xffcy.flac"))
    return music


@pytest.fixture(scope="module")
def scanned(tmp_path_factory, music):
    with Library(tmp_path_factory.mktemp("home")) as library:
        library.scan(music, jobs=1)
        yield library


@pytest.fixture
def library(scanned, request):
    return scanned.as_heard_by(request.node.name)


def missing(library):
    listed = {track.title for track in library.playlist(seed=0).tracks}
    return {Path(name).stem for name in MUSIC} - listed


@pytest.mark.parametrize(
    ("folders", "gone"),
    [(["link"], {"ed"}), (["a", "A"], {"ada", "bo"}), (["phone"], {"ada", "cy"})],
)
def test_a_ban_on_a_folder_holds_through_links_cases_and_copies(library, music, folders, gone):
    for folder in folders:
        library.rules.ban("folder", music / folder)
    assert missing(library) == gone


@pytest.mark.parametrize(("title", "gone"), [("ada2", {"ada", "ada2"}), ("di", {"cy", "di"})])
def test_a_ban_on_a_tracks_album_covers_all_of_it_and_no_namesake(library, title, gone):
    library.rules.ban("album", next(x for x in library.tracks() if x.title == title))
    assert missing(library) == gone


def test_a_list_that_keeps_to_a_folder_names_that_folders_copies(library, music):
    def paths(**options):
        return {Path(track.path) for track in library.playlist(seed=0, **options).tracks}

    held = set((music / "phone").iterdir())
    assert paths(within=music / "phone") == held
    assert paths(within=music / "a") == {music / "a/ada.flac"}
    library.rules.limit("folder", music / "phone")
    assert paths() == held


def test_a_track_does_not_stand_for_a_range(library):
    with pytest.raises(UndersongError, match="needs a range; give 1975"):
        library.rules.ban("year", next(library.tracks()))
