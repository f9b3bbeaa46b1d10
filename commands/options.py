"""The options that commands share, and how a command ends."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from ..core.diagnostics import Diagnostic

if TYPE_CHECKING:
    from rich.text import Text


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def complete_policy(incomplete: str) -> list[str]:
    """Where no shipped name fits, the shell offers files."""
    from ..dsl.catalog import shipped

    return [name for name in shipped() if name.startswith(incomplete)]


Clusters = Annotated[
    list[str] | None,
    typer.Option(
        "--cluster",
        "-c",
        metavar="PATH",
        help="A dump, a folder of them, or metrics. Repeatable. Default: the project's, else a built-in sample.",
    ),
]
Live = Annotated[bool, typer.Option("--live", help="Read the cluster through your kubectl, and change nothing.")]
KubeContext = Annotated[
    str | None, typer.Option("--context", metavar="NAME", help="The kubectl context to read. Implies --live.")
]
PolicyName = Annotated[
    str | None,
    typer.Option(
        "--policy",
        "-p",
        metavar="POLICY",
        autocompletion=complete_policy,
        help="A shipped name, a policy file or a scheduler config. "
        "Default: the project's, else the shipped one for the pod's scheduler.",
    ),
]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a param. Repeatable.")]
Profile = Annotated[str | None, typer.Option(metavar="NAME", help="Use this profile of the config for every pod.")]
Now = Annotated[
    str | None, typer.Option(metavar="TIME", help="The clock, in RFC 3339. Default: the snapshot's newest observation.")
]
Seed = Annotated[int, typer.Option(metavar="N", help="Fixes what is random.")]
NodeName = Annotated[str | None, typer.Option("--node", metavar="NAME", help="Show this node's arithmetic.")]
Strict = Annotated[bool, typer.Option("--strict", help="Also exit with 1 on a warning, or on something not evaluated.")]
Output = Annotated[Format, typer.Option("--output", "-o", help="The form of the result.")]


def warn(diagnostics: Sequence[Diagnostic]) -> None:
    if diagnostics:
        from ..report.diagnostics import diagnostic_lines
        from ..report.terminal import show

        show(diagnostic_lines(diagnostics), stderr=True)


def finish(
    output: str, text: Callable[[], Iterable["Text"]], document: Callable[[], dict[str, Any]], failed: bool = False
) -> NoReturn:
    if output == Format.JSON:
        from ..report.documents import as_text

        print(as_text(document()))
    else:
        from ..report.terminal import show

        show(text())
    raise typer.Exit(1 if failed else 0)
