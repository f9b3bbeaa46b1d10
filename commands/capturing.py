"""`snapshot` and `verify`."""

from typing import Annotated

import typer

from ..core.diagnostics import fail
from .options import Format, KubeContext, Live, Now, Output, PolicyName, Profile, Settings, Strict, finish, warn

Dumps = Annotated[
    list[str] | None,
    typer.Option("--cluster", "-c", metavar="PATH", help="A dump, a folder of them, or metrics. Repeatable."),
]


def snapshot(
    file: Annotated[str, typer.Argument(help="Where to write it: a name that ends in .json or .json.gz.")],
    cluster: Dumps = None,
    live: Live = False,
    context: KubeContext = None,
    policy: Annotated[
        str | None,
        typer.Option("--policy", "-p", metavar="POLICY", help="Also keep the annotations and labels that this reads."),
    ] = None,
    anonymize: Annotated[bool, typer.Option("--anonymize", help="Replace names, keeping their order.")] = False,
    print_commands: Annotated[
        bool, typer.Option("--print-commands", help="Only print kubectl commands that write a plain dump.")
    ] = False,
    output: Output = Format.TEXT,
) -> None:
    """Save what scheduling reads of a cluster."""
    from ..cluster.live import plain_commands
    from ..report import capturing as report
    from ..tools import capturing, inputs

    capturing.check_name(file)
    if print_commands:
        if cluster or anonymize or output != Format.TEXT or file.lower().endswith(".gz"):
            mend = "name a `.json` file, and leave out `-c`, `--anonymize` and `-o`"
            raise fail("usage", "`--print-commands` gives commands that write kubectl's own JSON", help=mend)
        print("# This dump holds whole objects, env values included. `schedpolicy snapshot -c` trims it.")
        print("\n".join(plain_commands(file, context)))
        return
    options = inputs.with_project(inputs.Options(cluster or (), policy, live=live, context=context))
    profiles = inputs.named_profiles(options)
    read, objects = inputs.read_cluster(options)
    captured = capturing.capture(read, objects, profiles.policies if profiles else (), anonymize)
    capturing.save(captured, file)
    warn(warnings := inputs.cluster_warnings(read) + captured.warnings)
    finish(
        output, lambda: report.capture_lines(captured, file), lambda: report.capture_document(captured, file, warnings)
    )


def verify(
    cluster: Dumps = None,
    live: Live = False,
    context: KubeContext = None,
    policy: PolicyName = None,
    settings: Settings = None,
    profile: Profile = None,
    now: Now = None,
    strict: Strict = False,
    output: Output = Format.TEXT,
) -> None:
    """Check the answers against what the real scheduler did."""
    from ..engine import verifying
    from ..report import capturing as report
    from ..report import explanation, terminal
    from ..tools import inputs
    from ..tools.policies import SHIPPED_BY_SCHEDULER, default_profiles

    options = inputs.Options(cluster or (), policy, settings or (), profile, now, live=live, context=context)
    options = inputs.with_project(options)
    clock, profiles = inputs.parse_now(now), inputs.named_profiles(options)
    read, _ = inputs.read_cluster(options)
    known = [pod for pod in read.pods if pod.scheduler_name in SHIPPED_BY_SCHEDULER]
    chosen = profiles or default_profiles(known, options.settings)
    result = verifying.verify(read, chosen.route, chosen.serves if profiles else set(known).__contains__, clock)
    warn(warnings := chosen.warnings + inputs.cluster_warnings(read) + result.warnings)
    total = result.pending + result.bound
    finish(
        output,
        lambda: report.verification_lines(result, explanation.context(result.now, False), terminal.width()),
        lambda: report.verification_document(result, warnings),
        failed=bool(
            total[verifying.DIFFER] or (strict and (total[verifying.NOT_EVALUATED] or inputs.has_doubts(warnings)))
        ),
    )
