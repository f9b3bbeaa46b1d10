"""Signs that a dump has the pods of only some namespaces, so that its nodes look emptier than they are."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from ..coverage import BUNDLE, CLUSTER_INFO, MUST_GATHER, PLAIN
from ..kinds.node import Node
from ..kinds.relations import Namespace
from ..store import Dump, Found, Objects
from ..wire import Pod
from . import support_bundle
from .cluster_info import check_not_cut, is_cluster_info

_SYSTEM = "kube-system"
_BUILT_IN = {"default", _SYSTEM, "kube-public", "kube-node-lease"}  # every cluster has these
_GATHERED = re.compile(r"(^|/)(cluster-scoped-resources/core/nodes|namespaces/[^/]+/core/pods\.yaml$)")
_POD_FILE = re.compile(r"/pods/([^/]+)\.json$")


def partial_source(objects: Objects, dumps: Sequence[Dump]) -> str | None:
    """What sort of dump lacks pods. None if there is no sign of that, or if another file makes up for it."""
    by_dump: dict[Dump, set[str]] = {dump: set() for dump in dumps}
    for (kind, namespace, _), found in objects.found.items():
        if kind is Pod:
            by_dump[found.dump].add(namespace)
    lacks_system = _lacks_system_pods(objects, set().union(*by_dump.values()))
    marked = _marked(objects, dumps, lacks_system)
    others = (namespaces for dump, namespaces in by_dump.items() if dump not in marked)
    if marked and not any(len(namespaces) > 1 for namespaces in others):
        return next(iter(marked.values()))
    is_whole = objects.coverage.captured_at and not marked  # it was read with `-A`, or judged when it was saved
    return PLAIN if lacks_system and not is_whole and any(map(_has_kubelet, objects.of(Node))) else None


def _marked(objects: Objects, dumps: Sequence[Dump], lacks_system: bool) -> dict[Dump, str]:
    """The files whose own form shows that they are of some namespaces."""
    marked = {dump: dump.coverage.partial for dump in dumps if dump.coverage.partial}
    paths = {dump: PurePath(dump.name).as_posix() for dump in dumps}
    marked |= {dump: MUST_GATHER for dump, path in paths.items() if _GATHERED.search(path)}
    if bundled := [dump for dump, path in paths.items() if dump.kind and support_bundle.role_of(path)]:
        # A bundle has a file of pods for each namespace that it collected, even for an empty one.
        collected = {match[1] for dump in bundled if (match := _POD_FILE.search(paths[dump]))}
        named = {name for kind, _, name in objects.found if kind is Namespace}
        if "default" not in collected | named or not (named - _BUILT_IN) | {_SYSTEM} <= collected:
            marked |= dict.fromkeys(bundled, BUNDLE)
    # A must-gather has the same typed lists, but not as many of each.
    lists = sum((dump.lists for dump in dumps if not dump.kind), Counter[str]())
    if is_cluster_info(lists) and MUST_GATHER not in marked.values():
        check_not_cut(lists)
        if lists["Event"] < len(_BUILT_IN) or lacks_system:
            marked |= {dump: CLUSTER_INFO for dump in dumps if dump.lists["Pod"]}
    return marked


def _lacks_system_pods(objects: Objects, namespaces: set[str]) -> bool:
    """OpenShift has them in many namespaces of its own, and EKS Auto Mode runs them as processes of the node."""
    if _SYSTEM in namespaces or sum(name.startswith("openshift-") for name in namespaces) > 1:
        return False
    labels = (found.body.metadata.labels for found in objects.of(Node))
    return not any(each.get("eks.amazonaws.com/compute-type") == "auto" for each in labels)


def _has_kubelet(node: Found[Node]) -> bool:
    """A kubelet reports its runtime as `containerd://2.1.4`. Nodes that are made up or simulated have none."""
    return "://" in str(node.body.status.node_info.container_runtime_version)
