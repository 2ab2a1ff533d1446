"""Music that takes the listener from one feeling to another."""

from undersong.guides.mood.guide import MoodGuide

__all__ = ["MoodGuide"]
