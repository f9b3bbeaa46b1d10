"""The arguments of `serve`."""

import signal
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ...console.extras import require_serving
from ...console.option_groups import input_options, takes
from ...console.options import Format, policy_option, refuse_empty
from ...core.diagnostics import fail

if TYPE_CHECKING:
    from ...inputs.request import Options


@takes(
    "options",
    input_options,
    policy=policy_option("Default: the project's."),
    context=typer.Option(metavar="NAME", help="The context of the kubeconfig. Default: its current one."),
    kubeconfig=typer.Option(metavar="FILE", help="Default: kubectl's, else the pod's service account."),
    cluster=None,
    live=None,
    now=None,
)
def serve(
    options: "Options",
    shadow: Annotated[
        bool, typer.Option("--shadow", help="Change nothing, and report where the policy differs from real bindings.")
    ] = False,
    schedulers: Annotated[
        list[str] | None,
        typer.Option(
            "--scheduler",
            metavar="NAME",
            help="Judge the pods with this schedulerName. Repeatable. Default: schedpolicy, or with --shadow, "
            "default-scheduler.",
        ),
    ] = None,
    scheduler_config: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The scheduler's config, to name what it overrules. Default: the stock one."),
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port on 127.0.0.1.")] = 8888,
    interval: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, max=3600, help="Between rounds of usage and inputs.")
    ] = 15,
    output: Annotated[
        Format | None,
        typer.Option("--output", "-o", help="The form of the log. Default: text on a terminal, else json."),
    ] = None,
) -> None:
    """Decide real placements, as an extender of kube-scheduler. It is the one command that writes to a cluster."""
    require_serving()
    from ...inputs.data.origins import check_url
    from ...inputs.request import with_project
    from .api_server import ApiServer
    from .login import connect
    from .rulebook import Settings, load_rulebook
    from .server import Server
    from .telemetry import Telemetry

    refuse_empty("--scheduler", *schedulers or ())
    refuse_empty("--scheduler-config", scheduler_config)
    refuse_empty("--context", options.context)
    check_url(options.prometheus)
    options = with_project(options)
    if options.policy in (None, "-"):
        raise fail("usage", "there is no policy file to serve", help="give one with `-p`")
    settings = Settings(options, schedulers or (), scheduler_config, shadow, port, interval)
    load_rulebook(settings, options.version)  # its mistakes come before any login
    telemetry = Telemetry(output == Format.JSON if output else not sys.stdout.isatty())
    server = Server(settings, ApiServer(connect(options.kubeconfig, options.context)), telemetry)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: server.stopping.set())
    server.run()
    raise typer.Exit(int(server.has_failed))
