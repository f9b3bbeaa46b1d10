"""The options that commands share, and how a command ends."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from ..core.diagnostics import Diagnostic, fail
from .program import respelt

if TYPE_CHECKING:
    from msgspec import Struct
    from rich.text import Text


MOST_SEEDS = 1000


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def complete_policy(incomplete: str) -> list[str]:
    """Where no shipped name fits, the shell offers files."""
    from ..dsl.linker.catalog import shipped

    return [name for name in shipped() if name.startswith(incomplete)]


def cluster_option(more: str) -> Any:
    return typer.Option(
        "--cluster", "-c", metavar="PATH", help=f"A dump, a folder or archive of them, or metrics. Repeatable. {more}"
    )


def policy_option(more: str) -> Any:
    meaning = f"A shipped name, a policy file or a scheduler config. {more}"
    return typer.Option("--policy", "-p", metavar="POLICY", autocompletion=complete_policy, help=meaning)


def seeds_option(meaning: str) -> Any:
    return typer.Option(metavar="N", min=1, max=MOST_SEEDS, help=f"{meaning}, counting up from --seed.")


OUTPUT = typer.Option("--output", "-o", help="The form of the result.")

Output = Annotated[Format, OUTPUT]

Workloads = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="WORKLOAD",
        help="Manifests, folders of them, - or namespace/name. Default: the cluster's pending pods.",
    ),
]

Settings = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a param. Repeatable.")]

VERSION_SETTING = typer.Option(
    "--set", metavar="version=N", help="The version of Kubernetes. Default: a cluster's, the project's, or 1.34."
)

NodeName = Annotated[str | None, typer.Option("--node", metavar="NAME", help="Show this node's arithmetic.")]

WithSecrets = Annotated[
    bool, typer.Option("--with-secrets", help="Save or send even the fields and inputs that can hold secrets.")
]
Strict = Annotated[bool, typer.Option("--strict", help="Also exit with 1 on a warning, or on something not evaluated.")]


def fail_if_option(example: str) -> Any:
    return typer.Option(metavar="EXPRESSION", help=f"Exit with 1 if this holds or is unknown, as in '{example}'.")


FailIf = Annotated[str | None, fail_if_option("measures.cost > 100")]


def refuse_empty(flag: str, *values: str | None) -> None:
    """An unset shell variable must not pass for the default."""
    if any(value is not None and not value.strip() for value in values):
        raise fail("usage", f"`{flag}` is empty", help="give it a value, or leave it out")


def warn(diagnostics: Sequence[Diagnostic]) -> None:
    if diagnostics:
        from ..report.diagnostics import diagnostic_lines
        from ..report.terminal import screen_width, show

        show(diagnostic_lines(list(map(respelt, diagnostics)), screen_width(stderr=True)), stderr=True)


def finish(
    output: str,
    text: Callable[[], Iterable["Text"]],
    document: Callable[[], "Struct"],
    failed: bool = False,
    **others: Callable[[], str],
) -> NoReturn:
    """Only the form that was asked for is made. `others` are a command's further forms, by name."""
    if output == Format.TEXT:
        from ..report.terminal import show

        show(text())
    elif output == Format.JSON:
        from ..report.json import as_text

        print(as_text(document()))
    elif printed := others[output]():
        print(printed.removesuffix("\n"))
    raise typer.Exit(int(failed))


class Target(StrEnum):
    KUBE = "kube"
    EKS = "eks"
    KOORDINATOR = "koordinator"
    VOLCANO = "volcano"
    EXTENDER = "extender"


DUMPS = cluster_option("Default: the project's.")
