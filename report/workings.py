"""One node's arithmetic, as trees."""

from collections.abc import Iterator

from rich.text import Text

from ..core.quantities import show_number
from ..engine.results import NodeWorkings, Step, Working
from .terminal import line, shortened

_LEAST_ROOM = 30


def tree(step: Step, width: int, lead: str = "  ", under: str = "  ") -> Iterator[Text]:
    value = shortened(step.value, 80)
    text = shortened(step.text, max(width - len(lead) - len(value) - 3, _LEAST_ROOM))
    head = line(
        (lead, "dim"), text, *([" is " if value in ("true", "false") else " = ", (value, "bold")] if value else [])
    )
    below = under + ("│  " if step.steps else "   ")
    extras = [(step.remark, "cyan"), (step.formula and f"= {step.formula}", "dim")]
    spilled = []
    for extra, style in ((extra, style) for extra, style in extras if extra):
        if head.cell_len + 3 + len(extra) <= width:
            head.append_text(line("   ", (extra, style)))
        else:
            spilled.append(line((below, "dim"), (shortened(extra, max(width - len(below), _LEAST_ROOM)), style)))
    yield head
    yield from spilled
    for index, part in enumerate(step.steps, 1):
        is_last = index == len(step.steps)
        yield from tree(part, width, under + ("└─ " if is_last else "├─ "), under + ("   " if is_last else "│  "))


def workings_lines(shown: NodeWorkings, width: int) -> Iterator[Text]:
    node, failed = shown.node, [working for working in shown.workings if working.failed]
    for working in failed:
        verb = "would be" if node.status == "unexamined" else "is"
        yield line(
            (node.name, "bold"), f" {verb} ", ("rejected", "red"), " by ", *_title(working), f": {working.result}"
        )
        yield from _trees(working, width)
    if failed:
        return
    filters = [working for working in shown.workings if working.kind != "score"]
    unscored = ", but the search did not reach it" if node.status == "unexamined" else ""
    yield line((node.name, "bold"), " ", ("passes", "green"), f" every filter{unscored}")
    for working in filters:
        if working.steps:
            yield line(*_title(working), f": {working.result}")
            yield from _trees(working, width)
    if node.total is not None:
        yield line((node.name, "bold"), " scores ", (show_number(node.total), "bold"))
    for working in shown.workings:
        if working.kind == "score":
            yield line(*_title(working), ": ", (working.result, "bold"))
            yield from _trees(working, width)


def _title(working: Working) -> list[tuple[str, str]]:
    return [(working.rule, "bold"), (f" ({working.place})", "dim")]


def _trees(working: Working, width: int) -> Iterator[Text]:
    for step in working.steps:
        yield from tree(step, width)
    yield line()
