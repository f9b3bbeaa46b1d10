"""The two ways in: a cluster from its files, and the workloads to place on it."""

import dataclasses
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ..core.boundary import is_private
from ..core.diagnostics import InputError, fail, quoted, some_quoted, suggest
from ..core.files import name_of
from ..core.memory import collector_paused
from . import wire
from .admission.creator import as_named
from .builder import add_usage, build_snapshot, joined
from .kinds import controllers
from .kinds.pod_builder import main_owner
from .kinds.registry import WORKLOADS
from .kinds.set_aside import SET_ASIDE
from .model import Pod, Snapshot
from .sources.reader import read_objects
from .store import Found, Objects, Other, identity, kind_of
from .workload_model import Workload
from .workloads.custom.expander import CustomExpander
from .workloads.custom.groups import typos
from .workloads.custom.skipped import is_workload, no_workload, skipped, warnings_of
from .workloads.manifests import AS_WRITTEN, Manifests, put_in_namespace
from .workloads.table import WorkloadTable

_POD_NAME = re.compile(r"[a-z0-9-]+/[a-z0-9][a-z0-9.-]*(?<!\.yaml)(?<!\.yml)(?<!\.json)(?<!\.gz)")


def load_snapshot(paths: Sequence[Path | str]) -> Snapshot:
    with collector_paused():
        snapshot = build_snapshot(read_objects(paths))
    check_has_nodes(snapshot, paths)
    return snapshot


def check_has_nodes(snapshot: Snapshot, paths: Sequence[Path | str]) -> None:
    if not snapshot.nodes:
        message = f"there are no nodes in {quoted(map(name_of, paths)) or 'the snapshot'}"
        raise fail("no-nodes", message, help="add the output of `kubectl get nodes -o json`")


def load_workloads(
    arguments: Sequence[str | Pod], snapshot: Snapshot, manifests: Manifests = AS_WRITTEN
) -> tuple[Snapshot, list[Workload]]:
    """Each argument is a file, a folder, `-`, or a pod or its `namespace/name`. `snapshot` is left as it is.

    The returned snapshot has the files' other objects. It keeps the running pods of a workload that is changed, and
    lacks those of any other, so that none counts against itself.
    """
    with collector_paused():
        present = {(pod.namespace, pod.name): pod for pod in snapshot.pods}
        wanted: dict[tuple[type, str, str], Found[Any] | Pod] = {}
        objects = Objects()
        for argument in dict.fromkeys(arguments):
            if pod := argument if isinstance(argument, Pod) else _named_pod(argument, present, manifests.namespace):
                if pod.unread:
                    advice = "to try it without that, save it with `kubectl get pod -o yaml`, and edit the file"
                    raise fail(
                        SET_ASIDE, f"`{pod.key}` is in the snapshot, but was set aside: {pod.unread}", help=advice
                    )
                wanted[wire.Pod, pod.namespace, pod.name] = as_named(pod, snapshot)
            elif isinstance(argument, str):
                read = read_objects([argument], proofreading=True)
                put_in_namespace(read, manifests)
                wanted.update(_manifests(argument, read, manifests.table))
                objects.found |= read.found
                objects.warnings += read.warnings
        return _with_workloads(wanted, objects, snapshot, manifests)


def add_workloads(objects: Objects, snapshot: Snapshot, table: WorkloadTable) -> tuple[Snapshot, list[Workload]]:
    """As `load_workloads`, for objects that are already read."""
    return _with_workloads(dict(_manifests("", objects, table)), objects, snapshot, Manifests(table=table))


def _with_workloads(
    wanted: dict[tuple[type, str, str], Found[Any] | Pod], objects: Objects, snapshot: Snapshot, manifests: Manifests
) -> tuple[Snapshot, list[Workload]]:
    faults = skipped(objects, manifests.table)
    left_out = {found.body.key for found, _ in faults}
    if not (wanted := {key: one for key, one in wanted.items() if key not in left_out}):
        raise no_workload(faults)
    if manifests.replicas is not None:
        _check_one_is_scalable(wanted, manifests.table)
    apart = (controllers.Summarized, Other)
    others = {key: found for key, found in objects.found.items() if not issubclass(key[0], apart)}
    result = joined(snapshot, dataclasses.replace(objects, found=others))
    add_usage(result, objects.by_kind())
    result, workloads = _expand(wanted, result, manifests, objects)
    result.warnings += typos(objects, manifests.table) + warnings_of(faults)
    _take_out(workloads, result)
    return result, workloads


