"""The systems that a listener can choose between (sections 5.1.2 and 6.1)."""

from undersong.domain.guide import Guide
from undersong.domain.situation import System
from undersong.guides.focus.guide import CalibrationGuide, FavouritesGuide, FocusGuide
from undersong.guides.focus.ours import Mildness
from undersong.guides.focus.paper import FiveLevels, ThreeLevels


def focus_guide(system: System) -> Guide:
    match system:
        case System.DEFAULT:
            return FocusGuide(Mildness())
        case System.FMR_1:
            return FocusGuide(ThreeLevels())
        case System.FMR_2:
            return FocusGuide(FiveLevels())
        case System.FMR_3:
            return FavouritesGuide(FiveLevels())
        case System.CALIBRATION:
            return CalibrationGuide()
