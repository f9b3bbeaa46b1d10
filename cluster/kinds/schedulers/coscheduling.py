"""Koordinator's gangs, which a PodGroup defines, or else the labels and annotations of their pods."""

from collections.abc import Mapping
from typing import NamedTuple

from ....dsl.terms.types import TEXT
from ...facts import Fact
from ...model import Pod
from ...wire import Count, Object, Part
from ..kind import Kind
from ..pod import whole_number
from .names import Rename, names_in, renamed_names

_OWN, _SIGS = "gang.scheduling.koordinator.sh/", "pod-group.scheduling.sigs.k8s.io"
NAME, MINIMUM, GROUPS, MATCH_POLICY = (_OWN + key for key in ("name", "min-available", "groups", "match-policy"))
TOPOLOGY = _OWN + "network-topology-spec"
_NAME_LABEL, _MINIMUM_LABEL, _OLD_MATCH_POLICY = (f"{_SIGS}/{key}" for key in ("name", "min-available", "match-policy"))
MATCH_POLICIES = ("once-satisfied", "waiting-and-running", "only-waiting")


class PodGroupSpec(Part, frozen=True):
    min_member: Count = 0


class KoordPodGroup(Object, frozen=True):
    spec: PodGroupSpec = PodGroupSpec()


class Definition(NamedTuple):
    minimum: int
    group: tuple[str, ...]  # the gangs that bind together with it, as `namespace/name`; none if it stands alone
    match_policy: str
    has_topology: bool


def _definition(minimum: int, annotations: Mapping[str, str]) -> Definition:
    match_policy = annotations.get(MATCH_POLICY) or annotations.get(_OLD_MATCH_POLICY)
    return Definition(
        minimum,
        tuple(sorted(set(names_in(annotations.get(GROUPS, ""))))),
        match_policy if match_policy in MATCH_POLICIES else "",
        TOPOLOGY in annotations,
    )


def gang_named_by(pod: Pod) -> str:
    return pod.labels.get(_SIGS) or pod.labels.get(_NAME_LABEL) or pod.annotations.get(NAME, "")


def names_pod_group(pod: Pod) -> bool:
    return bool(pod.labels.get(_SIGS))


def defined_by(pod: Pod) -> Definition | None:
    minimum = whole_number(pod.labels.get(_MINIMUM_LABEL) or pod.annotations.get(MINIMUM, ""))
    return None if minimum is None or names_pod_group(pod) else _definition(minimum, pod.annotations)


def _renamed_gangs(text: str, rename: Rename) -> str:
    return renamed_names(text, lambda gang: "/".join(map(rename, gang.split("/"))))


POD_GROUPS = Kind(
    "scheduling.sigs.k8s.io",
    "v1alpha1",
    "podgroups",
    KoordPodGroup,
    lambda written: _definition(written.spec.min_member, written.metadata.annotations),
    written_as="PodGroup",
    annotations=(NAME, GROUPS, MATCH_POLICY, _OLD_MATCH_POLICY, TOPOLOGY),
    numbers=(MINIMUM,),
    renamed={
        **dict.fromkeys((_SIGS, _NAME_LABEL), lambda text, rename: rename(text)),
        _MINIMUM_LABEL: lambda text, rename: rename(text) if whole_number(text) is None else text,
        **dict.fromkeys(
            (MATCH_POLICY, _OLD_MATCH_POLICY), lambda text, rename: text if text in MATCH_POLICIES else rename(text)
        ),
        GROUPS: _renamed_gangs,
    },
)
KINDS = (POD_GROUPS,)
FACTS = (
    Fact(
        "Pod",
        "gang",
        TEXT,
        "the name of its Koordinator gang, from its labels or annotations; empty if it has none",
        value=lambda _, pod: gang_named_by(pod),
        reads=("Pod.labels", "Pod.annotations"),
    ),
)
