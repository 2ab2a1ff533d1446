"""When to offer a break, and how favourites come in during one (section 8.1)."""

from undersong.domain.guide import Moment, OfferBreak, Work
from undersong.domain.listen import Concentration

# Several tracks in a row, so that neither one wrong estimate nor a glance at the mail is enough.
_LOW_FOR_S = 15 * 60
# An offer that was not taken up is made again only after this much more work, or another timer.
_LEFT_ALONE_S = 45 * 60

# A track is chosen while the one before it starts, so a break's second whole track is chosen at
# about four minutes and its third at eight.
_FIRST_LEISURE, _FULL_LEISURE_S = 0.4, 6 * 60


def offer(moment: Moment) -> list[OfferBreak]:
    """The offer of a break, if one is due. It waits for as long as concentration is high."""
    work = moment.work
    if work.break_s is not None or moment.concentration is Concentration.HIGH:
        return []
    undisturbed_s = work.worked_s - (work.offered_at_s or 0.0)
    if work.timer_s and undisturbed_s >= work.timer_s:
        return [OfferBreak(f"You have been working for {work.worked_s // 60:.0f} minutes.")]
    flagging = moment.concentration is Concentration.LOW and work.low_s >= _LOW_FOR_S
    if flagging and (work.offered_at_s is None or undisturbed_s >= _LEFT_ALONE_S):
        return [OfferBreak(f"Concentration has seemed low for {work.low_s // 60:.0f} minutes.")]
    return []


def leisure(work: Work) -> float:
    """How far favourites are wanted: 0 at work, and rising to 1 in a break."""
    if work.break_s is None:
        return 0.0
    return min(_FIRST_LEISURE + (1 - _FIRST_LEISURE) * work.break_s / _FULL_LEISURE_S, 1.0)
