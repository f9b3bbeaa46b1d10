"""Which workload a pod belongs to, and which of its templates it has."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..kinds.controllers import REPLICA_SETS, REVISION_HASH, REVISIONS, TEMPLATE_HASH
from ..kinds.volcano import WrittenGroup
from ..model import GROUP_ANNOTATION, Pod, Snapshot
from ..table import Table
from ..workload_model import Controller

WorkloadKey = tuple[str, str, str]  # a kind, a namespace and a name
GENERATION_LABEL = "pod-template-generation"
_SCHEDULED = re.compile(r"(.+)-[23][0-9]{7}")  # a CronJob adds the minutes since 1970 to its name


def revision_of(pod: Pod) -> str:
    return pod.labels.get(TEMPLATE_HASH if pod.owner_kind == "ReplicaSet" else REVISION_HASH, "")


def workload_of(snapshot: Snapshot, pod: Pod) -> WorkloadKey | None:
    """Its topmost controller. A Deployment names a ReplicaSet after itself and the hash."""
    if not pod.controlled:
        return None
    if pod.owner_kind == "ReplicaSet":
        known, suffix = REPLICA_SETS.get(snapshot, pod.owner_name, pod.namespace), f"-{revision_of(pod)}"
        if known and known.owner:
            return known.owner_kind, pod.namespace, known.owner
        if pod.owner_name.endswith(suffix):
            return "Deployment", pod.namespace, pod.owner_name.removesuffix(suffix)
    return pod.owner_kind, pod.namespace, pod.owner_name


def lineage(snapshot: Snapshot, key: WorkloadKey, revision: str = "") -> list[WorkloadKey]:
    """A controller, and then its own if it has one. Where the snapshot lacks the first, its name tells."""
    (kind, namespace, name), known = key, snapshot.table(key[0]).get(key[1:])
    if isinstance(known, Controller) and known.owner and kind in ("ReplicaSet", "Job"):
        return [key, (known.owner_kind, namespace, known.owner)]
    if isinstance(known, WrittenGroup) and known.owner and known.owner[0] != "Pod":
        return [key, *lineage(snapshot, (known.owner[0], namespace, known.owner[1]))]
    if kind == "ReplicaSet" and name.endswith(suffix := f"-{revision}"):
        return [key, ("Deployment", namespace, name.removesuffix(suffix))]
    if kind == "Job" and not known and (scheduled := _SCHEDULED.fullmatch(name)):
        return [key, ("CronJob", namespace, scheduled[1])]
    return [key]


def owners_of(snapshot: Snapshot, pod: Pod) -> list[WorkloadKey]:
    """All that it can be named by: its owner, that one's own, and its PodGroup. A node is no workload."""
    is_owned = pod.owner_name and pod.owner_kind != "Node"
    found = lineage(snapshot, (pod.owner_kind, pod.namespace, pod.owner_name), revision_of(pod)) if is_owned else []
    group = pod.annotations.get(GROUP_ANNOTATION)
    return [*found, ("PodGroup", pod.namespace, group)] if group else found


def revisions_of(snapshot: Snapshot, kind: str, namespace: str, name: str) -> Sequence[Controller]:
    """A Deployment's ReplicaSets, or the ControllerRevisions of another kind. The newest template is last."""
    table = (REPLICA_SETS if kind == "Deployment" else REVISIONS).of(snapshot)
    return table.derived(_by_owner).get((kind, namespace, name), ())


def controller_of(snapshot: Snapshot, kind: str, namespace: str, name: str) -> Controller | None:
    """With its `revision`, which a Deployment or a DaemonSet does not state itself."""
    found = snapshot.table(kind).get((namespace, name))
    if not isinstance(found, Controller):
        return None
    if found.revision or kind not in ("Deployment", "DaemonSet"):
        return found
    if revisions := revisions_of(snapshot, kind, namespace, name):
        return replace(found, revision=revisions[-1].revision)
    own = (pod for pod in snapshot.pods if pod.owner_name == name and pod.namespace == namespace)
    current = (pod for pod in own if pod.labels.get(GENERATION_LABEL) == str(found.generation))
    return replace(found, revision=next(map(revision_of, current), "")) if kind == "DaemonSet" else found


def _by_owner(table: Table[Controller]) -> dict[WorkloadKey, list[Controller]]:
    found = defaultdict(list)
    for one in sorted(table.values(), key=lambda one: (one.generation or 0, one.created_at or 0)):
        if one.owner:
            found[one.owner_kind, one.namespace, one.owner].append(one)
        elif one.name.endswith(suffix := f"-{one.revision}"):
            found["Deployment", one.namespace, one.name.removesuffix(suffix)].append(one)
    return dict(found)
