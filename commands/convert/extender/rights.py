"""The least RBAC for `serve`, and for the scheduler beside it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ....cluster.kinds.registry import KINDS
from ....configs.common.intent import Data
from ....core.diagnostics import Diagnostic, fail
from ....dsl.terms.inputs import Input, Origin
from ....inputs.followed import Followed
from .names import Names

_GROUP = "rbac.authorization.k8s.io"
_SYSTEM = "kube-system"
# The others of the core group, which has no name to give.
_CORE = ("ConfigMap", "Endpoints", "Event", "PodTemplate", "ResourceQuota", "ServiceAccount")

Resource = tuple[str, str]  # a group and a plural


def rights(
    names: Names, followed: Followed, objects: Sequence[tuple[Input, Origin]], annotates: bool, is_shadow: bool
) -> tuple[list[Data], list[Diagnostic]]:
    """`objects` are the inputs that are read from the cluster."""
    warnings: list[Diagnostic] = []
    verbs: dict[Resource, list[str]] = {(kind.group, kind.plural): ["list"] for kind in followed.polled}
    verbs |= {_resource(wanted, origin.kind, warnings): ["list"] for wanted, origin in objects if origin.kind}
    verbs |= {(kind.group, kind.plural): ["list", "watch"] for kind in followed.watched}
    written = [] if is_shadow else ["pods/status", *["pods"] * annotates]
    rules = [*_rules(verbs), *_rules({("", each): ["patch"] for each in written})]
    made = [*_granted(names, names.base, None, rules)]
    config_maps = defaultdict(set)
    for namespace, name in (origin.config_map.split("/") for _, origin in objects if origin.config_map):
        config_maps[namespace].add(name)
    for namespace, own in sorted(config_maps.items()):
        rule = {"apiGroups": [""], "resources": ["configmaps"], "resourceNames": sorted(own), "verbs": ["get"]}
        made += _granted(names, f"{names.base}-inputs", namespace, [rule])
    return [*made, *_of_scheduler(names, is_shadow)], warnings


def _of_scheduler(names: Names, is_shadow: bool) -> Iterator[Data]:
    """`kubectl apply` deletes nothing, so a shadow has these too, with nobody in them."""
    leases = {"apiGroups": ["coordination.k8s.io"], "resources": ["leases"]}
    rules = [leases | {"verbs": ["create"]}, leases | {"resourceNames": [names.base], "verbs": ["get", "update"]}]
    role, binding = _granted(names, f"{names.base}-lease", names.namespace, rules)
    yield role
    for each in (
        binding,
        _binding(names, f"{names.base}-kube-scheduler", None, "system:kube-scheduler"),
        _binding(names, f"{names.base}-volume-scheduler", None, "system:volume-scheduler"),
        _binding(names, f"{names.base}-authentication", _SYSTEM, "extension-apiserver-authentication-reader"),
    ):
        yield each | {"subjects": []} if is_shadow else each


def _granted(names: Names, name: str, namespace: str | None, rules: list[Data]) -> list[Data]:
    role = names.head(f"{_GROUP}/v1", "Role" if namespace else "ClusterRole", name, namespace)
    return [role | {"rules": rules}, _binding(names, name, namespace, name)]


def _binding(names: Names, name: str, namespace: str | None, role: str) -> Data:
    kind = "Role" if namespace else "ClusterRole"
    return names.head(f"{_GROUP}/v1", f"{kind}Binding", name, namespace) | {
        "roleRef": {"apiGroup": _GROUP, "kind": kind, "name": role},
        "subjects": [{"kind": "ServiceAccount", "name": names.base, "namespace": names.namespace}],
    }


def _rules(verbs: Mapping[Resource, Iterable[str]]) -> list[Data]:
    plurals = defaultdict(list)
    for (group, plural), own in sorted(verbs.items()):
        plurals[group, tuple(own)].append(plural)
    return [{"apiGroups": [group], "resources": each, "verbs": list(own)} for (group, own), each in plurals.items()]


def _resource(wanted: Input, written: str, warnings: list[Diagnostic]) -> Resource:
    """A role names a kind by its plural, which only the cluster knows for sure."""
    kind, _, group = written.partition(".")
    if kind.lower() in ("secret", "secrets"):
        raise fail("wrong-type", "an input cannot read Secrets", wanted.span, "put the data in a ConfigMap or a file")
    known = {(each.group, each.plural) for each in KINDS if each.written_as == kind and group in ("", each.group)}
    if len(known) == 1:
        return known.pop()
    if not (group or kind in _CORE):
        message = f"a role for the input `{wanted.name}` has to name the API group of `{kind}`"
        raise fail("missing-key", message, wanted.span, f"write the kind as in `{kind}.example.com`")
    plural = kind.lower() if kind == "Endpoints" else _plural(kind.lower())
    if group:
        message = f"the role takes the plural of `{written}` to be `{plural}`"
        advice = f"if `kubectl api-resources --api-group {group}` shows another, change it in the ClusterRole"
        warnings.append(Diagnostic("beside-export", message, wanted.span, advice, "warning"))
    return group, plural


def _plural(word: str) -> str:
    return word + "es" if word.endswith(("s", "x", "z", "ch", "sh")) else re.sub(r"(?<![aeiou])y$", "ie", word) + "s"
