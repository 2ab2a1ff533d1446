"""The pages under docs/, for tests that hold them to the product."""

import re
from pathlib import Path


def page(name):
    return (Path(__file__).parents[1] / "docs" / name).read_text("utf-8")


def program(name):
    """The page's Python examples in order, with their lines where the page has them."""
    parts = re.split(r"```python(\n.*?)```", page(name), flags=re.DOTALL)
    assert len(parts) > 1
    return "".join(x if n % 2 else "\n" * x.count("\n") for n, x in enumerate(parts))
