import pytest

from tests.build import tone
from undersong import Library


@pytest.fixture
def library(home):
    with Library(home) as library:
        yield library


@pytest.fixture
def music(tmp_path):
    """Three small tracks that a test may change."""
    for seed, name in enumerate(["one/a", "one/b", "two/c"]):
        tone(tmp_path / "music" / f"{name}.flac", seed, title=name[-1].upper())
    return (tmp_path / "music").resolve()
