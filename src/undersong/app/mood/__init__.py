"""The report on a listener's journeys, and erasing them."""

from undersong.app.mood.erasing import erase

__all__ = ["erase"]
