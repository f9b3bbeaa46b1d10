"""The arguments of `snapshot`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ...console.option_groups import input_options, takes
from ...console.options import DUMPS, Format, Output, WithSecrets, finish, policy_option, warn
from ...core.diagnostics import fail

if TYPE_CHECKING:
    from ...inputs.request import Options
_READER = policy_option("The annotations, fields and inputs that it reads are kept too. Default: the project's.")


@takes("options", input_options, cluster=DUMPS, policy=_READER, settings=None, profile=None, now=None, seed=None)
def snapshot(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Where to write it: a name that ends in .json or .json.gz.")
    ],
    options: "Options",
    anonymize: Annotated[bool, typer.Option("--anonymize", help="Replace names, keeping their order.")] = False,
    with_secrets: WithSecrets = False,
    print_commands: Annotated[
        bool, typer.Option("--print-commands", help="Only print kubectl commands that write a plain dump.")
    ] = False,
    output: Output = Format.TEXT,
) -> None:
    """Save what scheduling reads of a cluster."""
    from ...cluster.sources.live import plain_commands
    from ...inputs import request
    from . import json, overwrite_guard, run, text

    run.check_name(file)
    if print_commands:
        if options.clusters or anonymize or output != Format.TEXT or file.lower().endswith(".gz"):
            advice = "name a `.json` file, and leave out `-c`, `--anonymize` and `-o`"
            raise fail("usage", "`--print-commands` gives commands that write kubectl's own JSON", help=advice)
        print("# This dump holds whole objects, env values included. `schedpolicy snapshot -c` trims it.")
        print("\n".join(plain_commands(file, options.kubectl_flags)))
        return
    options = request.with_project(options)
    named = request.named_profiles(options)
    read, objects = request.read_cluster(options, is_for_saving=True)
    policies = profiles.policies if (profiles := named(read.coverage.version)) else ()
    captured = run.capture(read, objects, policies, anonymize, with_secrets)
    overwrite_guard.check_target(file, captured.json, options, policies, objects)
    run.save(captured, file)
    warn(warnings := request.cluster_warnings(read) + captured.warnings)
    finish(output, lambda: text.capture_lines(captured, file), lambda: json.document(captured, file, warnings))
