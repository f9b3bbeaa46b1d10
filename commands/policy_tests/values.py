"""Compares the values that a case expects, of definitions and of measures, with those that the engine computes."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

from ...cluster.model import Pod
from ...core.diagnostics import InputError, Source, fail
from ...core.documents.cursor import Cursor
from ...core.quantities import show_number, unit_of
from ...core.times import parse_time
from ...dsl.loader import check_expression
from ...dsl.policy import Policy
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.display import show, show_in
from ...dsl.terms.op import Op
from ...dsl.terms.term import Fault, Term
from ...dsl.terms.types import AMOUNT, BOOL, NOTHING, Entity, List, Map, Number, Record, Type, describe
from ...engine.coverage.ledger import Ledger
from ...engine.coverage.walker import Rows, Walker
from ...engine.evaluator.program import Program
from ...engine.explanation.inspector import Inspector, one_row
from ...engine.results import Readings
from ...engine.world.world import World
from ...inputs.data_files import unknown
from ...report.measures import shown
from .results import Mismatch


def value_mismatches(
    wanted: Cursor, policy: Policy, world: World, pod: Pod | None, ledger: Ledger | None
) -> Iterator[Mismatch]:
    """On the world as it stands. An expression that reads `node` has a value for each node that the case names."""
    program = Program(world, simplifier_of(policy))
    variables = world.variables(node=world.all_nodes, feasible=world.members(world.all_nodes.data), chance=0)
    variables |= {"pod": pod} if pod else {}
    for entry in wanted.parts():
        term = _checked(entry, policy)
        for name in sorted(term.free - variables.keys()):
            advice = "add a `pod` to the case, or put it under `pods: {NAME: {values: ...}}`"
            advice = advice if name == "pod" else "it exists only inside its block"
            raise fail("unknown-name", f"`{entry.name}` reads `{name}`", entry.key_span, advice)
        for part, node in _by_node(entry, world) if "node" in term.free else [(entry, None)]:
            at = Inspector(program, one_row(variables, world.node_rows[node] if node else 0))
            actual, type = at.value(term), at.type_of(term)
            if ledger:
                ledger.open(policy)
                Walker(program, ledger).walk(term, Rows(at.variables, 1))
            if not _holds(part, actual, type, policy):
                subject = (
                    entry.name + (f" of {pod.key}" if pod and "pod" in term.free else "") + f" on {node}" * bool(node)
                )
                yield Mismatch(subject, *_apart(part, actual, type), part.span, None, node)


def measure_mismatches(wanted: Cursor, readings: Readings, policy: Policy) -> Iterator[Mismatch]:
    for part in wanted.parts():
        if part.name not in readings:
            raise unknown("measure", part.name, readings, part.key_span)
        reading, subject = readings[part.name], f"measure {part.name}"
        if reading.failed:
            yield Mismatch(subject, _written(part, reading.unit), shown(reading), part.span, None, None)
        elif not _holds(part, reading.value, type := Number(reading.unit), policy):
            yield Mismatch(subject, *_apart(part, reading.value, type), part.span, None, None)


def is_near(wanted: Cursor, expected: float | None, actual: float | None) -> bool:
    """A number with decimals holds to as many as it shows."""
    if expected is None or actual is None or (isinstance(expected, int) and isinstance(actual, int)):
        return expected == actual
    decimals = max(-int(Decimal(wanted.written).as_tuple().exponent), 0) if isinstance(wanted.raw, float) else 0
    return math.isclose(expected, actual, rel_tol=1e-12, abs_tol=0.5 * 10**-decimals if decimals else 1e-9)


def _checked(entry: Cursor, policy: Policy) -> Term:
    source = Source("expression", entry.name)
    try:
        return check_expression(policy, source)
    except InputError as error:
        moved = (
            replace(d, span=entry.key_span) if d.span and d.span.source is source else d for d in error.diagnostics
        )
        raise InputError(*moved) from None


def _by_node(entry: Cursor, world: World) -> Iterator[tuple[Cursor, str]]:
    if not (entry.is_map and entry.raw):
        raise fail("wrong-type", f"`{entry.name}` has a value for each node", entry.span, "write `{NODE: VALUE}`")
    for part in entry.parts():
        if part.name not in world.node_rows:
            raise unknown("node", part.name, world.node_rows, part.key_span)
        yield part, part.name


def _holds(wanted: Cursor, actual: Any, type: Type, policy: Policy) -> bool:
    raw = wanted.raw
    if raw is None or actual is None or isinstance(actual, Fault):
        return raw is None and actual is None
    match type:
        case Number(unit) if isinstance(raw, str):
            return raw == show_in(actual, unit) or is_near(wanted, _amount(wanted, type, policy), actual)
        case Number() if isinstance(raw, int | float) and not isinstance(raw, bool):
            return is_near(wanted, raw, actual)
        case List(item) if isinstance(raw, list):
            pairs = zip(wanted.parts(), actual, strict=False)
            return len(raw) == len(actual) and all(_holds(*pair, item, policy) for pair in pairs)
        case Map() | Record() if wanted.is_map:
            parts = list(wanted.parts())
            is_whole = {key for key in actual if actual[key] is not None} <= {part.name for part in parts}
            return is_whole and all(_holds(p, actual.get(p.name), _member(type, p.name), policy) for p in parts)
        case Entity() if isinstance(raw, str):
            return raw in (show(actual, type), getattr(actual, "name", None))
    if type == BOOL and isinstance(raw, bool):
        return raw is actual
    if isinstance(actual, str) and not isinstance(raw, dict | list):
        return wanted.as_text == actual
    raise _wrong(wanted, type)


def _member(type: Map | Record, key: str) -> Type:
    if isinstance(type, Map):
        return Number(unit_of(key)) if type.value == AMOUNT else type.value
    return field.type if (field := type.get(key)) else NOTHING


def _amount(wanted: Cursor, type: Number, policy: Policy) -> float:
    """Of a text, such as `2cpu`."""
    with suppress(InputError, ValueError):
        if type.unit == "time":
            return parse_time(wanted.raw)
        term = check_expression(policy, Source("amount", wanted.raw))
        folded, unit = simplifier_of(policy).simplify(term), getattr(term.type, "unit", None)
        if folded.op == Op.CONST and unit and isinstance(folded.value, int | float):
            if (unit, type.unit) == ("percent", "ratio"):
                return folded.value / 100
            if unit in (type.unit, "zero") or type.unit == "amount":
                return folded.value
    raise _wrong(wanted, type)


def _wrong(wanted: Cursor, type: Type) -> InputError:
    advice = "write it as in a policy, such as `2cpu`, `4Gi` or `65%`" if isinstance(type, Number) else None
    return fail("wrong-type", f"the value is {describe(type)}, so it cannot be this", wanted.span, advice)


def _written(wanted: Cursor, unit: str | None) -> str:
    """A bare number is shown in the unit in which it was taken."""
    if unit not in (None, "plain") and isinstance(wanted.raw, int | float):
        return show_in(wanted.raw, str(unit))
    return "missing" if wanted.raw is None else " ".join(wanted.span.text.split())


def _apart(wanted: Cursor, actual: Any, type: Type) -> tuple[str, str]:
    """The expected and the actual, exactly enough to differ."""
    expected, got = _written(wanted, getattr(type, "unit", None)), show(actual, type)
    if isinstance(actual, float) and getattr(type, "unit", None) == "plain":
        return expected, show_number(actual, 9)
    return (wanted.written, str(actual)) if expected == got else (expected, got)
