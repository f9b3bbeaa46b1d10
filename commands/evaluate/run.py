"""Evaluates one expression against a snapshot, for each node if it reads `node`."""

import dataclasses

from msgspec.structs import replace

from ...cluster.model import Pod, Snapshot
from ...console.exit import SAMPLE_WARNING
from ...core.diagnostics import Source, fail
from ...core.quantities import BINARY
from ...dsl.loader import check_expression
from ...dsl.policy import Policy
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.display import show
from ...dsl.terms.fields import FIELD
from ...dsl.terms.term import Fault, Term
from ...dsl.terms.types import Number, Type, spell
from ...engine.columns.column import as_column
from ...engine.columns.values import Single
from ...engine.evaluator.program import Program
from ...engine.explanation.inspector import Inspector, one_row
from ...engine.explanation.tracer import Tracer
from ...engine.scheduler.unread_kinds import Needs
from ...engine.world.world import World
from ...inputs.request import Options, cluster_warnings, gather
from .results import Evaluated, Evaluation


def run(options: Options, expression: str, pod: str | None, node: str | None) -> Evaluation:
    inputs = gather(dataclasses.replace(options, reads_more=FIELD in expression), [pod] if pod else [])
    subject = next(iter(inputs.pods), None)
    policy = inputs.profiles.route(subject) if subject else inputs.profiles.policies[0]
    term = check_expression(policy, Source("expression", expression))
    result = evaluate(policy, term, inputs.snapshot, subject, node, inputs.now, options.seed)
    needs = Needs(inputs.snapshot, inputs.pods[:1]).add_expression(policy, term)
    warnings = [*inputs.profiles.mismatches(inputs.pods[:1]), *cluster_warnings(inputs.snapshot), *needs.warnings()]
    warnings += inputs.snapshot.inputs.warnings([policy])
    return replace(result, warnings=warnings + [SAMPLE_WARNING] * (inputs.is_sample and bool(term.free - {"pod"})))


def evaluate(
    policy: Policy, term: Term, snapshot: Snapshot, pod: Pod | None, node: str | None, now: int | None, seed: int
) -> Evaluation:
    world = World(snapshot, [pod] if pod else [], now)
    variables = world.variables(node=world.all_nodes, feasible=world.members(world.all_nodes.data), chance=seed)
    variables |= {"pod": pod} if pod else {}
    for name in sorted(term.free - variables.keys()):
        advice = "name one with `--pod`" if name == "pod" else "it exists only inside its block"
        raise fail("unknown-name", f"this expression reads `{name}`", term.span, advice)
    shown = world.row_named(node)
    program, size = Program(world, simplifier_of(policy)), len(world.nodes) if "node" in term.free else 1
    values = as_column(program.evaluate(term, variables, len(world.nodes)), term.type, size, world.tables).to_list()
    rows = [shown] if shown is not None and "node" in term.free else range(size)
    at = Inspector(program, one_row(variables, rows[0]))
    names = [world.nodes[row].name if "node" in term.free else None for row in rows]
    type = at.type_of(term)
    results = [
        Evaluated(name, _plain(values[row]), _exactly(values[row], type), isinstance(values[row], Fault))
        for name, row in zip(names, rows, strict=True)
    ]
    return Evaluation(spell(type), results, Tracer().step(term, at) if node else None)


def _exactly(value: Single, type: Type) -> str:
    """`1Gi + 3Mi` would otherwise read as 1Gi."""
    if isinstance(type, Number) and type.unit == "bytes" and isinstance(value, int):
        size = max((size for size in BINARY.values() if size <= abs(value)), default=1)
        if value * 100 % size:
            return f"{show(value, type)} ({value} bytes)"
    return show(value, type)


def _plain(value: Single) -> object:
    """As JSON holds it."""
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, int | float | str | None):
        return value
    return None if isinstance(value, Fault) else getattr(value, "key", None) or getattr(value, "name", "cluster")
