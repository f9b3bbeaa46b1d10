"""The `schedpolicy` command."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from .console.options import warn
from .console.program import command_first, is_plugin, program
from .core.boundary import bounded
from .core.diagnostics import Diagnostic, InputError
from .core.memory import deep_stack, in_one_stack_block, own_process

CLOSED_PIPE = 141  # as a shell reports a program that SIGPIPE ended

_COMMANDS: dict[str, tuple[str, str, dict[str, Any]]] = {}


def _add(name: str, package: str = "", function: str = "", **options: Any) -> None:
    """A command is a function of `commands/PACKAGE/command.py`. Both have its name, unless others are given."""
    _COMMANDS[name] = package or name, function or name, options


_add("explain")
_add("simulate")
_add("capacity")
_add("diff")
_add("replay")
_add("sweep")
_add("snapshot")
_add("verify")
_add("init")
_add("lint")
_add("fmt")
_add("test", "policy_tests")
_add("eval", "evaluate", "evaluate", context_settings={"ignore_unknown_options": True})
_add("rules", "catalog")
_add("import", "convert", "import_config")
_add("export", "convert", "export_policy")
_add("serve")
_add("lsp")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"schedpolicy {version('schedpolicy')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Kubernetes scheduling policy as data.

    Exit status: 0 fine, 1 the answer is no, 2 unusable input.
    """


def application(first_argument: str = "") -> typer.Typer:
    """If the argument names a command, the others are left out, since declaring them all takes time."""
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=not is_plugin(),  # a shell completes only the first word
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [first_argument] if first_argument in _COMMANDS else _COMMANDS:
        package, function, options = _COMMANDS[name]
        app.command(name, **options)(getattr(import_module(f".commands.{package}.command", __package__), function))
    return app


def main() -> None:
    own_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # By the line, so that a write fails here, where it can be reported, and not at exit.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    try:
        with deep_stack(), bounded(_named_paths(sys.argv[1:])):
            in_one_stack_block(_run)
    except (BrokenPipeError, SystemExit) as stop:
        # Typer and Rich turn a closed pipe into status 1, which would say that the answer is no.
        if not any(isinstance(each, BrokenPipeError) for each in (stop, stop.__context__)):
            raise
        for stream in (1, 2):  # or Python tries again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        sys.exit(CLOSED_PIPE)


def _named_paths(arguments: Sequence[str]) -> Iterator[str]:
    """Whatever could be a path, as in `PATH`, `--cluster=PATH`, `-cPATH`, `PATH=cpu:cores` and `name=PATH`."""
    for argument in arguments:
        attached = argument.partition("=")[2] if argument[:2] == "--" else argument[2:] * (argument[:1] == "-")
        for each in (argument, attached):
            yield from filter(None, (each, each.rpartition("=")[0], each.partition("=")[2]))


def _run() -> None:
    try:
        try:
            arguments = command_first(sys.argv[1:])
            application(*arguments[:1])(arguments, prog_name=program())
        finally:
            if sys.stdout and not sys.stdout.closed:
                sys.stdout.flush()
    except InputError as error:
        warn(error.diagnostics)
        sys.exit(2)
    except BrokenPipeError:
        raise
    except OSError as error:  # such as a full disk
        what = f"use `{error.filename}`" if error.filename else "write the output"
        warn([Diagnostic("unwritable", f"cannot {what}: {(error.strerror or str(error)).lower()}")])
        sys.stdout = None  # or Python tries again as it exits
        sys.exit(2)
