"""The text of `eval` and `rules`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from .terminal import line, table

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


def shipped_lines(policies: Sequence["Shipped"]) -> Iterator[Text]:
    yield from table(([(each.name, "bold"), each.summary] for each in policies), "")
    yield line()
    yield line(("More: schedpolicy rules NAME for its text, with --params for what it lets you set", "dim"))


def params_lines(contents: "Contents") -> Iterator[Text]:
    for param in contents.params:
        yield line((param.name, "bold"), f": {param.type} = ", (param.value, "cyan"))
        yield line((f"    {param.doc}", "dim"))
