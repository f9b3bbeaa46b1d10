"""The pods that we have sent to a node, and that the watch has not yet shown there.

The scheduler starts many decisions before one binding lands, so a watch alone would be a whole burst behind.
"""

from collections.abc import Callable

from msgspec import Struct

from ...cluster.model import Pod
from .changes import PODS, Change
from .mirror import Mirror

# A pod shows no sign while its volume is made, which may take 600 s. Letting go early would break the policy.
LONGEST_HOLD = 15 * 60

Condition = tuple[str | None, str | None]  # the reason and message of `PodScheduled=False`


class _Entry(Struct):
    uid: str
    version: int  # of the pod in the request
    conditions: set[Condition]  # from attempts before this one
    since: float


class Ledger:
    """Use it under the mirror's lock."""

    def __init__(self, mirror: Mirror, on_release: Callable[[str], None] = lambda cause: None) -> None:
        self._mirror, self._on_release = mirror, on_release
        self._entries: dict[str, _Entry] = {}  # by the pod's key, the oldest first

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def add(self, asked: Change, watched: Pod | None) -> None:
        """Of a pod whose placement has just been committed. `watched` is how it stood before the request."""
        conditions = {_condition(pod) for pod in (asked.value, watched) if pod}
        self._entries[asked.name] = _Entry(asked.uid, asked.version, conditions, self._mirror.clock())

    def release(self, key: str, cause: str) -> None:
        if self._entries.pop(key, None):
            self._mirror.set_incoming(key, False)
            self._on_release(cause)

    def see(self, change: Change) -> bool:
        """Gives whether the change is older than the request, and so says nothing."""
        if change.kind is not PODS or (entry := self._entries.get(change.name)) is None:
            return False
        pod: Pod | None = change.value
        if pod is None or pod.uid != entry.uid:
            if 0 < change.version < entry.version:  # of an earlier pod of that name
                return True
            self.release(change.name, "gone")
        elif pod.node_name:
            self.release(change.name, "bound")
        elif 0 < change.version <= entry.version:
            return True
        elif pod.scheduler_reason and _condition(pod) not in entry.conditions:
            self.release(change.name, "failed")
        return False

    def expire(self) -> None:
        deadline = self._mirror.clock() - LONGEST_HOLD
        while self._entries and self._entries[oldest := next(iter(self._entries))].since <= deadline:
            self.release(oldest, "expired")


def _condition(pod: Pod) -> Condition:
    return pod.scheduler_reason, pod.scheduler_message
