"""Numbers as people and spreadsheets write them."""

import polars as pl

_GROUP = r"(\d)[ '\u2019](\d{3})"


def plain(text: pl.Series) -> pl.Series:
    """The same numbers with an ASCII minus in front, and no spaces or apostrophes in them."""
    return (
        text.str.replace_all("[\u2212\u2013]", "-")
        .str.replace_all(_GROUP, "${1}${2}")
        .str.replace_all(_GROUP, "${1}${2}")  # Matches cannot overlap, so every other one is left.
        .str.replace(r"^\((.+)\)$|^(.+)-$", "-${1}${2}")
    )


def decimal_mark(text: pl.Series, *, whole: bool) -> str | None:
    """The column's decimal mark, or None if its commas could as well part thousands."""

    def shows(mark: str, other: str) -> int:
        not_thousands = rf"\d[{mark}](?:\d{{1,2}}|\d{{4,}})(?:\D|$)|(?:^-?0?|\d{{4}})[{mark}]\d"
        by_the_other = rf"[{other}]\d{{3}}[{mark}{other}]\d"
        return int(text.str.contains(f"{not_thousands}|{by_the_other}").sum())

    points, commas = shows(".", ","), shows(",", ".")
    if points or commas:
        return "." if points >= commas else ","
    has_comma = text.str.contains(",", literal=True).any()
    if whole:
        return "." if has_comma else ","
    return None if has_comma else "."


def parse(text: pl.Series, mark: str) -> pl.Series:
    """Finite floats, and null for anything else."""
    other = "," if mark == "." else "."
    cell = pl.col(text.name)
    grouped = cell.str.contains(rf"^[-+]?[1-9]\d{{0,2}}(?:[{other}]\d{{3}})+(?:[{mark}]\d*)?$")
    digits = pl.when(grouped).then(cell.str.replace_all(other, "", literal=True)).otherwise(cell)
    value = digits.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return text.to_frame().select(pl.when(value.is_finite()).then(value)).to_series()
