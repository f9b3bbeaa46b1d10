"""What a replay found. Times are seconds from its start."""

from msgspec import Struct

from ...core.diagnostics import Diagnostic
from ...engine.results import Note, Readings


class ReplaySummary(Struct, frozen=True):
    seconds: int
    placed: int
    unplaced: int  # still waiting at the end, or gone before they had a node
    mean_wait_seconds: float
    max_wait_seconds: int
    evictions: int
    preemptions: int
    node_hours: float
    batch_core_hours: float
    hot_node_hours: float


class Series(Struct):
    """Each value holds from its time until the next."""

    seconds: list[int] = []
    waiting: list[int] = []
    running: list[int] = []
    nodes_used: list[int] = []
    evictions: list[int] = []  # so far
    batch_cores_published: list[float] = []
    batch_cores_requested: list[float] = []
    measures: dict[str, list[int | float | None]] = {}


class Eviction(Struct, frozen=True):
    at: int
    pod: str
    node: str
    rule: str | None  # an `evict` block, or else
    preemptor: str | None


class Stay(Struct):
    """A pod that needed a node."""

    pod: str
    arrived: int
    waited: int = 0
    node: str | None = None
    left: int | None = None
    message: str | None = None  # why its last try failed, if it never had a node


class Replay(Struct, frozen=True):
    summary: ReplaySummary
    series: Series
    pods: list[Stay]
    evictions: list[Eviction]
    policies: list[str]
    notes: list[Note]
    start: int  # in seconds since 1970
    warnings: list[Diagnostic]
    measures: Readings  # at the end
    mean_measures: Readings  # over time
    failure: str | None = None  # the condition of `--fail-if`
