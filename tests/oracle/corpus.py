"""Which cases a run records, and which few of them are kept for the tests that need no binaries."""

from collections import Counter

from .cluster import Cluster
from .common import Obj
from .corners import corner_cases
from .generate import generate, generate_nominated
from .record import record
from .record_storage import record_storage
from .sampling import generate_sampling, record_sampling
from .storage_corners import storage_cases

_RANDOM_CASES_KEPT = 30
_UNREAD = {
    *("uid", "resourceVersion", "generation", "terminationMessagePath", "terminationMessagePolicy"),
    *("imagePullPolicy", "terminationGracePeriodSeconds", "dnsPolicy", "securityContext", "enableServiceLinks"),
}


def cases_to_record(first_seed: int, count: int) -> list[Obj]:
    """`count` random cases, a fifth as many with nominated pods, a sampling run for each 100, and the corners."""
    seeds = range(first_seed, first_seed + count)
    return [
        *map(generate, seeds),
        *map(generate_nominated, seeds[::5]),
        *map(generate_sampling, seeds[::100]),
        *corner_cases(),
    ]


def record_any(cluster: Cluster, case: Obj) -> Obj:
    return record_sampling(cluster, case) if "pods" in case else record(cluster, case)


def chosen(recorded: list[Obj]) -> list[Obj]:
    """The corners, one sampling run, and in turn the random case that adds most to the tags least covered."""
    kept = [case for case in recorded if not case["name"].startswith("seed-")]
    left = [case for case in recorded if case["name"].startswith("seed-") and "tags" in case]
    covered: Counter[str] = Counter()
    for _ in range(min(_RANDOM_CASES_KEPT, len(left))):
        best = max(left, key=lambda case: sum(0.02 ** covered[tag] for tag in case["tags"]))
        left.remove(best)
        kept.append(best)
        covered.update(best["tags"])
    kept.append(next(case for case in recorded if "pods" in case))
    return [slim({key: value for key, value in case.items() if key != "admitted"}) for case in kept]


def recorded_storage(cluster: Cluster) -> list[Obj]:
    return [slim(record_storage(cluster, case)) for case in storage_cases()]


def slim(value):
    if isinstance(value, dict):
        return {key: slim(item) for key, item in value.items() if key not in _UNREAD}
    return [slim(item) for item in value] if isinstance(value, list) else value
