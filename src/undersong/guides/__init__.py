"""What suits a situation: one guide for each of its parts. No I/O."""

from undersong.domain.guide import Briefing, Guide
from undersong.domain.situation import Situation
from undersong.guides.activity.guide import ActivityGuide
from undersong.guides.cadence import CadenceGuide
from undersong.guides.focus import focus_guide
from undersong.guides.mood import MoodGuide
from undersong.guides.region import RegionGuide
from undersong.guides.serendipity import SerendipityGuide
from undersong.guides.sound import SoundGuide
from undersong.guides.sound.path import PathGuide
from undersong.guides.weather.guide import WeatherGuide


def guides_for(wanted: Situation, briefing: Briefing | None = None) -> list[Guide]:
    """Unfitted guides, with the one that has most to say of a track first."""
    briefing = briefing or Briefing()
    guides: list[Guide | None] = [
        PathGuide(wanted.like, wanted.to) if wanted.to else None,
        SoundGuide(wanted.like) if wanted.like and not wanted.to else None,
        RegionGuide(wanted.region) if wanted.region else None,
        MoodGuide(wanted.mood) if wanted.mood else None,
        ActivityGuide(
            wanted.activity,
            briefing.training,
            learning=briefing.learning,
            timed=bool(wanted.minutes),
        )
        if wanted.activity
        else None,
        CadenceGuide(wanted.cadence) if wanted.cadence else None,
        WeatherGuide(wanted.weather, briefing.weather, briefing.offset_s)
        if wanted.weather
        else None,
        focus_guide(wanted.system) if wanted.focus else None,
        SerendipityGuide(wanted.familiar) if wanted.familiar is not None else None,
    ]
    return [guide for guide in guides if guide]
