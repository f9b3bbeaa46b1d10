"""Options that several commands take together. Each group is declared once, as a function of its options."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.diagnostics import fail
from .options import Settings, cluster_option, policy_option, refuse_empty
from .program import is_plugin

if TYPE_CHECKING:
    from ..cluster.workloads.manifests import Manifests
    from ..inputs.request import Options

Command = Callable[..., None]


def takes(name: str, group: Callable[..., object], **changes: object) -> Callable[[Command], Command]:
    """Offers the group's options in the place of the command's parameter `name`, which gets what the group returns.

    A change gives one option another `typer.Option`, or with None leaves it out.
    """
    offered = {key: each for key, each in signature(group).parameters.items() if changes.get(key, True)}
    for key in offered.keys() & changes.keys():
        offered[key] = offered[key].replace(annotation=Annotated[offered[key].annotation.__origin__, changes[key]])

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            given[name] = group(**{key: given.pop(key) for key in offered})
            command(**given)

        own = signature(command).parameters.values()
        spliced = [new for old in own for new in (offered.values() if old.name == name else [old])]
        # Typer reads both of these.
        run.__dict__["__signature__"] = Signature([each.replace(kind=Parameter.KEYWORD_ONLY) for each in spliced])
        run.__annotations__ = {each.name: each.annotation for each in spliced}
        return run

    return decorate


def input_options(
    cluster: Annotated[list[str] | None, cluster_option("Default: the project's, else a built-in sample.")] = None,
    live: Annotated[bool, typer.Option("--live", help="Read the cluster with your kubectl. Changes nothing.")] = False,
    context: Annotated[
        str | None, typer.Option(metavar="NAME", help="The kubectl context to read. Implies --live.")
    ] = None,
    kubeconfig: Annotated[
        str | None, typer.Option(metavar="FILE", help="The kubeconfig that kubectl is to use. Implies --live.")
    ] = None,
    policy: Annotated[
        list[str] | None, policy_option("Default: the project's, else the shipped one for the pod's scheduler.")
    ] = None,
    settings: Settings = None,
    inputs: Annotated[
        list[str] | None,
        typer.Option("--input", metavar="NAME=FILE", help="Bind a policy's input to CSV, JSON or YAML. Repeatable."),
    ] = None,
    prometheus: Annotated[
        str | None, typer.Option(metavar="URL", help="The server that runs the queries of a policy's inputs.")
    ] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use only this profile of the config, by its schedulerName.")
    ] = None,
    now: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="The clock, in RFC 3339. Default: the snapshot's newest observation."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes what is random.")] = 0,
) -> "Options":
    from ..inputs.request import Options

    # `-p` is read as a list, since the parser would silently keep only the last.
    if policy and len(policy) > 1:
        advice = "put the configs in one file, parted by `---`, or write a policy that `extends` the others"
        raise fail("usage", "`--policy` can be given only once", help=advice)
    chosen = policy[0] if policy else None
    refuse_empty("--cluster", *cluster or ())
    refuse_empty("--policy", chosen)
    refuse_empty("--profile", profile)
    refuse_empty("--kubeconfig", kubeconfig)
    return Options(
        cluster or (),
        chosen,
        settings or (),
        profile,
        now,
        seed,
        live=live,
        context=context,
        kubeconfig=kubeconfig,
        prefers_live=is_plugin(),
        inputs=inputs or (),
        prometheus=prometheus,
    )


def manifest_options(
    namespace: Annotated[
        str | None,
        typer.Option(
            "--namespace",
            "-n",
            metavar="NAME",
            help="The namespace of names, and of manifests that have none. With --live, the context's is the default.",
        ),
    ] = None,
    as_new: Annotated[
        bool, typer.Option("--as-new", help="Place each manifest as a further copy, not as a change to what runs.")
    ] = False,
    replicas: Annotated[
        str | None, typer.Option(metavar="N|max", help="Give the workload this many replicas, or as many as fit.")
    ] = None,
) -> "Manifests":
    from ..cluster.store import NAMESPACE_NAME
    from ..cluster.workloads.manifests import Manifests

    refuse_empty("--namespace", namespace)
    if namespace and not re.fullmatch(NAMESPACE_NAME, namespace):
        raise fail("usage", f"`{namespace}` cannot be a namespace", help="use lower-case letters, digits and `-`")
    if replicas is None or replicas == "max":
        return Manifests(namespace, not as_new, "max" if replicas else None)
    if not re.fullmatch(r"[0-9]{1,9}", replicas):
        raise fail("usage", f"`--replicas` cannot be `{replicas}`", help="give a whole number, or `max`")
    return Manifests(namespace, not as_new, int(replicas))
