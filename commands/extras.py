"""Checks that an optional library is installed, before the run that needs it."""

import shlex
import sys
from importlib.util import find_spec

from ..core.diagnostics import fail


def require_plots() -> None:
    _require("`-o html`", "matplotlib", "html", "matplotlib")


def require_dask() -> None:
    _require("`--dask`", "distributed", "dask", "'dask[distributed]'")


def require_server() -> None:
    _require("the language server", "pygls", "lsp", "'pygls>=2,<4'")


def _require(feature: str, module: str, extra: str, requirement: str) -> None:
    if find_spec(module) is None:
        mend = f"install schedpolicy with its `{extra}` extra, or run `pip install {requirement}` in its environment"
        raise fail("missing-extra", f"{feature} needs `{module}`, which is not installed", help=mend)


def typed_command() -> str:
    return shlex.join(["schedpolicy", *sys.argv[1:]])
