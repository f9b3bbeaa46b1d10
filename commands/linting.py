"""`lint`."""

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


def register(app: typer.Typer) -> None:
    app.command()(lint)
