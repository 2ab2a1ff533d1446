"""Music to concentrate by: tracks that the listener neither loves nor hates.

Yakura, Nakano and Goto's FocusMusicRecommender. Section numbers are those of its journal article.
"""

from undersong.guides.focus.guide import FocusGuide

__all__ = ["FocusGuide"]
