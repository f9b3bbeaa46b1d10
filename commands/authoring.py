"""`rules`."""

from typing import Annotated

import typer

from ..core.diagnostics import fail
from .options import Format, Output, finish


def rules(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A shipped policy, such as kube.fit.")] = None,
    params: Annotated[bool, typer.Option("--params", help="List its params, inherited ones too.")] = False,
    output: Output = Format.TEXT,
) -> None:
    """List the shipped policies, or print one."""
    from ..report import documents, listings, terminal
    from ..tools import shipped

    width = terminal.width()
    if name is None:
        if params:
            raise fail(
                "usage", "`--params` lists those of one policy", help="name it, as in `rules kube.default --params`"
            )
        policies = shipped.list_shipped()
        finish(output, lambda: listings.shipped_lines(policies, width), lambda: documents.shipped_document(policies))
    contents = shipped.contents(name)
    text = map(terminal.line, contents.policy.text.splitlines())
    finish(
        output,
        lambda: listings.params_lines(contents, width) if params else text,
        lambda: documents.contents_document(contents),
    )
