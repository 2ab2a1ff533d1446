"""Undersong plays your own music to suit your situation."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from undersong.app.analyze import analyze
    from undersong.app.library import Library
    from undersong.app.session import Session
    from undersong.domain.errors import UndersongError
    from undersong.domain.situation import Situation
    from undersong.domain.track import Track

__all__ = ["Library", "Session", "Situation", "Track", "UndersongError", "analyze"]

# Imported on first use, so that a command such as `undersong skip` never waits for NumPy.
_MODULES = {
    "Library": "app.library",
    "Session": "app.session",
    "Situation": "domain.situation",
    "Track": "domain.track",
    "UndersongError": "domain.errors",
    "analyze": "app.analyze",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'undersong' has no attribute {name!r}")
    return getattr(import_module(f"undersong.{_MODULES[name]}"), name)
