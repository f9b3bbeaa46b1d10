"""The arguments of `serve`."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from ...console.extras import require_serving
from ...console.option_groups import input_options, takes
from ...console.options import Format, policy_option, refuse_empty
from ...core.diagnostics import fail
from ...core.memory import keep_pauses_short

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
    # As a container's first process, it would ignore SIGTERM for as long as it has no handler.
    with _on_signals(sys.exit, signal.SIGTERM):
        from ...inputs.data.binding import files_named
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
        if options.policy is None:
            raise fail("usage", "there is no policy to serve", help="give one with `-p`")
        _refuse_pipes(options.policy, scheduler_config, *files_named(options.inputs).values())
        if sys.stdout is None:
            raise fail("unwritable", "cannot write the log: standard output is closed")
        settings = Settings(options, schedulers or (), scheduler_config, shadow, port, interval)
        load_rulebook(settings, options.version)  # its mistakes come before any login
        telemetry = Telemetry(output == Format.JSON if output else not sys.stdout.isatty())
        server = Server(settings, ApiServer(connect(options.kubeconfig, options.context)), telemetry)
    telemetry.on_write_error = server.stopping.set
    if telemetry.write_error is None:
        with _on_signals(server.stopping.set, signal.SIGTERM, signal.SIGINT):
            keep_pauses_short()
            server.run()
    telemetry.close()
    raise telemetry.write_error or typer.Exit(int(server.has_failed))


def _refuse_pipes(*names: str | None) -> None:
    for name in filter(None, names):
        if name == "-" or (os.path.exists(name) and not (os.path.isfile(name) or os.path.isdir(name))):
            message = f"`{name}` can be read only once, and `serve` reads its files again to follow edits"
            raise fail("usage", message, help="save it as a file")


@contextmanager
def _on_signals(stop: Callable[[], None], *numbers: int) -> Iterator[None]:
    before = {number: signal.signal(number, lambda *_: stop()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
