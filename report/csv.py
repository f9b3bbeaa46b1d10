"""Tables as CSV."""

import csv
import io
import re
from collections.abc import Iterable

from .terminal import printable

_NUMBER = re.compile(r"-?\d+(\.\d+)?%?")


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    """None is an empty cell."""
    text = io.StringIO()
    cells = ([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue()


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    is_formula = cell.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell)
    return "'" * is_formula + printable(cell)