def _check_one_is_scalable(wanted: dict[tuple[type, str, str], Found[Any] | Pod], table: WorkloadTable) -> None:
    def is_scalable(body: wire.Object) -> bool:
        entry = isinstance(body, Other) and table.entry(body.kind, body.api_version)
        return bool(entry.scale) if entry else isinstance(body, controllers.Replicated)

    names = [one.body.metadata.name for one in wanted.values() if isinstance(one, Found) and is_scalable(one.body)]
    if len(names) != 1:
        found = f"there are {len(names)}: {some_quoted(names)}" if names else "there is none"
        advice = "give the manifest of one Deployment, StatefulSet, ReplicaSet, ReplicationController or Rollout"
        raise fail("usage", f"`--replicas` needs one workload that has `replicas`, and {found}", help=advice)


def _named_pod(argument: str, present: dict[tuple[str, str], Pod], within: str | None) -> Pod | None:
    """None if the argument is to be read as a path."""
    if os.path.exists(argument):
        return None
    if within and (within, argument) in present:
        return present[within, argument]
    namespace, _, name = argument.partition("/")
    if not name and (keys := [pod.key for pod in present.values() if pod.name == argument]):
        raise fail("unknown-name", f"`{argument}` is not a file", help=f"for the pod, write {some_quoted(keys)}")
    if (namespace, name) in present or not _POD_NAME.fullmatch(argument):
        return present.get((namespace, name))
    alike = [pod.key for pod in present.values() if pod.name == name]
    near = alike or [pod.key for pod in present.values() if pod.namespace == namespace and pod.name[:2] == name[:2]]
    advice = suggest(argument, near[:5000], most_listed=0) or "check the name; finished pods are not in a snapshot"
    raise fail("unknown-name", f"`{argument}` is neither a file nor a pod in the snapshot", help=advice)


def _manifests(argument: str, objects: Objects, table: WorkloadTable) -> dict[tuple[type, str, str], Found[Any]]:
    """A dump may hold a Deployment, its ReplicaSet and their pods. Only the topmost is a workload."""
    found = {key: found for key, found in objects.found.items() if is_workload(found, table)}
    owners = {(kind_of(one.body), *identity(one.body)) for key, one in found.items() if key[0] is not wire.Pod}

    def is_owned(body: wire.Object) -> bool:
        owner = main_owner(body.metadata)
        return (owner.kind, identity(body)[0], owner.name) in owners

    if topmost := {key: one for key, one in found.items() if not (owners and is_owned(one.body))}:
        return dict(topmost)
    faults = [fault for fault in skipped(objects, table) if "." in fault[0].body.group]
    raise no_workload(faults) if faults else _no_workload(argument, objects)


def _no_workload(argument: str, objects: Objects) -> InputError:
    names = list(dict.fromkeys(kind.__name__ for kind in WORKLOADS))
    others = [kind for kind, found in objects.other_kinds.items() if not is_private(found.dump.name)]
    seen = [*dict.fromkeys(kind.__name__ for kind, *_ in objects.found if kind is not Other), *others]
    message = f"there is no workload in `{name_of(argument)}`" + (f", only {quoted(seen[:6])}" if seen else "")
    for other in objects.other_kinds.values():
        if other.body not in names and (advice := suggest(other.body, names, most_listed=0)):
            return fail("no-workload", message, other.span(("kind",)), advice)
    return fail("no-workload", message, help=f"give one of Kubernetes' own {quoted(names)}")


def _expand(
    wanted: dict[tuple[type, str, str], Found[Any] | Pod], snapshot: Snapshot, manifests: Manifests, objects: Objects
) -> tuple[Snapshot, list[Workload]]:
    reserved = {(pod.namespace, pod.name) for pod in snapshot.pods}
    reserved |= {(namespace, name) for kind, namespace, name in wanted if kind is wire.Pod}
    expander = CustomExpander(snapshot, reserved, manifests, objects)
    workloads = [
        Workload("Pod", one.namespace, one.name, [one]) if isinstance(one, Pod) else expander.workload(one)
        for one in wanted.values()
    ]
    for kind, values in expander.made.items():
        snapshot = snapshot.with_objects(kind, values)
    return snapshot, workloads


def _take_out(workloads: list[Workload], snapshot: Snapshot) -> None:
    placed: dict[tuple[str, str], tuple[Workload, int]] = {}
    for workload in workloads:
        for index, pod in enumerate(workload.pods):
            if (pod.namespace, pod.name) in placed:
                message = f"two workloads both have a pod named `{pod.key}`"
                raise fail("conflict", message, help=f"rename {workload.kind} `{workload.name}`, or leave it out")
            placed[pod.namespace, pod.name] = workload, index
    staying = []
    for old in snapshot.pods:
        if (same := placed.get((old.namespace, old.name))) and same[0].change == "create":
            pods, index = same[0].pods, same[1]
            pods[index] = replace(pods[index], node_name=old.node_name or pods[index].node_name)
        else:
            staying.append(old)
    snapshot.pods = staying
