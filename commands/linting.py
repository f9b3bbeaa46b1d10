"""`lint`."""

from enum import StrEnum
from typing import Annotated

import typer

from .options import KubeContext, Live, finish, warn
from .targets import Target


class LintFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    JUNIT = "junit"


def lint(
    paths: Annotated[list[str], typer.Argument(help="Policies, scheduler configs, workloads, or folders of them.")],
    clusters: Annotated[
        list[str] | None,
        typer.Option("--cluster", "-c", metavar="PATH", help="Also try filters and scores on this dump. Repeatable."),
    ] = None,
    live: Live = False,
    context: KubeContext = None,
    pods: Annotated[
        list[str] | None,
        typer.Option("--pod", metavar="POD", help="A workload to try them with. Repeatable. Default: the dump's pods."),
    ] = None,
    target: Annotated[
        Target | None, typer.Option(help="Also report what this scheduler cannot run. Default: the project's.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Also exit with 1 on a warning.")] = False,
    output: Annotated[LintFormat, typer.Option("--output", "-o", help="The form of the result.")] = LintFormat.TEXT,
) -> None:
    """Find mistakes in policies, scheduler configs and workloads."""
    from importlib.metadata import version

    from ..report import ci, diagnostics, documents
    from ..tools.inputs import Options
    from ..tools.lint import running

    result = running.lint(
        paths, Options(clusters or (), live=live, context=context), pods or (), target and target.value
    )
    warn(result.warnings)
    found = result.diagnostics
    failed = any(strict or each.severity == "error" for each in found)
    if output == LintFormat.SARIF:
        print(documents.as_text(ci.sarif_document(found, result.rules, version("schedpolicy"))))
    elif output == LintFormat.GITHUB:
        for line in ci.github_lines(found):
            print(line)
    elif output == LintFormat.JUNIT:
        print(ci.junit_text(result.files, found, strict))
    else:
        finish(
            output,
            lambda: diagnostics.lint_lines(len(result.files), found, result.skipped),
            lambda: documents.lint_document(found),
            failed,
        )
    raise typer.Exit(int(failed))
