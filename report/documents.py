"""Results as JSON. Scripts rely on these keys, and schemas/output.json describes them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import msgspec

from ..core.diagnostics import Diagnostic

if TYPE_CHECKING:
    from ..engine.results import Capacities, Evaluation, Explanation, Note, Shedding, Simulation
    from ..tools.shipped import Contents, Shipped

Json = dict[str, Any]


def as_text(document: Json) -> str:
    return msgspec.json.format(msgspec.json.encode(document)).decode()


def explanations_document(decisions: Sequence["Explanation"], warnings: Sequence[Diagnostic]) -> Json:
    return {"decisions": [decision_document(each) for each in decisions], "warnings": diagnostics_json(warnings)}


def decision_document(decision: "Explanation") -> Json:
    document: Json = {
        "pod": decision.pod,
        "policy": decision.policy,
        "outcome": decision.outcome,
        "node": decision.node,
        "message": decision.message,
        "cause": decision.cause,
        "victims": decision.victims,
        "waits_for": decision.waits_for,
        **notes_json(decision.notes),
    }
    if decision.scheduler_message:
        document["scheduler_message"] = decision.scheduler_message
    if decision.assumed:
        document["assumed"] = decision.assumed
    if decision.nodes is not None:
        document["tied"] = decision.tied
        document["better_unscored"] = decision.sample.better_nodes if decision.sample else []
        document["nodes"] = msgspec.json.decode(msgspec.json.encode(decision.nodes))
    if decision.fixes is not None:
        document["fixes"] = [asdict(fix) for fix in decision.fixes]
    if decision.workings:
        document["arithmetic"] = [asdict(working) for working in decision.workings.workings]
    return document


def notes_json(notes: Sequence["Note"]) -> Json:
    levels = {"not_evaluated": ["not_evaluated"], "simulation_only": ["simulation"], "notes": ["warning", "info"]}
    return {key: [str(note) for note in notes if note.level in wanted] for key, wanted in levels.items()}


def simulation_document(simulation: "Simulation", warnings: Sequence[Diagnostic]) -> Json:
    placements = [
        {
            "pod": p.pod,
            "outcome": p.outcome,
            "node": p.node,
            "examined": p.examined,
            "message": p.message,
            "cause": p.cause,
            "victims": list(p.victims),
            "waits_for": p.waits_for,
        }
        for p in simulation.placements
    ]
    explained = {"explanation": decision_document(simulation.explanation)} if simulation.explanation else {}
    return {
        "placements": placements,
        "summary": asdict(simulation.summary),
        "policies": simulation.policies,
        **notes_json(simulation.notes),
        **explained,
        "warnings": diagnostics_json(warnings),
    }


def capacity_document(result: "Capacities", warnings: Sequence[Diagnostic]) -> Json:
    def eviction(shedding: "Shedding") -> Json:
        pods = {
            "candidates": [s.pod for s in shedding.candidates],
            "victims": [s.pod for s in shedding.candidates if s.evicted],
        }
        return {"rule": shedding.rule, "release": shedding.release, **pods}

    nodes = [
        {
            "name": n.name,
            "capacity": n.capacity,
            "published": n.published,
            "evictions": list(map(eviction, n.evictions)),
        }
        for n in result.nodes
    ]
    arithmetic = {"arithmetic": [asdict(working) for working in result.workings]} if result.shown_node else {}
    return {
        "policy": result.policy,
        "nodes": nodes,
        **notes_json(result.notes),
        **arithmetic,
        "warnings": diagnostics_json(warnings),
    }


def lint_document(diagnostics: Sequence[Diagnostic], warnings: Sequence[Diagnostic]) -> Json:
    return {"diagnostics": diagnostics_json(diagnostics), "warnings": diagnostics_json(warnings)}


def diagnostics_json(diagnostics: Sequence[Diagnostic]) -> list[Json]:
    return [
        {
            "rule": found.rule,
            "severity": found.severity,
            "message": found.message,
            "help": found.help,
            "file": found.span and found.span.source.name,
            "line": found.span and found.span.line,
            "column": found.span and found.span.column,
        }
        for found in diagnostics
    ]


def evaluation_document(evaluation: "Evaluation", warnings: Sequence[Diagnostic]) -> Json:
    results = [{"node": r.node, "value": r.value, "error": r.shown if r.failed else None} for r in evaluation.results]
    return {"type": evaluation.type, "results": results, "warnings": diagnostics_json(warnings)}


def shipped_document(policies: Sequence["Shipped"]) -> Json:
    return {"policies": [{"name": each.name, "summary": each.summary} for each in policies]}


def contents_document(contents: "Contents") -> Json:
    blocks = [{"kind": kind, "name": name, "policy": policy} for kind, name, policy in contents.blocks]
    return {**asdict(contents.policy), "params": [asdict(param) for param in contents.params], "blocks": blocks}
