"""One node's arithmetic, as trees."""

from collections.abc import Iterator

from rich.text import Text

from ..core.quantities import show_number
from ..engine.results import NodeWorkings, Step, Working
from .terminal import line, shortened, wrapped

_LEAST_ROOM, _LONGEST = 30, 160


def tree(step: Step, width: int, lead: str = "  ", under: str = "  ") -> Iterator[Text]:
    value = shortened(step.value, 80)
    below = line((under + ("│  " if step.steps else "   "), "dim"))
    verb = " is " if value in ("true", "false") else " = "
    rows = [line((lead, "dim"), shortened(step.text, _LONGEST), verb if value else "", (value, "bold"))]
    for extra, style in ((step.formula and f"= {step.formula}", "dim"), (step.remark and f"({step.remark})", "cyan")):
        if extra and rows[-1].cell_len + 3 + len(extra) <= width:
            rows[-1].append_text(line("   ", (extra, style)))
        elif extra:
            rows.append(line(below, (shortened(extra, _LONGEST), style)))
    for row in rows:
        yield from wrapped(row, max(width, len(below) + _LEAST_ROOM), line(below, "  "))
    for index, part in enumerate(step.steps, 1):
        is_last = index == len(step.steps)
        yield from tree(part, width, under + ("└─ " if is_last else "├─ "), under + ("   " if is_last else "│  "))


def workings_lines(shown: NodeWorkings, width: int, is_filtered: bool) -> Iterator[Text]:
    node, failed = shown.node, [working for working in shown.workings if working.failed]
    for working in failed:
        verb = "would be" if node.status == "unexamined" else "is"
        yield line(
            (node.name, "bold"), f" {verb} ", ("rejected", "red"), " by ", *_title(working), f": {working.result}"
        )
        yield from _trees(working, width)
        yield line()
    if failed:
        return
    filters = [working for working in shown.workings if working.kind != "score"]
    unscored = ", but the search did not reach it" if node.status == "unexamined" else ""
    unscored += (
        "" if node.tier is None else f", and is in tier {node.tier}" + ", which was not scored" * (node.total is None)
    )
    verdict = line(("passes", "green"), " every filter") if is_filtered else "is taken as feasible"
    yield line((node.name, "bold"), " ", verdict, unscored)
    for working in filters:
        if working.steps:
            yield line(*_title(working), f": {working.result}")
            yield from _trees(working, width)
            yield line()
    if not any(working.steps for working in filters):
        yield line()
    if node.total is not None:
        yield line((node.name, "bold"), " scores ", (show_number(node.total), "bold"))
    for working in shown.workings:
        if working.kind == "score":
            yield from working_lines(working, width)
            yield line()


def working_lines(working: Working, width: int) -> Iterator[Text]:
    yield line(*_title(working), ": ", (working.result, "bold"))
    yield from _trees(working, width)


def _title(working: Working) -> list[tuple[str, str]]:
    return [(working.rule, "bold"), (f" ({working.place})", "dim")]


def _trees(working: Working, width: int) -> Iterator[Text]:
    for step in working.steps:
        yield from tree(step, width)
