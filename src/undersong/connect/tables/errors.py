"""What is wrong with a table, and where."""

from undersong.domain.errors import UndersongError


class BadTableError(UndersongError):
    """The table cannot be used. The message names it, and the line if one is to blame."""

    def __init__(self, name: str, clause: str, line: int | None = None) -> None:
        where = name if line is None else f"{name}, line {line}"
        super().__init__(f"Cannot read {where}: {clause}.")
        self.clause = clause
        self.line = line
