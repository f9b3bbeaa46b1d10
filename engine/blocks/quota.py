"""The `quota` block: shares a pool down the tree of ElasticQuotas, and refuses a pod that does not fit in its share."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from ...cluster.kinds.schedulers.elastic_quotas import UNLIMITED, Quota, quota_named_by, quotas_of
from ...cluster.model import Pod
from ...core.frozen import Frozen, Record
from ...dsl.loader import Sentences
from ...dsl.policy import Rule
from ...dsl.terms.term import Term
from ..columns.column import Array, Value, holds
from ..columns.values import expect_number, expect_text
from ..evaluator.program import required
from ..results import Note
from .common.decision import Decision
from .common.fair_share import whole_shares
from .common.protocol import PlaceBlocks, Setup
from .common.quota_totals import QuotaTotals

_TOP = ""
Refusal = tuple[str, str] | None  # the message, and the cause


class QuotaBlocks(PlaceBlocks):
    stage = "admit"

    def __init__(self, rules: list[Rule], setup: Setup) -> None:
        super().__init__(rules, setup)
        self.rule, self._sentences = rules[0], Sentences(setup.policy)
        self._totals = QuotaTotals(self.world, self._protects)
        self._tree: _Tree | None = None
        self._last: tuple[object, Refusal] = None, None  # like pods share a refusal for as long as nothing moves
        self._pod_key = self.program.pod_key([self.rule.terms["refusal"]])
        self.program.clear_when_outdated(self._forget, self.rule.all_terms())

    def terms(self) -> Iterator[Term]:
        return iter(())

    def run(self, decision: Decision) -> None:
        pod, quotas = decision.pod, quotas_of(self.world.objects)
        is_tried = decision.eligible is None or decision.eligible.any()
        if not (quotas and is_tried and (name := quota_named_by(self.world.objects, pod)) in quotas):
            return
        tree = self._current_tree()
        path = tree.path(name)
        if path[-1].parent != _TOP:
            text = f"the ElasticQuota {name}, since the chain of its parents breaks at {path[-1].parent}"
            decision.notes = [*decision.notes, Note("not_evaluated", text)]
            return
        key = tree, self._totals.version, name, pod.namespace, self._pod_key(pod)
        if self._last[0] != key:
            self._last = key, next(filter(None, (self._refusal(pod, tree, quota) for quota in path)), None)
        if refusal := self._last[1]:
            decision.refuse(refusal[1], refusal[0], refusal[0])
            decision.cause_rule = "ElasticQuota"
        if "unevaluated" in self.rule.terms and (refusal or path[0].tree or not decision.feasible.any()):
            what = self.value("unevaluated", pod=pod, quota=tree.record(path[0]), refused=bool(refusal))
            decision.notes = [*decision.notes, *([Note("not_evaluated", str(what))] if what else [])]

    def value(self, key: str, **variables: Value) -> Value:
        return required(self.program, self.rule.terms[key], self.world.variables(chance=0, **variables))

    def amount(self, key: str, resource: str, **variables: Value) -> int:
        return int(expect_number(self.value(key, resource=resource, **variables)))

    def _forget(self) -> None:
        self._tree = None

    def _current_tree(self) -> "_Tree":
        if self._totals.quotas is not quotas_of(self.world.objects):
            self._totals = QuotaTotals(self.world, self._protects)
        self._totals.catch_up()
        if not self._tree or self._tree.version != (self._totals, self._totals.shares_version):
            self._tree = _Tree(self, self._totals)
        return self._tree

    def _protects(self, rows: Array) -> Array:
        variables, term = self.world.variables(pod=self.world.some_pods(rows), chance=0), self.rule.terms["protects"]
        return holds(self.program.evaluate(term, variables, len(rows)), len(rows))

    def _refusal(self, pod: Pod, tree: "_Tree", quota: Quota) -> Refusal:
        tree.share(quota.parent)
        record = tree.record(quota)
        if not (message := expect_text(self.value("refusal", pod=pod, quota=record))):
            return None
        if not (term := self._sentences.of(self.rule, self.rule, "cause")):
            return message, message
        siblings = tuple(tree.record(each) for each in tree.children[quota.parent] if each is not quota)
        variables = self.world.variables(chance=0, pod=pod, quota=record, siblings=siblings, outside=tree.outside)
        return message, expect_text(required(self.program, term, variables)) or message


class _Tree:
    """The shares, while no request changes. Each is worked out when it is first needed."""

    def __init__(self, blocks: QuotaBlocks, totals: QuotaTotals) -> None:
        self._blocks, self._totals, self.version = blocks, totals, (totals, totals.shares_version)
        self.outside = Frozen(sum((totals.used[name] for name in UNLIMITED), Counter[str]()))
        self.children: dict[str, list[Quota]] = {}
        for quota in (*totals.quotas.values(), *UNLIMITED.values()):
            self.children.setdefault(quota.parent, []).append(quota)
        self._shares: dict[str, dict[str, Any]] = defaultdict(dict)  # by quota: fields of its record

    def path(self, name: str) -> list[Quota]:
        """From that quota upwards, as far as the parents exist and make no circle."""
        found: dict[str, Quota] = {}
        while name in self._totals.quotas and name not in found:
            found[name] = self._totals.quotas[name]
            name = found[name].parent
        return list(found.values())

    def record(self, quota: Quota) -> Record:
        own = self._shares[quota.name]
        if "requested" not in own:
            own["requested"] = Frozen(sum(map(self._demand, self._under(quota)), self._totals.requested[quota.name]))
        used, protected = (Frozen(self._sum(each, quota)) for each in (self._totals.used, self._totals.protected))
        shares = dict.fromkeys(("pool", "promised", "runtime"), Frozen[int]()) | own
        return Frozen(quota._asdict() | shares, used=used, protected=protected)

    def share(self, parent: str) -> None:
        """Among the children of that quota."""
        children, amount = self.children[parent], self._blocks.amount
        if "runtime" in self._shares[children[0].name]:
            return
        resources = sorted({resource for each in children for resource in each.max})
        if parent == _TOP:
            pool = Frozen({resource: amount("pool", resource, outside=self.outside) for resource in resources})
        else:
            self.share(self._totals.quotas[parent].parent)
            pool = self._shares[parent]["runtime"]
        promised = Frozen(sum((Counter(each.min) for each in children), Counter[str]()))
        records = [Frozen(self.record(each), pool=pool, promised=promised) for each in children]
        shares = {
            resource: whole_shares(
                pool.get(resource, 0),
                *([amount(key, resource, quota=each) for each in records] for key in ("weight", "cap", "floor")),
            )
            for resource in resources
        }
        for place, each in enumerate(children):
            runtime = Frozen({resource: shares[resource][place] for resource in resources})
            self._shares[each.name] |= {"pool": pool, "promised": promised, "runtime": runtime}

    def _under(self, quota: Quota) -> list[Quota]:
        return self.children.get(quota.name, [])

    def _demand(self, quota: Quota) -> Counter[str]:
        record = self.record(quota)
        return Counter({resource: self._blocks.amount("cap", resource, quota=record) for resource in quota.max})

    def _sum(self, totals: dict[str, Counter[str]], quota: Quota) -> Counter[str]:
        return sum((self._sum(totals, each) for each in self._under(quota)), totals[quota.name])
