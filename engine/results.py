"""What the engine answers, as plain data for `report`."""

from msgspec import Struct

from ..core.frozen import Frozen
from ..dsl.terms.types import Unit

Number = int | float


class Note(Struct, frozen=True):
    level: str
    text: str
    node: str | None = None

    @property
    def fails_strict(self) -> bool:
        return self.level in ("warning", "not_evaluated")

    def __str__(self) -> str:
        return f"{self.node}: {self.text}" if self.node else self.text


class Reading(Struct, frozen=True):
    """What a measure came to."""

    value: Number | None  # None if it is missing, or has failed
    unit: Unit = "plain"
    failed: bool = False


Readings = dict[str, Reading]  # by the measure's name


class RootCause(Struct, frozen=True):
    rule: str  # a policy's rule, or what else stands in the way, such as `ResourceQuota`
    text: str


class Failure(Struct, frozen=True):
    rule: str
    reasons: tuple[str, ...]


class NodeResult(Struct):
    name: str
    status: str  # feasible, rejected or unexamined
    tier: str | None = None
    failures: list[Failure] = []
    scores: dict[str, Number] = {}
    total: Number | None = None

    def reject(self, failure: Failure) -> None:
        self.failures.append(failure)
        self.status = "unexamined" if self.status == "unexamined" else "rejected"


class Rejection(Struct, frozen=True):
    """The nodes that one rule rejected for one reason."""

    rule: str
    reason: str
    count: int
    example: str  # the nearest miss, if the rule measures something
    detail: str | None
    is_nearest: bool


class Step(Struct):
    """One value in a calculation, and the values that it came from."""

    text: str
    value: str
    formula: str | None = None
    remark: str | None = None
    steps: list["Step"] = []


class Working(Struct, frozen=True):
    """How one rule came to its result on one node."""

    kind: str
    rule: str
    place: str
    result: str
    steps: list[Step]
    failed: bool = False


class NodeWorkings(Struct, frozen=True):
    node: NodeResult
    workings: list[Working]


class Lead(Struct, frozen=True):
    """Why one node came before another."""

    winner: str
    loser: str
    margin: Number
    by_rule: dict[str, Number]  # largest first; equal scores are left out
    tiebreak: str | None  # the key that settled equal totals; with none, the name did


class Sample(Struct, frozen=True):
    examined: int
    start: int
    better_nodes: list[str] | None  # unscored, yet ahead of the winner if all are scored; None if that fails


class Candidate(Struct, frozen=True):
    """A node on which preemption would work."""

    node: str
    victims: list[str]
    keys: list[str]  # its `nodes_by` values


class Eviction(Struct, frozen=True):
    pod: str
    keys: list[str]
    evicted: bool
    breaks_budget: bool


class PreemptionResult(Struct, frozen=True):
    node_keys: list[str]  # the source of `nodes_by`
    candidates: list[Candidate]  # the best few, best first
    candidate_count: int
    tied: int
    victim_keys: list[str]
    pods: list[Eviction]  # on the chosen node, in the order in which they were reprieved


class Outcome(Struct):
    pod: str
    outcome: str  # bind, pipeline, hold, preempt or unschedulable
    node: str | None
    message: str | None
    reasons: tuple[str, ...]  # the message's, without their counts
    cause: str | None  # where that is the job or its queue, not the nodes
    victims: list[str]
    waits_for: list[str]  # the terminating pods on a pipelined pod's node
    undone_from: str | None  # the node that it had before its job was undone
    assigned: Frozen[str]


class TierResult(Struct, frozen=True):
    scored: str
    sizes: dict[str, int]  # the feasible nodes of each tier that has any
    better_nodes: list[str]  # in later tiers, yet ahead of the winner if all are scored together


class Edit(Struct, frozen=True):
    """A change to one field of a pod's spec."""

    field: str  # its own name, such as `nodeTaintsPolicy`
    value: str | None  # None takes `was` out
    was: str | None = None
    topology_key: str | None = None  # of the spread constraint, unless it is for every hard one


class ObjectEdit(Struct, frozen=True):
    """A change to another object, such as a Queue."""

    kind: str
    name: str  # with its namespace, if it has one
    field: str | None  # such as `capability.cpu`; None deletes the object
    value: str | None
    was: str | None = None

    def __str__(self) -> str:
        if self.field is None:
            return f"deleting the {self.kind} {self.name}"
        return f"{self.field}: {self.value} instead of {self.was} in the {self.kind} {self.name}"


class NewNodes(Struct, frozen=True):
    count: int
    pool: str | None  # a label, as `key=value`
    zone: str | None  # if it has to be that one
    like: str  # a node that is copied
    option: str  # as after `--add-nodes`
    rivals: int  # the other pods that wait, and may take the room first


class Fix(Struct, frozen=True):
    """Changes that together would admit a pod to a node, or for `weights`, make that node win."""

    node: str
    requests: dict[str, int] = {}
    tolerations: list[dict[str, str]] = []
    labels: dict[str, str | None] = {}  # of the node; None takes one off
    params: dict[str, str] = {}  # as after `--set`
    weights: dict[str, int] = {}
    or_less: bool = False  # the least requests fit too
    edits: list[Edit] = []
    uncordon: bool = False
    add_nodes: NewNodes | None = None
    waiting: int = 0  # the workload's pods that lack a node; 0 if the pod has one, and another was asked about
    places: int = 0  # how many of those it places
    or_more: bool = False  # there were too many to try them all
    victims: list[str] = []
    objects: list[ObjectEdit] = []


class Explanation(Outcome):
    policy: str
    notes: list[Note] = []
    current_node: str | None = None  # where the snapshot has this pod
    scheduler_message: str | None = None  # what its real scheduler last said
    assumed: str | None = None
    own_cause: RootCause | None = None  # why it found no node at its own turn
    # The rest is filled in only where the decision is explained in full.
    nodes: list[NodeResult] | None = None
    ranked: list[NodeResult] = []  # the scored nodes, best first
    weights: dict[str, int] = {}
    tied: int = 1
    real_tiebreak: str = ""  # how its real scheduler settles a tie
    lead: Lead | None = None
    rejections: list[Rejection] = []
    sample: Sample | None = None
    tiers: TierResult | None = None
    preemption: PreemptionResult | None = None
    workings: NodeWorkings | None = None
    fixes: list[Fix] | None = None  # None if none were looked for

    @property
    def root_cause(self) -> RootCause | None:
        """None if it is placed."""
        if self.undone_from:
            return RootCause("gang", f"Its pods bind only together: {(self.cause or '').removesuffix('.')}.")
        return self.own_cause


class Allocation(Struct, frozen=True):
    requested: int
    allocatable: int
    histogram: list[int]  # the nodes that have the resource, by tenths of it requested
