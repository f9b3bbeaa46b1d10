"""A rule's arithmetic on one node, as a tree. Every figure in it comes from the program that decided."""

from collections.abc import Iterator

from ...cluster.kinds.placement import SUMS, amounts_of
from ...cluster.model import Node
from ...core.quantities import show_amount
from ...core.times import show_duration
from ...dsl.policy import Rule
from ...dsl.terms.display import show
from ...dsl.terms.op import COMPARISON_OPS, Op
from ...dsl.terms.term import Term
from ...dsl.terms.types import BOOL, NODE, TEXT, Entity, Number, Type
from ..columns.aggregates import EMPTY_RESULTS, item_type
from ..columns.column import Value
from ..results import Step
from .inspector import Inspector, source_of, written
from .near_misses import compared

DEEPEST = 10
MOST_ITEMS, MOST_WORKED, MOST_NAMED = 6, 2, 3
_SYMBOLS = {op: symbol for symbol, op in COMPARISON_OPS.items()}
_READS = (Op.FIELD, Op.MEMBER, Op.AMOUNT, Op.LOOKUP, Op.ITEM)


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
        if body.op != Op.CONST and source_of(body) != step.text:
            step.formula = source_of(body)
        identity = _identity(term, at)
        # What came to nothing seldom decided anything.
        is_void = depth > 0 and term.type != BOOL and at.value(term) in (0, None) and not _is_floored(term, at)
        if identity in self._worked or is_void:
            return Step(step.text, step.value, remark=step.remark)
        if depth >= DEEPEST or not term.free:
            return step
        self._worked.add(identity)
        is_aggregate = body.op in EMPTY_RESULTS or body.op == Op.MEAN
        if is_aggregate and (each := body if body.op == Op.EACH else body.args[0].bare).op == Op.EACH:
            step.steps, step.remark = self._items(body, each, at, depth)
        elif body.op not in _READS or not _is_plain_read(body):
            parts = [*_conditions(term, at), *(part for arg in _evaluated(body, at) for part in _inputs(arg, at))]
            parts = list({part.key: part for part in parts}.values())
            if not (body.op in _READS and all(_identity(part, at) in self._worked for part in parts)):
                step.steps = [self.step(part, at, depth + 1) for part in parts]
        return _tidied(step, body)

    def _items(self, aggregate: Term, each: Term, at: Inspector, depth: int) -> tuple[list[Step], str | None]:
        """The items that decide an aggregate, the largest first where they are nodes or pods; or a remark on them."""
        source, guard, body = each.args
        items, type = at.value(source), item_type(source)
        if not isinstance(items, tuple) or not items:
            return [], f"{source_of(source)} is {'empty' if items == () else at.shown(source)}"
        guards, values = (at.values(part, each.value, items, type) for part in (guard, body))
        counted = [(item, value) for item, held, value in zip(items, guards, values, strict=True) if held is True]
        if aggregate.op in (Op.ANY, Op.ALL):
            counted = [(item, value) for item, value in counted if value is not (aggregate.op == Op.ALL)]
            if not counted and aggregate.op == Op.ANY:
                return [], f"none of {len(items)}"
        if aggregate.op == Op.SUM and type != TEXT:
            counted = [(item, value) for item, value in counted if value != 0]
        if isinstance(type, Entity) and isinstance(body.type, Number):
            counted.sort(key=lambda pair: _size(pair[1]), reverse=aggregate.op != Op.LEAST)
        if body.op == Op.VAR:
            return [], _some([_title(item, type) for item, _ in counted[:MOST_NAMED]], len(counted))
        if aggregate.op == Op.DISTINCT:
            return [], None
        steps = []
        for index, (item, value) in enumerate(counted[:MOST_ITEMS]):
            inside = at.bound(each.value, item)
            if (index >= MOST_WORKED and type != TEXT) or (body.op in _READS and _is_plain_read(body)):
                steps.append(Step(_title(item, type), show(value, inside.type_of(body))))
            else:
                steps.append(labelled(_title(item, type), self.step(body, inside, depth + 1)))
        if len(counted) > MOST_ITEMS:
            steps.append(Step(f"and {len(counted) - MOST_ITEMS} more", ""))
        return steps, None


def place_of(rule: Rule, key: str) -> str:
    """Where the rule's main key stands, which after an override is in another file."""
    return rule.terms[key].span.place if key in rule.terms else rule.span.place


def labelled(label: str, step: Step) -> Step:
    return Step(label, step.value, step.formula or step.text, step.remark, step.steps)


def _identity(term: Term, at: Inspector) -> tuple[object, ...]:
    return (term.key, *[at.variables.get(name) for name in sorted(term.free) if "#" in name])


def _is_floored(term: Term, at: Inspector) -> bool:
    """Whether a 0 stands for something below 0, whose terms a reader wants to see."""
    body = _taken(term, at)
    if (
        at.value(term) != 0
        or not isinstance(term.type, Number)
        or body.op in (*_READS, *EMPTY_RESULTS, Op.VAR, Op.PARAM)
    ):
        return False
    if body.op == Op.GREATER and any(_size(at.value(arg)) < 0 for arg in body.args):
        return True
    return any(_is_floored(part, at) for arg in _evaluated(body, at) for part in _inputs(arg, at))


