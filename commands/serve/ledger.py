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
    condition: Condition  # from an attempt before this one
    since: float


class Ledger:
    """Use it under the mirror's lock. A pod comes by the watch and in requests, and the newer of the two counts."""

    def __init__(self, mirror: Mirror, on_release: Callable[[str], None] = lambda cause: None) -> None:
        self._mirror, self._on_release = mirror, on_release
        self._entries: dict[str, _Entry] = {}  # by the pod's key, the oldest first
        self._watched = 0  # the version that the watch of pods has reached
        self._ahead: dict[str, int] = {}  # by the pod's key: the version in a request, until the watch reaches it

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def take_in(self, asked: Change) -> Pod | None:
        """The pod of a request, counted on no node. None if it is known to wait no longer."""
        mirror, key = self._mirror, asked.name
        known = mirror.pods.get(key)
        if asked.value is None or asked.node_name or asked.uid in mirror.gone:
            return None
        is_same = known is not None and known.uid == asked.uid
        is_old = known is not None and 0 < asked.version < max(self._watched, self._ahead.get(key, 0))
        if known and (known.node_name if is_same else is_old):
            return None
        self.release(key, "retried" if is_same else "gone")
        if not is_old:
            mirror.apply(asked)
        if not is_old and asked.version > self._watched:
            self._ahead[key] = asked.version
        return mirror.pods[key]

    def add(self, pod: Pod) -> None:
        """Its placement has just been committed."""
        self._entries[pod.key] = _Entry(pod.uid, _condition(pod), self._mirror.clock())

    def release(self, key: str, cause: str) -> None:
        if self._entries.pop(key, None):
            self._mirror.set_incoming(key, False)
            self._on_release(cause)

    def see(self, change: Change) -> bool:
        """Gives whether the change is older than a request, and so says nothing."""
        if change.kind is not PODS:
            return False
        key, pod = change.name, change.value
        self._watched = max(self._watched, change.version) if change.is_listed else change.version
        if 0 < change.version < self._ahead.get(key, 0):
            return True
        self._ahead.pop(key, None)
        if entry := self._entries.get(key):
            if pod is None or pod.uid != entry.uid:
                self.release(key, "gone")
            elif pod.node_name:
                self.release(key, "bound")
            elif pod.scheduler_reason and _condition(pod) != entry.condition:
                self.release(key, "failed")
        return False

    def expire(self) -> None:
        deadline = self._mirror.clock() - LONGEST_HOLD
        while self._entries and self._entries[oldest := next(iter(self._entries))].since <= deadline:
            self.release(oldest, "expired")


def _condition(pod: Pod) -> Condition:
    return pod.scheduler_reason, pod.scheduler_message
