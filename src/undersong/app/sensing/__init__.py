"""Sensing concentration: joins the sources, the estimator and their store.

Quick to import: NumPy, SQLite and the sources wait until sensing is on or a report is made.
"""

from undersong.app.sensing.reports import evaluate, lessons, timeline, weights
from undersong.app.sensing.sources import diagnose
from undersong.app.sensing.switch import Sensing, erase
from undersong.domain.concentration import Point, Reading, SourceStatus, Status, Stretch

__all__ = [
    "Point",
    "Reading",
    "Sensing",
    "SourceStatus",
    "Status",
    "Stretch",
    "diagnose",
    "erase",
    "evaluate",
    "lessons",
    "timeline",
    "weights",
]
