"""Kubernetes scheduling policy as data.

The names here are the whole Python API. Every other module is private.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import InputError, explain, load_policy, load_snapshot, simulate

__all__ = ["InputError", "explain", "load_policy", "load_snapshot", "simulate"]


def __getattr__(name: str) -> Any:
    """The command starts faster if NumPy and Lark load only when they are needed."""
    if name not in __all__:
        raise AttributeError(name)
    from . import api

    return getattr(api, name)
