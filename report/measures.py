"""The readings of a policy's measures, for every form of a report."""

from collections.abc import Sequence
from math import nan

from rich.text import Text

from ..dsl.terms.display import show_in
from ..engine.results import Number, Reading, Readings
from .document import Table, Words
from .terminal import Part, line, table

Values = dict[str, int | float | None]
_AXES: dict[str, tuple[str, float]] = {
    "cpu": ("cores", 1000),
    "bytes": ("GiB", 2**30),
    "duration": ("seconds", 1),
    "percent": ("%", 1),
    "ratio": ("%", 0.01),
}
_NO_SHARE = ("percent", "ratio", "time")  # a change in these is not also given as a share


def values(readings: Readings) -> Values:
    return {name: each.value for name, each in readings.items()}


def shown(reading: Reading) -> str:
    if reading.value is None:
        return "error" if reading.failed else "missing"
    return show_in(reading.value, reading.unit)


def plotted(name: str, unit: str, numbers: Sequence[Number | None]) -> tuple[str, list[float]]:
    """A title that names the unit, and the values in that unit. One that is unknown leaves a gap."""
    word, size = _AXES.get(unit, ("", 1))
    scaled = [nan if each is None else each / size if word else each for each in numbers]
    return name + f", in {word}" * bool(word), scaled


def compared(old: Readings, new: Readings) -> list[list[str]]:
    return [[name, shown(old[name]), shown(each), _change(old[name], each)] for name, each in new.items()]


def measure_lines(rows: Sequence[Sequence[str]]) -> list[Text]:
    """The first row has the headings."""
    if not rows:
        return []
    headings: list[Part] = [(each, "dim") for each in rows[0]]
    return [line(), *table([headings, *rows[1:]], right=range(1, len(headings)))]


def measure_table(rows: Sequence[Sequence[str]]) -> Table:
    headings = rows[0] if rows else []
    return Table("", headings, [[name, *map(Words, rest)] for name, *rest in rows[1:]], range(1, len(headings)))


def _change(old: Reading, new: Reading) -> str:
    """Empty if there is none, or if the two cannot be compared."""
    if old.value is None or new.value is None or old.unit != new.unit or shown(old) == shown(new):
        return ""
    gap: Number = new.value - old.value
    text = "+-"[gap < 0] + show_in(abs(gap), "duration" if new.unit == "time" else new.unit)
    return text + (f" ({gap / abs(old.value):+.1%})" if old.value and new.unit not in _NO_SHARE else "")
