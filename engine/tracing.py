"""A rule's arithmetic on one node, as a tree. Every figure in it comes from the program that decided."""

from collections.abc import Iterator

import numpy as np

from ..core.quantities import show_amount
from ..core.times import show_duration
from ..dsl.display import show
from ..dsl.terms import Term
from ..dsl.types import BOOL, NODE, Entity, Number, Type
from ..dsl.units import COMPARISONS
from .aggregates import EMPTY_RESULTS, item_type
from .columns import Value
from .inspection import Inspector, source_of, written
from .near_misses import compared
from .results import Step

DEEPEST = 9
MOST_ITEMS = 6
_SYMBOLS = {op: symbol for symbol, op in COMPARISONS.items()}
_READS = ("field", "member", "amount", "lookup", "item")
_SUMMED_FIELDS = {"requested": "requests", "padded_requested": "padded_requests"}


class Tracer:
    """One tree. A value that it has already worked out is afterwards only quoted."""

    def __init__(self) -> None:
        self._worked: set[tuple[object, ...]] = set()

    def step(self, term: Term, at: Inspector, depth: int = 0) -> Step:
        term = written(term)
        step = Step(source_of(term), at.shown(term))
        body = _taken(term, at)
        if body.op in _SYMBOLS and isinstance(body.args[0].type, Number):
            left, right = compared(at, body)
            step.remark = f"{left} {_SYMBOLS[body.op]} {right}"
        elif body.op in _READS:
            step.remark = _origin(body, at)
        if body.op != "const" and source_of(body) != step.text:
            step.formula = source_of(body)
        identity = (term.key, *[at.variables.get(name) for name in sorted(term.free) if "#" in name])
        if identity in self._worked or depth >= DEEPEST or not term.free:
            step.formula = step.formula if identity not in self._worked else None
            return step
        self._worked.add(identity)
        if body.op in EMPTY_RESULTS and (each := body if body.op == "each" else body.args[0].bare).op == "each":
            step.steps = self._items(body, each, at, depth)
        elif body.op not in _READS or not _is_plain_read(body):
            parts = [*_conditions(term, at), *(part for arg in _evaluated(body, at) for part in _inputs(arg, at))]
            step.steps = [self.step(part, at, depth + 1) for part in {part.key: part for part in parts}.values()]
        return step

    def _items(self, aggregate: Term, each: Term, at: Inspector, depth: int) -> list[Step]:
        """The items that decide an aggregate, the largest first where they are nodes or pods."""
        source, guard, body = each.args
        items, type = at.value(source), item_type(source)
        if not isinstance(items, tuple) or not items:
            return []
        guards, values = (at.values(part, each.value, items, type) for part in (guard, body))
        counted = [(item, value) for item, held, value in zip(items, guards, values, strict=True) if held is True]
        if aggregate.op in ("any", "all"):
            counted = [(item, value) for item, value in counted if value is not (aggregate.op == "all")]
        if isinstance(type, Entity) and isinstance(body.type, Number):
            counted = [(item, value) for item, value in counted if value != 0 or aggregate.op != "sum"]
            counted.sort(key=lambda pair: _size(pair[1]), reverse=aggregate.op != "least")
        steps = []
        for index, (item, value) in enumerate(counted[:MOST_ITEMS]):
            inside = at.bound(each.value, item)
            if body.op == "var":
                steps.append(Step(_title(item, type), ""))
            elif index and isinstance(type, Entity):
                steps.append(Step(_title(item, type), show(value, inside.type_of(body))))
            else:
                inner = self.step(body, inside, depth + 1)
                steps.append(
                    Step(_title(item, type), inner.value, inner.formula or inner.text, inner.remark, inner.steps)
                )
        if len(counted) > MOST_ITEMS:
            steps.append(Step(f"and {len(counted) - MOST_ITEMS} more", ""))
        return steps


def _size(value: Value) -> float:
    return value if isinstance(value, int | float) else float("inf")


def _title(item: Value, type: Type) -> str:
    return item if isinstance(item, str) else show(item, type)


def _branch(term: Term, at: Inspector) -> Term | None:
    held = at.value(term.args[0]) if term.op == "if" else None
    return term.args[1 if held else 2] if isinstance(held, bool) else None


def _taken(term: Term, at: Inspector) -> Term:
    """The expression that gives the value: through names, and into the branch that was taken."""
    term = written(term)
    inner = term.args[0] if term.op == "named" else _branch(term, at)
    if inner is None or (term.op == "if" and written(inner).op == "named"):
        return inner or term
    return _taken(inner, at)


def _conditions(term: Term, at: Inspector) -> Iterator[Term]:
    """What the choices on the way to that expression read, unless it is constant."""
    term = written(term)
    if term.op == "named":
        yield from _conditions(term.args[0], at)
    elif branch := _branch(term, at):
        if at.program.simplifier.simplify(term.args[0]).op != "const":
            yield term.args[0]
        if written(branch).op != "named":
            yield from _conditions(branch, at)


def _evaluated(term: Term, at: Inspector) -> tuple[Term, ...]:
    if term.op in ("and", "or") and at.value(term.args[0]) is (term.op == "or"):
        return term.args[:1]
    if term.op == "coalesce" and at.value(term.args[0]) is not None:
        return term.args[:1]
    if term.op == "named":
        return (term,)
    return (
        (term.args[0], branch) if (branch := _branch(term, at)) else term.args[:1] if term.op == "each" else term.args
    )


def _is_plain_read(term: Term) -> bool:
    base = term.args[0].bare
    return base.op in ("var", "param") or (base.op in (*_READS, "retyped") and _is_plain_read(base))


def _inputs(term: Term, at: Inspector) -> Iterator[Term]:
    """The values that a reader would look up to check an expression: operators are passed through."""
    term = written(term)
    if term.bare.op == "const" or (term.bare.op == "var" and (isinstance(term.type, Entity) or "#" in term.bare.value)):
        return
    is_test = term.type == BOOL and term.op in _SYMBOLS and isinstance(term.args[0].type, Number)
    if term.op in ("named", "param", "var", *_READS, *EMPTY_RESULTS) or is_test:
        yield term
    else:
        yield from (part for arg in _evaluated(term, at) for part in _inputs(arg, at))


def _origin(read: Term, at: Inspector) -> str | None:
    """The pods behind a node's sum, or the age of a reading."""
    holder = read.args[0].bare
    if holder.op != "field" or holder.args[0].type != NODE or len(read.args) < 2:
        return None
    world, node, resource = at.program.world, at.value(holder.args[0]), at.value(read.args[1])
    if holder.value == "usage" and getattr(node, "measured_at", None) is not None:
        return f"measured {show_duration(world.now - node.measured_at)} before now"
    if holder.value not in _SUMMED_FIELDS or not isinstance(resource, str) or not hasattr(node, "name"):
        return None
    pods = [world.pods[row] for row in world.state.pods_on(np.array([world.row_of(node)]))[0]]
    shares = [(getattr(pod, _SUMMED_FIELDS[holder.value]).get(resource, 0), pod.key) for pod in pods]
    shares = sorted((share for share in shares if share[0]), key=lambda share: -share[0])
    named = [f"{key} {show_amount(resource, amount)}" for amount, key in shares[:3]]
    return ", ".join(named + [f"{len(shares) - 3} more"] * (len(shares) > 3)) or None
