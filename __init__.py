"""Kubernetes scheduling policy as data.

The names here are the whole Python API. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api.calls import diff, explain, replay, simulate, sweep
    from .api.calls import eval as eval
    from .api.frames import to_frame
    from .api.loading import load_policy, load_snapshot
    from .core.diagnostics import InputError

# Without `eval`, which `import *` would put in the place of Python's own.
__all__ = ["InputError", "diff", "explain", "load_policy", "load_snapshot", "replay", "simulate", "sweep", "to_frame"]

_HOMES = {
    **dict.fromkeys(("diff", "eval", "explain", "replay", "simulate", "sweep"), "api.calls"),
    **dict.fromkeys(("load_policy", "load_snapshot"), "api.loading"),
    "to_frame": "api.frames",
    "InputError": "core.diagnostics",
}


def __getattr__(name: str) -> Any:
    """The command starts faster if NumPy loads only when it is needed."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return list(_HOMES)
