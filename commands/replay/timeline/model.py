"""What happens to a snapshot over time. Times are whole seconds from the start."""

from bisect import bisect_right
from dataclasses import dataclass, field

from ....cluster.data.bindings import Bindings
from ....cluster.model import Pod, Snapshot
from ....core.diagnostics import Diagnostic


@dataclass(frozen=True)
class Curve:
    """The usage of one resource. Each amount holds from its time until the next."""

    times: list[int]
    amounts: list[int]
    from_binding: bool = False  # its times count from when the pod gets a node

    def at(self, time: int) -> int | None:
        place = bisect_right(self.times, time)
        return self.amounts[place - 1] if place else None


Usage = dict[str, Curve]  # by resource


@dataclass
class Life:
    """Without a `pod`, it is that of one of the snapshot's."""

    pod: Pod | None = None
    at: int = 0
    lifetime: int | None = None
    leave: int | None = None
    grace: int | None = None
    usage: Usage = field(default_factory=dict)


@dataclass
class Timeline:
    objects: Snapshot  # the snapshot's and the manifests' objects, other than nodes and pods
    lives: dict[str, Life] = field(default_factory=dict)  # by namespace/name
    node_usage: dict[str, Usage] = field(default_factory=dict)
    input_changes: dict[int, Bindings] = field(default_factory=dict)  # by time, after the start
    until: int | None = None
    grace: int = 30
    report_every: int = 60
    report_first: int | None = None
    report_delay: int = 0
    warnings: list[Diagnostic] = field(default_factory=list)

    @property
    def pods(self) -> list[Pod]:
        return [life.pod for life in self.lives.values() if life.pod]
