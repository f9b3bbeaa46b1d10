"""Where a text that the user spells out meets one that `--anonymize` has renamed."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

from ...cluster.kept_keys import is_among
from ...cluster.kinds.registry import FACTS
from ...cluster.kubernetes_words import KEYS, NAMES
from ...cluster.model import Pod, Snapshot
from ...dsl.keys import Keys, is_narrow, key_of
from ...dsl.syntax.tree import is_shipped
from ...dsl.terms.fields import FIELD
from ...dsl.terms.inputs import Input
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term, unbound
from ...dsl.terms.types import STANDARD_RESOURCES, Entity, List, Map, Record, Type, has_free_text

# Any other fact or member with text is taken to be renamed.
_KEPT = {"annotations", "assigned", "assumed", "declared_features", "device_features", "owner_kind", "scheduler_name"}
_KEPT |= {"access_modes", "effect", "mode", "node_affinity_policy", "node_taints_policy", "phase", "priority"}
_KEPT |= {"protocol", "qos", "state", FIELD}
_SELECTING = ["node_selector", "required_node_terms", "preferred_node_terms", "tolerations", "spread_constraints"]
_SELECTING += ["affinity", "anti_affinity", "preferred_affinity", "preferred_anti_affinity"]
_LABELS = ("labels", "namespace_labels")
_COMPARING = {Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE, Op.CONTAINS, Op.LOOKUP, Op.HAS_KEY, Op.MEMBER, Op.MATCHES}
_COMPARING |= {Op.STARTS_WITH, Op.ENDS_WITH, Op.SPLIT, Op.RANDOM}


class _Texts(NamedTuple):
    """What a term's value may hold."""

    renamed: frozenset[str] = frozenset()  # where each comes from
    spelled: frozenset[str] = frozenset()


_Variables = frozenset[tuple[str, _Texts]]


class RenamedNames:
    def __init__(self, snapshot: Snapshot, kept_labels: frozenset[str], is_pod_renamed: bool) -> None:
        """`is_pod_renamed` is false if all the pods to place come from manifests."""
        self._snapshot, self._kept_labels, self._is_pod_renamed = snapshot, kept_labels, is_pod_renamed
        self._unchanged = {*KEYS, *NAMES, *STANDARD_RESOURCES}
        for node in snapshot.nodes:
            self._unchanged.update(node.allocatable, node.labels, (taint["key"] for taint in node.taints))

    def unknown_to(self, pod: Pod) -> list[str]:
        """What a manifest selects or tolerates, and the snapshot does not have under that name."""
        texts = (text for name in _SELECTING for text in _free_texts(getattr(pod, name), FACTS["Pod", name].type))
        return [] if pod.is_saved else sorted(set(texts) - self._present)

    @cached_property
    def _present(self) -> set[str]:
        found = set(self._unchanged)
        for node in self._snapshot.nodes:
            found.update([node.name], node.labels.values(), (taint["value"] for taint in node.taints))
        for pod in self._snapshot.pods:
            found.update([pod.namespace, *pod.labels, *pod.labels.values()] if pod.is_saved else ())
        return found

    def met_in(self, top: Term, keys: Keys) -> list[str]:
        """Those of the cluster's texts on whose real form its value depends."""
        found: set[str] = set()

        @cache
        def texts(term: Term, variables: _Variables) -> _Texts:
            if term.op is Op.CONST:
                return _spelled(term, _free_texts(term.value, term.type))
            if term.op is Op.VAR:
                return dict(variables).get(term.value, _Texts())
            if term.op is Op.EACH:
                inner = dict(variables) | {term.value: within(term.args[0], dict(variables))}
                return [within(arg, inner) for arg in term.args[1:]][-1]
            held = [within(arg, dict(variables)) for arg in term.args]
            if term.op is Op.FIELD:
                return self._of_fact(term)
            if term.op is Op.MEMBER and isinstance(term.args[0].type, Map):
                held.append(_spelled(term, [term.value]))
            elif term.op is Op.RECORD:  # it may be used as a map
                held.append(_spelled(term, term.value))
            elif term.op is Op.MEMBER:
                is_kept = isinstance(record := term.args[0].type, Record) and record.name and term.value in _KEPT
                return _Texts() if is_kept or not has_free_text(term.type) else held[0]
            if key_of(term) and held[0].renamed and _is_labels(term.args[0].bare):
                patterns = set(filter(is_narrow, keys.read_by(term)))
                found.update(self._lost_labels(patterns or held[1].spelled) if held[1].spelled else ())
                return self._of_labels(patterns, held[0])
            if term.op is Op.DOMAIN:
                found.update(self._lost_labels(_joined(held).spelled))
            elif term.op in _COMPARING:
                for at, one in enumerate(held):
                    if _joined(held[:at] + held[at + 1 :]).spelled - self._unchanged:
                        found.update(one.renamed)
            return _joined(held) if isinstance(term.type, Record) or has_free_text(term.type) else _Texts()

        def within(term: Term, variables: Mapping[str, _Texts]) -> _Texts:
            return texts(term, frozenset(each for each in variables.items() if each[0] in term.free))

        within(top, {})
        return sorted(found)

    def _of_fact(self, term: Term) -> _Texts:
        """Inputs, and what `field` reads, have checks of their own."""
        owner = term.args[0].bare
        if type(term.value) is Input or unbound(term.value) in _KEPT or not has_free_text(term.type):
            return _Texts()
        if (owner.op, owner.value) == (Op.VAR, "pod") and not self._is_pod_renamed:
            return _Texts()
        assert isinstance(owner.type, Entity)
        return _Texts(frozenset([f"`{owner.type.name}.{unbound(term.value)}`"]))

    def _lost_labels(self, keys: Iterable[str]) -> Iterator[str]:
        return (
            f"the label `{key}`" for key in keys if not (key in self._unchanged or is_among(key, self._kept_labels))
        )

    def _of_labels(self, keys: set[str], labels: _Texts) -> _Texts:
        """A well-known key stays, but its values do not."""
        renamed = (f"the label `{key}`" for key in keys if key in KEYS or not is_among(key, self._kept_labels))
        return _Texts(frozenset(renamed)) if keys else labels


def _spelled(term: Term, texts: Iterable[str]) -> _Texts:
    """The shipped rules spell out only what stays."""
    return _Texts(spelled=frozenset(() if is_shipped(term.span) else texts))


def _is_labels(term: Term) -> bool:
    return term.op in (Op.FIELD, Op.MEMBER) and term.value in _LABELS


def _joined(held: Iterable[_Texts]) -> _Texts:
    return _Texts(*(frozenset().union(*each) for each in zip(*held, strict=True)))


def _free_texts(value: Any, type: Type) -> Iterator[str]:
    match type:
        case _ if value is None or not has_free_text(type):
            pass
        case List(item):
            yield from (text for each in value for text in _free_texts(each, item))
        case Map(item):
            yield from (text for key, each in value.items() for text in (key, *_free_texts(each, item)))
        case Record(fields):
            renamed = ((name, field) for name, field in fields if not (type.name and name in _KEPT))
            yield from (text for name, field in renamed for text in _free_texts(value.get(name), field.type))
        case _:
            yield value
