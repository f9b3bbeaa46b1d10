"""Checks that an optional library is installed, before the run that needs it."""

import os
import shlex
import sys
from importlib.util import find_spec

from ..core.diagnostics import fail
from .program import program


def require_plots() -> None:
    _require("`-o html`", "matplotlib", "html", "matplotlib")


def require_dask() -> None:
    _require("`--dask`", "distributed", "dask", "'dask[distributed]'")


def require_server() -> None:
    _require("the language server", "pygls", "lsp", "'pygls>=2,<4'")


def require_serving() -> None:
    for module in ("lightkube", "prometheus_client"):
        _require("`serve`", module, "serve", "'lightkube>=1.0.2,<1.1' prometheus-client")


def _require(feature: str, module: str, extra: str, requirement: str) -> None:
    if find_spec(module) is None:
        advice = f"install schedpolicy with its `{extra}` extra, or run `pip install {requirement}` in its environment"
        raise fail("missing-extra", f"{feature} needs `{module}`, which is not installed", help=advice)


def typed_command() -> str:
    return " ".join(map(_shell_word, [*program().split(), *sys.argv[1:]]))


def _shell_word(word: str) -> str:
    """On one line, whatever it holds: `$'...'` is how a shell spells a newline."""
    if word.isprintable():
        return shlex.quote(word)
    plain = (c if c.isprintable() and c not in "\\'" else "".join(f"\\{b:03o}" for b in os.fsencode(c)) for c in word)
    return f"$'{''.join(plain)}'"
