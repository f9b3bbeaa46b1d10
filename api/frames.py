"""A result's tables, as DataFrames. Only this module imports the `pandas` extra."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from ..commands.diff.json import Change
from ..commands.replay.results import Eviction, Stay
from ..commands.simulate.json import Placement
from ..core.diagnostics import fail, suggest
from ..engine.controllers.results import WorkloadResult
from .arguments import optional_text, wrong
from .loading import call

_MAIN = ("placements", "changes", "runs", "series", "results", "decisions")  # each command's document has one
_ROWS: dict[str, Any] = {  # so that a table without rows still has its columns
    "placements": Placement,
    "changes": Change,
    "workloads": WorkloadResult,
    "pods": Stay,
    "evictions": Eviction,
}


@call()
def to_frame(result: Mapping[str, Any], table: str | None = None) -> Any:
    """A pandas DataFrame of the result's main table, or of the list under the key `table`.

    Nested keys become columns such as `measures.cost`. For `explain`, "nodes" has a row for each pod and node.
    """
    if not isinstance(result, Mapping):
        raise wrong("result", "a dict that a call such as `simulate` returned", result)
    tables = _tables(result)
    name = optional_text("table", table) or next((each for each in _MAIN if each in tables), "")
    if name not in tables:
        message = (
            f"this result has no table `{name}`" if name else "this is not the result of a call such as `simulate`"
        )
        raise fail("unknown-name", message, help=suggest(name, tables))
    try:
        pandas = import_module("pandas")
    except ModuleNotFoundError:
        raise ModuleNotFoundError("`to_frame` needs pandas: run `pip install pandas`", name="pandas") from None
    rows = [_flat(row) if isinstance(row, Mapping) else {name: row} for row in tables[name]]
    return pandas.DataFrame(rows, columns=_ROWS[name].__struct_fields__ if name in _ROWS and not rows else None)


def _tables(result: Mapping[str, Any]) -> dict[str, list[Any]]:
    tables = {key: value for key, value in result.items() if isinstance(value, list)}
    if "series" in result:
        columns = _flat(result["series"])
        tables["series"] = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if "decisions" in tables:
        tables["nodes"] = [{"pod": one["pod"], **node} for one in tables["decisions"] for node in one.get("nodes", ())]
    return tables


def _flat(row: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in row.items():
        is_nested = isinstance(value, Mapping) and key != "unplaced_by_reason"  # its keys are sentences
        flat |= _flat(value, f"{prefix}{key}.") if is_nested else {prefix + key: value}
    return flat
