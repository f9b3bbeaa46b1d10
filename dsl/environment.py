"""What a policy may read: the variables that blocks give it, and the facts that its caller declares."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ..core.diagnostics import Diagnostic
from .terms.fields import FieldRead
from .terms.types import (
    BOOL,
    CLUSTER,
    FLOAT,
    INT,
    NODE,
    POD,
    READINGS,
    RESOURCES,
    TEXT,
    TIME,
    Field,
    List,
    Map,
    Number,
    Record,
    Text,
    maybe,
    record,
)

REQUIREMENT = record(
    "Requirement",
    key=Field(TEXT, "the label's key"),
    operator=Field(Text(("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")), "`matchLabels` is read as `In`"),
    values=Field(List(TEXT), "empty for `Exists` and `DoesNotExist`"),
)
SELECTOR = List(REQUIREMENT)

_OUTCOMES = ("found", "short", "unreachable", "invalid_pools", "stopped")
_ERRORS = ("selector_error", "class_error", "too_many", "broken_constraint", "incomplete_pool", "invalid_pool")
ALLOCATION = record(
    "Allocation",
    outcome=Field(Text(_OUTCOMES + _ERRORS), "how the search for devices ended"),
    choices=Field(List(INT), "if found: the position of the alternative that meets each `firstAvailable`"),
    claim=Field(TEXT, "the `name` of the claim that is at fault; empty if no single one is"),
    request=Field(TEXT, "the same for the request"),
    subject=Field(TEXT, "the selector, attribute, class, pool or device that is in the way"),
    error=Field(TEXT, "what is wrong with that selector or pool"),
    number=Field(INT, "how many devices are wanted; after a selector's error, its place in its list"),
    matching=Field(INT, "if short: how many devices pass that request's selectors"),
    tainted=Field(INT, "how many of those have a taint that it does not tolerate"),
    taken=Field(List(TEXT), "the names of those that are in use"),
)
SEARCH = record(
    "Search",
    start=Field(INT, "the position at which it began"),
    examined=Field(INT, "the feasible nodes that it kept, plus the nodes that it rejected"),
    stopped=Field(BOOL, "it met one feasible node more than it wanted"),
    nominated=Field(BOOL, "it took the pod's nominated node, and so examined nothing"),
    selected=Field(INT, "the position of the node that this policy chose last"),
)
PREEMPTION = record(
    "Preemption",
    found=Field(BOOL, "it found a node"),
    node=maybe(TEXT, "the name of that node"),
    victims=Field(INT, "how many pods it would evict there"),
    refusal=maybe(TEXT, "why the pod may not preempt"),
    final=Field(INT, "how many nodes reject the pod whatever is evicted"),
    victimless=Field(INT, "how many of the others have no pod that may be evicted"),
    reasons=Field(Map(INT), "how many of the rest give each reason once all such pods are gone"),
)
FAILURE = record(
    "Failure",
    reasons=Field(Map(INT), "how many nodes give each reason, in their first failing filter"),
    refusal=maybe(TEXT, 'the reason of a filter of stage `"pod"` that rejected every node'),
    remarks=Field(List(TEXT), 'the texts of the `"failure"` notes'),
    preemption=maybe(PREEMPTION, "missing without a `preempt` block"),
)
TASKS = record(
    "Tasks",
    placed=Field(INT, "bound, running, succeeded, or given free room in this cycle"),
    pipelined=Field(INT, "given room that is still to be freed"),
    pending=Field(INT, "with no room yet"),
    requestless=Field(INT, "those of the pending that request nothing"),
    bound=Field(INT, "those of the placed that were so before the cycle, or in Koordinator, before the turn"),
    succeeded=Field(INT, "those of the placed that have finished"),
)
ROLE = record(
    "Role",
    name=Field(TEXT, "what the `role` key gives for its pods"),
    minimum=Field(INT, "its entry in `minTaskMember`, else 0"),
    failed=Field(BOOL, "one of its pods has found no node in this cycle"),
    tasks=Field(TASKS, "its pods"),
)
JOB = record(
    "Job",
    namespace=Field(TEXT, "its namespace"),
    name=Field(TEXT, "that of its PodGroup, or of its only pod"),
    priority=Field(INT, "that of its PriorityClass, else of the default class"),
    created_at=maybe(TIME, "`creationTimestamp`"),
    phase=Field(TEXT, "`status.phase`; `Inqueue` once it is admitted"),
    min_member=Field(INT, "`minMember`"),
    min_resources=Field(READINGS, "`minResources`"),
    size=Field(INT, "how many pods it has"),
    allocated=Field(RESOURCES, "the requests of its placed and pipelined pods"),
    tasks=Field(TASKS, "its pods"),
    roles=Field(List(ROLE), "its pods by role"),
    queue=Field(TEXT, "the name of its queue"),
    annotations=Field(Map(TEXT), "those of its PodGroup"),
    gated=Field(List(POD), "its pods that have scheduling gates"),
)
_SHARES = Map(Number("amount", whole=False), zero_if_absent=True)
_OF_A_QUEUE = {
    "name": Field(TEXT, "its name"),
    "weight": Field(INT, "`spec.weight`"),
    "priority": Field(INT, "`spec.priority`"),
    "capability": Field(READINGS, "`spec.capability`"),
    "guarantee": Field(RESOURCES, "`spec.guarantee.resource`"),
    "declared_deserved": Field(READINGS, "`spec.deserved`"),
    "reclaimable": Field(BOOL, "`spec.reclaimable`; true if unset"),
    "parent": Field(TEXT, "`spec.parent`"),
    "state": Field(TEXT, "`status.state`; `Open` if unset"),
    "created_at": maybe(TIME, "`creationTimestamp`"),
    "job_count": Field(INT, "how many jobs name it as their queue"),
    "child_count": Field(INT, "how many queues the `parent` key puts directly under it"),
    "allocated": Field(RESOURCES, "the sum over its jobs, and those of the queues under it"),
    "allocated_at_start": Field(RESOURCES, "that, as it was when the cycle began"),
    "requested": Field(RESOURCES, "`allocated`, and the requests of those jobs' pending pods"),
    "deserved": Field(_SHARES, "its share of the `pool`"),
    "limit": Field(_SHARES, "what the `limit` key gives for it"),
}
LEVEL = record("Level", **_OF_A_QUEUE)
QUEUE = record("Queue", **_OF_A_QUEUE, levels=Field(List(LEVEL), "the queues above it, from the top, and then itself"))
RESERVED = record(
    "Reserved",
    queue=Field(RESOURCES, "over the jobs of this job's queue"),
    levels=Field(Map(RESOURCES), "for each of `queue.levels`, by name: over the jobs in and under it"),
    cluster=Field(RESOURCES, "over all jobs"),
)
BUCKET = record(
    "Bucket",
    index=Field(INT, "how many buckets its job had before it"),
    job=Field(JOB, "its job, as it was when the cycle began"),
    roles=Field(Map(INT), "how many of its pods have each role"),
    nodes=Field(Map(INT), "how many of its pods are on each node, by name"),
    waiting=Field(List(POD), "its pods that are on no node, in the order in which they joined"),
    requested=Field(RESOURCES, "the sum of their requests"),
    largest=Field(INT, "how many pods the job's largest bucket has"),
)
ASSIGNED = "assigned"  # the fact of a pod whose param is no policy's own, but the annotations of its `assign` blocks
CYCLE = record(
    "Cycle",
    evicted=Field(Map(RESOURCES), "by node name: the requests of the pods that `action` blocks have evicted"),
    rejected=Field(Map(BOOL), "by node name: true if it has rejected a pod of this role in this turn; see `remembers`"),
    buckets=Field(Map(BUCKET), "by `namespace/name`: the bucket of each waiting pod that has one"),
)
_RECORDS = (
    ALLOCATION,
    REQUIREMENT,
    SEARCH,
    FAILURE,
    PREEMPTION,
    JOB,
    ROLE,
    TASKS,
    QUEUE,
    LEVEL,
    RESERVED,
    BUCKET,
    CYCLE,
)
QUOTA = record(
    "Quota",
    name=Field(TEXT, "the name of the ElasticQuota"),
    parent=Field(TEXT, "that of its parent; empty at the top of the tree"),
    min=Field(READINGS, "`spec.min`"),
    max=Field(READINGS, "`spec.max`"),
    shared_weight=Field(RESOURCES, "its annotation `shared-weight`"),
    lends=Field(BOOL, "its label `allow-lent-resource`; true if unset"),
    built_in=Field(BOOL, "it is the default or the system quota, which hold the pods that are in no other"),
    tree=Field(TEXT, "its label `tree-id`"),
    requested=Field(RESOURCES, "the requests of its placed and pending pods, and the `cap` of each child"),
    used=Field(RESOURCES, "the requests of the placed pods in and under it"),
    protected=Field(RESOURCES, "the same, of those for which `protects` holds"),
    pool=Field(RESOURCES, "what it shares with its siblings: the parent's `runtime`, or the `pool`; 0 in `cap`"),
    promised=Field(RESOURCES, "the sum of its min and theirs; 0 in `cap`"),
    runtime=Field(RESOURCES, "its share, once that is worked out"),
)
_DERIVED = Field(READINGS, '`node.derived["name"]` is the value of an earlier `capacity` block')

VARIABLES = {
    "pod": Field(POD, "the pod being placed"),
    "node": Field(NODE, "the node being judged"),
    "cluster": Field(CLUSTER, "the whole snapshot"),
    "now": Field(TIME, "`--now`, else the snapshot's newest observation"),
    "feasible": Field(List(NODE), "the nodes being scored"),
    "rejected": Field(List(NODE), "the nodes that a `cause` is about"),
    "previous": Field(SEARCH, "the search before this one; all 0 and false at first"),
    "refused": Field(BOOL, 'a filter of stage `"pod"` refused the pod for good; in an `action`, its queue refuses it'),
    "failure": Field(FAILURE, "why no node was found"),
    "subject": Field(TEXT, "what a sentence is about; each key says what that is"),
    "job": Field(JOB, "the job whose turn it is"),
    "queue": Field(QUEUE, "its queue"),
    "jobs": Field(List(JOB), "every job of the snapshot"),
    "queues": Field(List(QUEUE), "every queue of the snapshot"),
    "rival": Field(QUEUE, "the queue with which `queue` is being compared"),
    "evicting": Field(BOOL, "the keys are being used to order victims"),
    "bucket": Field(BUCKET, "a bucket that the pod might join"),
    "quota": Field(QUOTA, "an ElasticQuota"),
    "siblings": Field(List(QUOTA), "the other quotas with its parent"),
    "outside": Field(RESOURCES, "the requests of the placed pods that are in no quota"),
    "resource": Field(TEXT, "the name of the resource in question"),
    "reserved": Field(RESERVED, "the sums of this block's `reserves`"),
    "published_at": Field(TIME, "when the node's capacities were last published; the start of 1970 if unknown"),
    "nominee": Field(POD, "a pending pod that is nominated to a node"),
    "victim": Field(POD, "a pod that might be evicted"),
    "victim_job": Field(JOB, "its job"),
    "victim_queue": Field(QUEUE, "that job's queue"),
    "candidates": Field(INT, "how many pods of the node `may_evict` names"),
    "objections": Field(List(TEXT), "the names of the filters that reject the pod on its nominated node"),
    "score": Field(FLOAT, "the node's total score"),
    "attempt": Field(PREEMPTION, "what an action found"),
    "breaks_budget": Field(BOOL, "evicting `victim`, after those before it, would break a disruption budget"),
    "victims": Field(List(POD), "the pods that must go from this node"),
    "budget_breakers": Field(List(POD), "those of `victims` that break a disruption budget"),
}


@dataclass(frozen=True, eq=False)
class Environment:
    entities: Mapping[str, Mapping[str, Field]]  # the fields of a pod, a node and the cluster
    records: Mapping[str, Record]  # the types that a policy can name
    misreadings: Callable[[FieldRead], Iterable[Diagnostic]] = lambda _: ()  # the warnings about a `field`

    @cached_property
    def params(self) -> list[str]:
        """The shipped ones that facts take."""
        return sorted({field.param for fields in self.entities.values() for field in fields.values()} - {"", ASSIGNED})

    @staticmethod
    def of(facts: Mapping[tuple[str, str], Field], records: Iterable[Record]) -> "Environment":
        """These facts, by entity and name, and these types, with those of the language itself."""
        entities: dict[str, dict[str, Field]] = {entity.name: {} for entity in (POD, NODE, CLUSTER)}
        for (entity, name), field in {**facts, (NODE.name, "derived"): _DERIVED}.items():
            entities[entity][name] = field
        return Environment(entities, {each.name: each for each in (*records, *_RECORDS, QUOTA)})
