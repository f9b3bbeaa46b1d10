"""The arguments of `import` and `export`."""

import sys
from io import TextIOWrapper
from typing import Annotated, Any

import typer

from ...console.options import VERSION_SETTING, Settings, Target, refuse_empty, warn


def import_config(
    config: Annotated[str, typer.Argument(metavar="CONFIG", help="A scheduler config, a file that holds one, or -.")],
    profile: Annotated[str | None, typer.Option(metavar="NAME", help="The profile, if the config has several.")] = None,
    settings: Annotated[list[str] | None, VERSION_SETTING] = None,
) -> None:
    """Print a scheduler's config as a policy."""
    from . import run

    text, warnings = run.import_config(config, profile, settings or ())
    warn(warnings)
    print(text, end="")


def _for_extender(flags: str, metavar: str | None, help: str) -> Any:
    return typer.Option(*flags.split(), metavar=metavar, help=help, rich_help_panel="With --to extender")


def export_policy(
    policy: Annotated[
        str, typer.Argument(metavar="POLICY", help="A shipped name, a policy file, a scheduler config, or -.")
    ],
    target: Annotated[Target | None, typer.Option("--to", help="The scheduler. Default: the project's target.")] = None,
    settings: Settings = None,
    merge: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write into this config, and keep its other settings.")
    ] = None,
    profile: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The profile's schedulerName. Default: the imported one, or the target's."),
    ] = None,
    image: Annotated[str | None, _for_extender("--image", "NAME", "The image of schedpolicy.")] = None,
    scheduler_image: Annotated[
        str | None,
        _for_extender("--scheduler-image", "NAME", "The image of kube-scheduler. Default tag: the policy's version."),
    ] = None,
    namespace: Annotated[
        str | None, _for_extender("--namespace -n", "NAME", "Where it runs. Default: kube-system.")
    ] = None,
    shadow: Annotated[
        bool, _for_extender("--shadow", None, "Run no scheduler, and only report where the policy differs.")
    ] = False,
    inputs: Annotated[
        list[str] | None, _for_extender("--input", "NAME=FILE", "Mount this file for a policy's input. Repeatable.")
    ] = None,
    prometheus: Annotated[
        str | None, _for_extender("--prometheus", "URL", "The server on which the pod runs the queries of inputs.")
    ] = None,
) -> None:
    """Print a policy as a scheduler's config, or as manifests that run it. A line that cannot run is named instead."""
    from . import run
    from .extender.run import Deployment

    refuse_empty("--merge", merge)
    refuse_empty("--profile", profile)
    refuse_empty("--namespace", namespace)
    refuse_empty("--prometheus", prometheus)
    deployment = Deployment(image, scheduler_image, namespace, shadow, inputs or (), prometheus)
    result = run.export_policy(policy, target, settings or (), merge, profile, deployment)
    warn(result.warnings + result.obstacles)
    if result.obstacles:
        raise typer.Exit(1)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # a merged file keeps its own line ends
    print(result.text, end="")
