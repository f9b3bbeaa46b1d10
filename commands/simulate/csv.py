"""What `simulate -o csv` prints: a row for each placement."""

from msgspec.structs import fields

from ...report.csv import as_csv
from .json import Placement
from .results import Simulation


def placements_csv(simulation: Simulation) -> str:
    """It has the keys of the JSON. A list is parted by spaces, and each name that was assigned has a column."""
    names = [each.name for each in fields(Placement) if each.name != "assigned"]
    assigned = [each.assigned for each in simulation.placements]
    keys = sorted({key for each in assigned for key in each})
    rows = (
        [*(_cell(getattr(placement, name)) for name in names), *map(own.get, keys)]
        for placement, own in zip(simulation.placements, assigned, strict=True)
    )
    return as_csv([[*names, *(f"assigned.{key}" for key in keys)], *rows])


def _cell(value: object) -> object:
    return " ".join(value) if isinstance(value, list) else value
