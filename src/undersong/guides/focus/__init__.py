"""Music to concentrate by: tracks that the listener neither loves nor hates.

Yakura, Nakano and Goto's FocusMusicRecommender. Section numbers are those of its journal article.
"""

from undersong.guides.focus.systems import focus_guide

__all__ = ["focus_guide"]
