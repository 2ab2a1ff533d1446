"""Seeing one job through, so that a file is never blamed for its worker's fault."""

from typing import Any

from undersong.app.cluster.courier import Courier
from undersong.app.cluster.fitness import UnfitError, complaint
from undersong.app.cluster.remote import Order
from undersong.app.cluster.roster import Member, Roster
from undersong.domain.errors import BadAudioError, ReadError
from undersong.domain.remote import NotTheFileError

# As many as Dask allows by default. A file that exhausts a machine must not go round them all.
_LOSSES = 3
# One or two may be a network's hiccup.
_STRIKES = 3


async def see_through(courier: Courier, roster: Roster, order: Order) -> Any:
    """The job's result or error, as a local pool would give it.

    A worker that cannot read fails fast, and would soon have taken every file. So where the fault
    may be the worker's, another has a try.
    """
    suspects: dict[Member, BaseException] = {}
    losses = 0
    while losses < _LOSSES:
        member = await roster.least_busy(avoiding=suspects)
        answer = await courier.deliver(member, order)
        if answer is None:
            losses += 1
            continue
        result, error = answer
        match error:
            case None:
                member.strikes = 0
                for suspect, fault in suspects.items():
                    if suspect is not member:
                        _strike(roster, suspect, fault)
                return result
            case UnfitError():
                roster.refuse(member, complaint(error))
            # What is not the file may be the page of a proxy that only this worker meets.
            case BadAudioError() | TimeoutError() if not isinstance(error, NotTheFileError):
                raise error
            case _ if suspects or not roster.has_besides(member):
                # A crash counts against the file, so it takes both to agree on one.
                raise next((x for x in suspects.values() if isinstance(x, ReadError)), error)
            case _:
                suspects[member] = error
    raise ReadError("one worker after another was lost while reading it")


def _strike(roster: Roster, member: Member, fault: BaseException) -> None:
    member.strikes += 1
    if member.strikes >= _STRIKES and roster.has_besides(member):
        cure = "check that it can reach the music, and run `undersong doctor` there"
        roster.refuse(member, f"fails on files that others can read ({fault}); {cure}")
