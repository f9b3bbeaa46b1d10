"""Changes to Queues and PodGroups that may end a queue's refusal. They are guesses, which the caller confirms."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from ...cluster.kinds.volcano import POD_GROUPS, QUEUES
from ...cluster.model import Queue
from ...core.frozen import Frozen
from ...core.quantities import exact_amount
from ..blocks.common.turn import Gang, QueueState
from ..results import ObjectEdit
from ..scheduler.jobs import Jobs
from ..world.events import PutObject
from .patch import Patch

MOST_RIVALS = 2  # of the jobs, and of the guarantees, that are tried
_WEIGHT_FACTORS = (2, 4, 16)


def queue_changes(jobs: Jobs, job: Gang) -> Iterator[Iterable[Patch]]:
    """Each is a series from the least change to the greatest, of which the first that works is enough."""
    if not (queue := job.queue):
        return
    if queue.queue.state != "Open":
        edit = ObjectEdit(QUEUES.name, queue.queue.name, "state", "Open", queue.queue.state)
        yield [_put(replace(queue.queue, state="Open"), [edit])]
    needed = _wanted(job)
    yield from ([_deletion(other)] for other in _idle_rivals(jobs, job, needed))
    for level in reversed(queue.levels):
        yield filter(None, (_raised(level.queue, amounts) for amounts in _demands(jobs, job, level, needed)))
    others = [
        each.queue for each in jobs.queues.values() if each not in queue.levels and _part(each.queue.guarantee, needed)
    ]
    for other in sorted(others, key=lambda each: -_part(each.guarantee, needed))[:MOST_RIVALS]:
        yield filter(None, (_lowered(other, cut) for cut in _cuts(jobs, job, queue, needed, other)))
    if queue.deserved and sum(bool(each.job_count) for each in jobs.queues.values()) > 1:
        yield (_reweighed(queue.queue, queue.queue.weight * factor) for factor in _WEIGHT_FACTORS)


def _wanted(job: Gang) -> Counter[str]:
    """With all its pods placed."""
    total = Counter(job.allocated)
    for pod in job.waiting:
        total.update(pod.requests)
    total |= Counter(job.group.min_resources or {})
    del total["pods"]
    return total


def _held(job: Gang) -> Counter[str]:
    is_admitted = job.phase in ("Inqueue", "Running")
    return Counter(job.allocated) | Counter((job.group.min_resources or {}) if is_admitted else {})


def _part(amounts: Mapping[str, int], needed: Counter[str]) -> float:
    return max((amounts.get(name, 0) / amount for name, amount in needed.items()), default=0)


def _idle_rivals(jobs: Jobs, job: Gang, needed: Counter[str]) -> list[Gang]:
    """Admitted jobs of the snapshot of which nothing runs, and first those of its own queue."""
    stored = POD_GROUPS.of(jobs.snapshot)
    idle = [each for each in jobs.all if each is not job and not each.bound and _part(_held(each), needed)]
    idle = [
        each
        for each in idle
        if (group := stored.get((each.group.namespace, each.group.name))) and group.phase == "Inqueue"
    ]
    return sorted(idle, key=lambda each: (each.queue is not job.queue, -_part(_held(each), needed)))[:MOST_RIVALS]


def _demands(jobs: Jobs, job: Gang, level: QueueState, needed: Counter[str]) -> Iterator[dict[str, int]]:
    """Room for this job beside what the others hold, and then beside all that they want."""
    others = [each for each in jobs.all if each is not job and each.queue and level in each.queue.levels]
    for measure in (_held, _wanted):
        total = sum(map(measure, others), needed)
        yield {name: total[name] for name in needed}


def _cuts(jobs: Jobs, job: Gang, queue: QueueState, needed: Counter[str], other: Queue) -> Iterator[Mapping[str, int]]:
    """What the job's queue lacks once all other guarantees are set aside, and then the whole guarantee."""
    promised = sum(
        (Counter(each.queue.guarantee) for each in jobs.queues.values() if each not in queue.levels), Counter[str]()
    )
    demand, world = next(_demands(jobs, job, queue, needed)), jobs.blocks.world
    yield {name: demand[name] + promised[name] - int(world.allocatable(name).data.sum()) for name in needed}
    yield {name: other.guarantee.get(name, 0) for name in needed}


def _deletion(job: Gang) -> Patch:
    key = job.group.namespace, job.group.name
    return Patch(
        puts=(PutObject(POD_GROUPS.name, key, None),), objects=(ObjectEdit(POD_GROUPS.name, "/".join(key), None, None),)
    )


def _raised(queue: Queue, amounts: Mapping[str, int]) -> Patch | None:
    new = {name: amount for name, amount in amounts.items() if amount > queue.capability.get(name, amount)}
    edits = _edits(queue, "capability", queue.capability, new)
    return _put(replace(queue, capability=Frozen(queue.capability, **new)), edits) if new else None


def _lowered(queue: Queue, cuts: Mapping[str, int]) -> Patch | None:
    new = {name: max(was - cuts[name], 0) for name, was in queue.guarantee.items() if was and cuts.get(name, 0) > 0}
    edits = _edits(queue, "guarantee.resource", queue.guarantee, new)
    return _put(replace(queue, guarantee=Frozen(queue.guarantee, **new)), edits) if new else None


def _reweighed(queue: Queue, weight: int) -> Patch:
    return _put(
        replace(queue, weight=weight), [ObjectEdit(QUEUES.name, queue.name, "weight", str(weight), str(queue.weight))]
    )


def _edits(queue: Queue, field: str, old: Mapping[str, int], new: Mapping[str, int]) -> list[ObjectEdit]:
    return [
        ObjectEdit(
            QUEUES.name, queue.name, f"{field}.{name}", exact_amount(name, amount), exact_amount(name, old[name])
        )
        for name, amount in new.items()
    ]


def _put(queue: Queue, edits: list[ObjectEdit]) -> Patch:
    return Patch(puts=(PutObject(QUEUES.name, ("", queue.name), queue),), objects=tuple(edits))
