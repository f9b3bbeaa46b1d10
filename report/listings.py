"""The text of `eval` and `rules`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from .terminal import line, table, wrapped

if TYPE_CHECKING:
    from ..engine.results import Evaluation
    from ..tools.shipped import Contents, Shipped


def evaluation_lines(evaluation: "Evaluation", width: int) -> Iterator[Text]:
    if evaluation.working:
        from .workings import tree

        yield from tree(evaluation.working, width, "", "")
    else:
        yield from table(
            ([*[(each.node or "", "bold")] * bool(each.node), each.shown] for each in evaluation.results), ""
        )


def shipped_lines(policies: Sequence["Shipped"], width: int) -> Iterator[Text]:
    under = line(" " * (max(len(each.name) for each in policies) + 2))
    for row in table(([(each.name, "bold"), each.summary] for each in policies), ""):
        yield from wrapped(row, width, under)
    yield line()
    yield line(("More: rules NAME for its text, with --params for what it lets you set", "dim"))


def params_lines(contents: "Contents", width: int) -> Iterator[Text]:
    if not contents.params:
        yield line(f"{contents.policy.name} has no params")
    for param in contents.params:
        for text in (
            line((param.name, "bold"), " = ", (param.value, "cyan")),
            line(f"    {param.doc}"),
            line((f"    type: {param.type}", "dim")),
        ):
            yield from wrapped(text, width, line("    "))
