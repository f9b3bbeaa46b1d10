"""The objects of the table to the pods that their controllers would create."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import product
from typing import Any

import msgspec
from msgspec.structs import replace

from ....core.selectors import matches
from ... import wire
from ...kinds import constraints, controllers
from ...kinds.paths import extended
from ...kinds.registry import PATHS
from ...model import Pod, Snapshot
from ...sources.other_kinds import written_name
from ...sources.unknown_keys import NOT_EVALUATED
from ...store import FieldError, Found, KeyPath, Objects, Other, identity
from ...workload_model import Controller, Workload
from ..applying import Plan
from ..expander import Expander
from ..manifests import Manifests
from ..table import Entry
from .groups import Pods, groups_of, references, referred
from .places import Place, filled
from .running import running_pods
from .skipped import containers_in

_TEMPLATE = extended(wire.PodTemplate, {wire.PodTemplate: PATHS["Pod"].tree})


class CustomExpander(Expander):
    """Expands Kubernetes' own kinds too. It takes the pods that an object has already out of the snapshot."""

    def __init__(self, snapshot: Snapshot, reserved: set[tuple[str, str]], manifests: Manifests, read: Objects) -> None:
        super().__init__(snapshot, reserved, manifests)
        self._read = read

    @cached_property
    def _lenders(self) -> set[int]:
        return {id(one.found) for _, one in references(self._read, self._manifests.table)}

    def _expanded(self, found: Found[Any]) -> Workload:
        body = found.body
        entry = isinstance(body, Other) and self._manifests.table.entry(body.kind, body.api_version)
        return self._custom(found, entry) if entry else super()._expanded(found)

    def _custom(self, found: Found[Other], entry: Entry) -> Workload:
        body, root = found.body, Place(found.body.value)
        root.at("metadata").decoded(wire.Metadata)
        namespace, name = identity(body)
        if not written_name(body):
            message = f"this {body.kind} has no name"
            raise FieldError(("metadata",), "missing-field", message, "add `name` under `metadata`", at_key=True)
        groups = groups_of(root, entry)
        running = self._take_running(body, entry)
        scale, remarks = self._scale(found, entry, groups, running)
        digest = sha256(msgspec.json.encode((body.key[1:], root.at("spec").value), order="sorted")).hexdigest()[:10]
        counts = {} if scale is None else {root.at(entry.scale).path: scale}
        pods = [pod for one in groups for pod in self._group(found, one, counts, digest)]
        notes = [text for condition, text in entry.not_evaluated.items() if root.holds(condition)]
        notes += _unknown_labels(entry, groups)
        if running:
            notes.append(f"its rollout, as its pods were placed in the stead of the {len(running):,} that it has now")
        marks = tuple(f"{body.kind} `{name}`: {text}" for text in dict.fromkeys(notes))
        for pod in pods:
            pod.unevaluated += marks

        if path := containers_in(body, but={one.template.path for one in groups}):
            message = f"these containers of {body.kind} `{name}` are not evaluated"
            advice = "check the keys above them, or describe them under `workloads` in schedpolicy.yaml"
            self._warn(found, FieldError(path, NOT_EVALUATED, message, advice, at_key=True))
        elif not pods:
            path = groups[0].count_of(groups[0].group.replicas)[1] if groups else ("spec",)
            advice = "set its counts to 1 or more" if groups else "check the spelling and indentation of its keys"
            self._warn(found, FieldError(path, "no-replicas", f"`{name}` has no pods to place", advice, at_key=True))
        self._builder.finish(pods)
        is_open_ended = bool(entry.scale) and self._manifests.replicas == "max"
        return Workload(body.kind, namespace, name, pods, remarks=remarks, is_open_ended=is_open_ended)

    def _take_running(self, body: Other, entry: Entry) -> list[Pod]:
        if not self._manifests.apply:
            return []
        namespace, name = identity(body)
        own = running_pods((pod for pod in self._snapshot.pods if pod.namespace == namespace), entry, body.kind, name)
        if gone := set(own):
            self._snapshot.pods = [pod for pod in self._snapshot.pods if pod not in gone]
            self._taken -= {(namespace, pod.name) for pod in own}
        return [pod for pod in own if not pod.terminating]

    def _scale(
        self, found: Found[Other], entry: Entry, groups: list[Pods], running: list[Pod]
    ) -> tuple[int | None, tuple[str, ...]]:
        """The count at `entry.scale`, where it is not as written. A count that is left out is an autoscaler's."""
        body, asked = found.body, self._manifests.replicas
        place = Place(body.value).at(entry.scale)
        if not entry.scale or not (asked is not None or (running and place.value is None)):
            return None, ()
        each = sum(len(one.indexes) for one in groups if one.count_of(one.group.replicas)[1] == place.path) or 1
        if asked is None:
            count = -(-len(running) // each)
            return count, (f"{count:,} replica{'s' * (count != 1)}, going by the pods that it has now",)
        if asked != "max":
            return asked, ()
        if each > 1 or len(groups) != 1:
            message = f"`--replicas max` counts pods, and a replica of this {body.kind} may have several"
            raise FieldError(place.path, "usage", message, "try a number instead", at_key=True)
        template, origin, _ = self._template(found, groups[0])
        return self._planner.most(Plan(Controller(body.kind, *identity(body)), template), origin) + 1, ()

    def _template(self, found: Found[Other], pods: Pods) -> tuple[wire.PodTemplate, Found[object], KeyPath]:
        """And the object and the place in which it is written."""
        group, place, origin = pods.group, pods.template, found
        lender = referred(found.body, pods, self._read)
        if lender and lender.found:
            if not isinstance(lender.found.body, Other):
                return lender.found.body.spec.template, lender.found, ("spec", "template")
            origin, place = lender.found, Place(lender.found.body.value).at("template")
        try:
            template = place._replace(value=place.value or group.default_template or place.value)
            return template.decoded(_TEMPLATE, _TEMPLATE()), origin, place.path
        except FieldError as fault:
            raise origin.error(fault) from None

    def _group(self, found: Found[Other], pods: Pods, counts: dict[KeyPath, int], digest: str) -> list[Pod]:
        """`counts` take the place of those that are written."""
        body, group = found.body, pods.group
        template, origin, within = self._template(found, pods)
        self._check_containers(template.spec, origin, within)
        _check_selector(pods, template)
        replicas, path = pods.count_of(group.replicas)
        replicas = counts.get(path, replicas)
        indexes = pods.indexes
        self._spend(replicas * len(indexes), path if replicas >= len(indexes) else pods.count_of(group.size)[1])

        namespace, name = identity(body)
        spec = template.spec
        written = template.metadata.labels | pods.place.at(group.labels_from).decoded(wire.TextMap, {})
        if added := Place(group.init_container).decoded(wire.Container):
            spec = replace(spec, init_containers=(*spec.init_containers, added))
        words = {"name": name, "group": pods.name, "hash": digest}
        owner_kind, _, owner_name = (group.owner or f"{body.kind}/{{name}}").partition("/")
        names, made = self._free_names(namespace, f"{name}-{pods.name}".rstrip("-")), []
        for replica, index in product(range(replicas) if indexes else (), indexes if replicas else ()):
            words |= {"replica": str(replica), "index": str(index)}
            owner = wire.Owner(owner_kind, filled(owner_name, words), True)
            words["owner"] = owner.name
            labels = _filled(group.default_labels, words) | written | _filled(group.labels, words)
            metadata = wire.Metadata(next(names), "", namespace, labels, template.metadata.annotations, (owner,))
            self._taken.add((namespace, metadata.name))
            made.append(self._builder.build(wire.Pod(metadata=metadata, spec=spec), origin, within))
        if owner_kind in controllers.OWNERS:
            for controller in _owners(made, body):
                self.made[owner_kind][namespace, controller.name] = controller
        return made

    def _warn_of_no_pods(self, body: controllers.Controller, found: Found[object], within: KeyPath) -> None:
        if id(found) not in self._lenders:  # such a Deployment is meant to have none
            super()._warn_of_no_pods(body, found, within)


def _filled(labels: wire.TextMap, words: wire.TextMap) -> wire.TextMap:
    return {key: filled(value, words) for key, value in labels.items()}


def _check_selector(pods: Pods, template: wire.PodTemplate) -> None:
    place = pods.place.at(pods.group.selector)
    selector = constraints.label_selector(place.decoded(wire.LabelSelector), place.path)
    if not matches(selector or (), template.metadata.labels):
        message = "the selector does not match the template's labels"
        raise FieldError(place.path, "conflict", message, "make the two agree", at_key=True)


def _owners(pods: list[Pod], body: Other) -> Iterator[Controller]:
    """Default spreading counts an owner's pods by its selector, for which the labels that they share stand in."""
    by_owner = defaultdict(list)
    for pod in pods:
        by_owner[pod.owner_name].append(pod)
    for name, (first, *others) in by_owner.items():
        shared = {key: value for key, value in first.labels.items() if all(one.labels[key] == value for one in others)}
        selector, count = constraints.equal_to(shared), len(others) + 1
        yield Controller(
            first.owner_kind, first.namespace, name, selector, count, owner=body.metadata.name, owner_kind=body.kind
        )


def _unknown_labels(entry: Entry, groups: list[Pods]) -> Iterator[str]:
    rules = [
        one.template.at(key).value for one in groups for key in ("spec.affinity", "spec.topologySpreadConstraints")
    ]
    text = msgspec.json.encode(rules).decode()
    for label in entry.other_labels:
        if f'"{label}"' in text:
            yield f"the label `{label}`, which its controller adds and its rules read"