def _tidied(step: Step, body: Term) -> Step:
    """Without the lines that only say again what the step says."""
    if len(step.steps) == 1 and (only := step.steps[0]).text == step.formula:
        return Step(step.text, step.value, " = ".join(filter(None, [only.text, only.formula])), only.remark, only.steps)
    is_echo = len(step.steps) == 1 and step.steps[0].value == step.value and not step.steps[0].steps
    if is_echo and step.formula and body.op not in EMPTY_RESULTS:
        step.steps = []
    if body.op in _SYMBOLS and step.remark:
        sides = [source_of(written(side)) for side in body.args]
        if all(part.text in sides and not (part.steps or part.formula or part.remark) for part in step.steps):
            step.steps = []
    return step


def _some(names: list[str], count: int) -> str | None:
    return ", ".join(names + [f"{count - len(names)} more"] * (count > len(names))) or None


def _size(value: Value) -> float:
    return value if isinstance(value, int | float) else float("inf")


def _title(item: Value, type: Type) -> str:
    if isinstance(item, dict) and isinstance(item.get("name"), str):
        return "/".join(filter(None, [item.get("namespace"), item["name"]]))
    return item if isinstance(item, str) else show(item, type)


def _branch(term: Term, at: Inspector) -> Term | None:
    if term.op == Op.COALESCE:
        side = term.args[at.value(term.args[0]) is None]
        return None if side.op == Op.CONST else side
    held = at.value(term.args[0]) if term.op == Op.IF else None
    return term.args[1 if held else 2] if isinstance(held, bool) else None


def _taken(term: Term, at: Inspector) -> Term:
    """The expression that gives the value: through names, and into the branch that was taken."""
    term = written(term)
    inner = term.args[0] if term.op == Op.NAMED else _branch(term, at)
    if inner is None or (term.op != Op.NAMED and _is_definition(inner)):
        return inner or term
    return _taken(inner, at)


def _is_definition(term: Term) -> bool:
    return written(term).op == Op.NAMED and written(term).value is not None


def _conditions(term: Term, at: Inspector) -> Iterator[Term]:
    """The choices on the way to that expression, except constant ones and special cases that did not arise."""
    term = written(term)
    if term.op == Op.NAMED:
        yield from _conditions(term.args[0], at)
    elif branch := _branch(term, at):
        arose = term.op == Op.IF and branch is term.args[1] and term.args[0].bare.op != Op.IS_MISSING
        if arose and at.program.simplifier.simplify(term.args[0]).op != Op.CONST:
            yield term.args[0]
        if not _is_definition(branch):
            yield from _conditions(branch, at)


def _evaluated(term: Term, at: Inspector) -> tuple[Term, ...]:
    if term.op in (Op.AND, Op.OR):
        for arg in term.args:
            if at.value(arg) is (term.op == Op.OR):
                return (arg,)
    if term.op == Op.NAMED:
        return (term,)
    if branch := _branch(term, at):
        return (branch,) if term.op == Op.COALESCE else (term.args[0], branch)
    if term.op == Op.ALLOCATE:  # the rest are not written in the call
        return term.args[-2:]
    return term.args[:1] if term.op == Op.EACH else term.args


def _is_plain_read(term: Term) -> bool:
    base = term.args[0].bare
    return base.op in (Op.VAR, Op.PARAM) or (base.op in (*_READS, Op.RETYPED) and _is_plain_read(base))


def _inputs(term: Term, at: Inspector) -> Iterator[Term]:
    """The values that a reader would look up to check an expression: operators are passed through."""
    term = written(term)
    if term.bare.op == Op.CONST or (
        term.bare.op == Op.VAR and (isinstance(term.type, Entity) or "#" in term.bare.value)
    ):
        return
    is_test = term.type == BOOL and term.op in _SYMBOLS and isinstance(term.args[0].type, Number)
    if term.op in (Op.NAMED, Op.PARAM, Op.VAR, *_READS, *EMPTY_RESULTS) or is_test:
        yield term
    else:
        yield from (part for arg in _evaluated(term, at) for part in _inputs(arg, at))


def _origin(read: Term, at: Inspector) -> str | None:
    """The pods behind a node's sum, or the age of a reading."""
    holder = read.args[0].bare
    if holder.op != Op.FIELD or holder.args[0].type != NODE or len(read.args) < 2:
        return None
    world, node, resource = at.program.world, at.value(holder.args[0]), at.value(read.args[1])
    if not isinstance(node, Node):
        return None
    if holder.value == "usage" and node.measured_at is not None:
        return f"measured {show_duration(world.now - node.measured_at)} ago"
    if holder.value not in SUMS or not isinstance(resource, str):
        return None
    name = at.program.simplifier.simplify(holder).value  # with its param, if it takes one
    pods, amounts = world.placements.summed_pods(name, world.row_of(node)), amounts_of(SUMS[name].of)
    shares = [(amounts(pod).get(resource, 0), pod.key) for pod in pods]
    shares = sorted((share for share in shares if share[0]), key=lambda share: -share[0])
    named = [f"{key} {show_amount(resource, amount)}" for amount, key in shares[:MOST_NAMED]]
    return _some(named, len(shares))
