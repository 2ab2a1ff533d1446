"""What is wrong with a table, and where."""

from undersong.domain.errors import UndersongError

MOST_FAULTS = 100_000
"""Bad rows. With more, it is the layout that was misunderstood."""


class BadTableError(UndersongError):
    """The table cannot be used. The message names it, and the line if one is to blame."""

    def __init__(self, name: str, clause: str, line: int | None = None) -> None:
        where = name if line is None else f"{name}, line {line}"
        super().__init__(f"Cannot read {where}: {clause}.")
        self.clause = clause
        self.line = line


class TooManyFaultsError(BadTableError):
    """No rows that follow can change this verdict."""


def note_fault(faults: dict[int, str] | None, name: str, line: int, clause: str) -> None:
    """Keep a line's first fault. Raises if there is nowhere to keep it, or no more room."""
    if faults is None:
        raise BadTableError(name, clause, line)
    faults.setdefault(line, clause)
    if len(faults) > MOST_FAULTS:
        first = min(faults)
        more = f" (over {MOST_FAULTS:,} rows are bad, so none was taken)"
        raise TooManyFaultsError(name, faults[first] + more, first)
