"""`test` and `init`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..core.diagnostics import fail
from .options import OUTPUT, Format, Output, finish, refuse_empty, warn


class ResultFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    JUNIT = "junit"


def test(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Files named *.test.yaml, or folders of them. Default: this folder."),
    ] = None,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="List the rules and branches that no case reached.")
    ] = False,
    min_coverage: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="As --coverage, and exit with 1 if less is reached.")
    ] = None,
    output: Annotated[ResultFormat, OUTPUT] = ResultFormat.TEXT,
) -> None:
    """Run policy tests."""
    from ..report import terminal, testing
    from ..tools.testing.running import run_tests

    run = run_tests(paths or ["."], _percentage(min_coverage) if min_coverage is not None else 0 if coverage else None)
    warn(run.warnings)
    finish(
        output,
        lambda: testing.run_lines(run, terminal.width()),
        lambda: testing.run_document(run),
        failed=bool(run.failed or (run.coverage and not run.coverage.is_enough)),
        junit=lambda: testing.run_junit(run),
    )


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Where to start it. It is made if need be.")
    ] = Path(),
    install_from: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE",
            help="The URL or path from which CI installs schedpolicy. Default: where this one is from.",
        ),
    ] = None,
    output: Output = Format.TEXT,
) -> None:
    """Start a project. It has settings, a policy, its test and a GitHub workflow."""
    from ..report.documents import diagnostics_json
    from ..report.terminal import line
    from ..tools.scaffolding import scaffold

    refuse_empty("--install-from", install_from)
    made = scaffold(folder, install_from)
    warn(made.warnings)
    finish(
        output,
        lambda: [*(line(f"wrote {file}") for file in made.files), line(f"CI installs from {made.install_from}")],
        lambda: {"files": made.files, "install_from": made.install_from, "warnings": diagnostics_json(made.warnings)},
    )


def _percentage(text: str) -> float:
    number = text.removesuffix("%")
    if not (number.replace(".", "", 1).isdecimal() and float(number) <= 100):
        raise fail("usage", f"`--min-coverage` cannot be `{text}`", help="give a percentage from 0 to 100")
    return float(number)
