"""How much all the memos of one program may hold together."""

from collections import deque
from typing import Any, Protocol

MOST_BYTES = 256 * 2**20
BYTES_OF_AN_ENTRY = 1500  # without its arrays


class _Entry(Protocol):
    was_used: bool


class Budget:
    """The oldest entry makes room, unless it was used since it last came up."""

    def __init__(self) -> None:
        self._queue: deque[tuple[dict[Any, Any], Any, int]] = deque()
        self._spent = 0

    def add(self, entries: dict[Any, Any], key: Any, array_bytes: int) -> None:
        queue, size = self._queue, array_bytes + BYTES_OF_AN_ENTRY
        self._spent += size
        while self._spent > MOST_BYTES and queue:
            held, old_key, old_size = oldest = queue.popleft()
            entry: _Entry | None = held.get(old_key)
            if entry and entry.was_used:
                entry.was_used = False
                queue.append(oldest)
            else:
                held.pop(old_key, None)
                self._spent -= old_size
        queue.append((entries, key, size))
