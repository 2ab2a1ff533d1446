"""What suits a situation: one guide for each of its parts. No I/O."""

from undersong.domain.guide import Guide
from undersong.domain.situation import Situation
from undersong.guides.focus import focus_guide
from undersong.guides.sound import SoundGuide


def guides_for(situation: Situation) -> list[Guide]:
    """Unfitted guides, with the one that has most to say of a track first."""
    guides: list[Guide | None] = [
        SoundGuide(situation.like) if situation.like else None,
        focus_guide(situation.system) if situation.focus else None,
    ]
    return [guide for guide in guides if guide]
