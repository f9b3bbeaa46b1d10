"""Commands for those who write policies."""

from typing import Annotated

import typer

from .options import Format, Output, Strict, finish


def lint(
    paths: Annotated[list[str], typer.Argument(help="Policies, scheduler configs, or folders of them.")],
    strict: Strict = False,
    output: Output = Format.TEXT,
) -> None:
    """Find mistakes in policies and scheduler configs."""
    from ..report import diagnostics, documents
    from ..tools import lint as linting

    result = linting.lint(paths)
    finish(
        output,
        lambda: diagnostics.lint_lines(result.files, result.diagnostics),
        lambda: documents.lint_document(result.diagnostics),
        failed=any(strict or found.severity == "error" for found in result.diagnostics),
    )


def rules(
    name: Annotated[str | None, typer.Argument(help="A shipped policy, such as kube.fit.")] = None,
    params: Annotated[bool, typer.Option("--params", help="List its params, inherited ones too.")] = False,
    output: Output = Format.TEXT,
) -> None:
    """List the shipped policies, or print one."""
    from ..report import documents, listings, terminal
    from ..tools import shipped

    if name is None:
        policies = shipped.list_shipped()
        finish(output, lambda: listings.shipped_lines(policies), lambda: documents.shipped_document(policies))
    contents = shipped.contents(name)
    finish(
        output,
        lambda: listings.params_lines(contents) if params else map(terminal.line, contents.policy.text.splitlines()),
        lambda: documents.contents_document(contents),
    )
