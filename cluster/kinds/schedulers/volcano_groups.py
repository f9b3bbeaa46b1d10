"""The PodGroup that Volcano's controller gives to pods that name none."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from ....core.frozen import Frozen
from ...coverage import VOLCANO, Coverage
from ...model import Amounts, Pod, PodGroup, Snapshot
from ...table import Key, Table
from ...wire import TextMap
from ..requests import is_extended
from ..volcano import DEFAULT_QUEUE, POD_GROUPS, QUEUE_ANNOTATION, WrittenGroup

MIN_MEMBER = "scheduling.volcano.sh/group-min-member"
MADE_PREFIX = "podgroup-"  # the controller adds the owner's UID
_INHERITED = "scheduling.volcano.sh/"
_COUNT = re.compile(r"\+?[0-9]{1,10}|-0+")


def scheduler_names(coverage: Coverage) -> list[str]:
    """Those of the Volcano that the cluster shows come first."""
    return [*(name for each in coverage.installed if each.product == VOLCANO for name in each.names), VOLCANO]


def minimum_of(pods: Iterable[tuple[Amounts, int]]) -> Amounts:
    """For so many pods of each request. The controller counts as a quota does, so it passes over other resources."""
    total: Counter[str] = Counter()
    for requests, count in (each for each in pods if each[1] > 0):
        total.update({name: amount * count for name, amount in requests.items() if _is_counted(name)}, pods=count)
    return Frozen(total)


def _is_counted(resource: str) -> bool:
    return (
        resource in ("cpu", "memory", "ephemeral-storage") or resource.startswith("hugepages-") or is_extended(resource)
    )


def owner_of(pod: Pod) -> tuple[str, str]:
    return (pod.owner_kind, pod.owner_name) if pod.controlled else ("Pod", pod.name)


def plain_group(pod: Pod, owner_annotations: TextMap, queue: str | None = None) -> WrittenGroup:
    """One for all the pods of an owner, made from the first. Its real name has a UID, which is not known yet."""
    text, (kind, name) = owner_annotations.get(MIN_MEMBER, ""), owner_of(pod)
    size = int(text) if _COUNT.fullmatch(text) and int(text) < 2**31 else 1
    return WrittenGroup(
        pod.namespace,
        f"{MADE_PREFIX}{kind.lower()}-{name}" if pod.controlled else name,
        queue=queue or pod.annotations.get(QUEUE_ANNOTATION) or DEFAULT_QUEUE,
        min_member=size,
        min_resources=minimum_of([(pod.requests, size)]),
        priority_class=pod.traits.priority_class,
        created_at=pod.created_at,
        annotations=Frozen((key, text) for key, text in owner_annotations.items() if key.startswith(_INHERITED)),
        owner=(kind, name),
        is_planned=True,
    )


def is_planned(group: PodGroup) -> bool:
    return isinstance(group, WrittenGroup) and group.is_planned


def as_made(
    groups: Mapping[Key, PodGroup], names: Mapping[Pod, str], is_bound: Callable[[Pod], bool]
) -> Mapping[Key, PodGroup]:
    """One that is planned exists once it has pods, and runs once one is bound. `names` has the group of each pod."""
    if not any(map(is_planned, groups.values())):
        return groups
    runs: dict[Key, bool] = {}
    for pod, name in names.items():
        runs[pod.namespace, name] = runs.get((pod.namespace, name)) or is_bound(pod)
    return {
        key: replace(group, phase="Running") if is_planned(group) and runs[key] else group
        for key, group in groups.items()
        if key in runs or not is_planned(group)
    }


def groups_owned_by(snapshot: Snapshot, namespace: str, owner: tuple[str, str]) -> list[WrittenGroup]:
    return POD_GROUPS.of(snapshot).derived(_by_owner).get((namespace, owner), [])


def _by_owner(table: Table[PodGroup]) -> dict[tuple[str, Key], list[WrittenGroup]]:
    found: dict[tuple[str, Key], list[WrittenGroup]] = {}
    for group in table.values():
        if isinstance(group, WrittenGroup) and group.owner:
            found.setdefault((group.namespace, group.owner), []).append(group)
    return found
