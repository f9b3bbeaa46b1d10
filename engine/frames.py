"""The rows that compiled code runs over."""

from collections.abc import Callable
from typing import Any

from .columns import Array, Value


class Frame:
    """A root frame holds the variables. A loop makes a child, whose `item` is the loop's variable.

    `up` gives each row's row in the parent. It is None where the rows are the parent's, or need none of its columns.
    """

    __slots__ = ("cache", "item", "parent", "size", "up")

    def __init__(self, size: int, item: Any, parent: Any = None, up: Array | None = None) -> None:
        self.size = size
        self.item = item
        self.parent = parent
        self.up = up
        self.cache: dict[object, Value] = {}


Code = Callable[[Frame], Value]


class Scope:
    """What the compiler knows of a frame: the variable that it binds, and the code already made for it."""

    def __init__(self, variable: str = "", parent: "Scope | None" = None) -> None:
        self.variable = variable
        self.parent = parent
        self.code: dict[object, Code] = {}


def once_per_frame(code: Code) -> Code:
    def run(frame: Frame) -> Value:
        cache = frame.cache
        if code not in cache:
            cache[code] = code(frame)
        return cache[code]

    return run
