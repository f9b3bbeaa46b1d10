"""The parts of JSON documents that several commands print. Scripts rely on these keys.

Each command's `json.py` has its `Document`, and a test holds schemas/output.json to them. A key that is `UNSET` is left
out.
"""

import json
from collections.abc import Sequence
from typing import TypedDict

import msgspec
from msgspec import UNSET, Struct, UnsetType

from ..cluster.versions import KubeVersion, Origin
from ..core.diagnostics import Diagnostic, Severity
from ..engine.results import Explanation, Fix, NodeResult, Note, RootCause, Working


class Message(Struct):
    """A diagnostic."""

    rule: str
    severity: Severity
    message: str
    help: str | None
    file: str | None
    line: int | None
    column: int | None


class Kubernetes(Struct):
    version: str
    origin: Origin


class Notes(TypedDict):
    not_evaluated: list[str]
    simulation_only: list[str]
    notes: list[str]


class Decision(Struct):
    pod: str
    policy: str
    outcome: str
    node: str | None
    message: str | None
    cause: str | None
    victims: list[str]
    waits_for: list[str]
    assigned: dict[str, str]
    not_evaluated: list[str]
    simulation_only: list[str]
    notes: list[str]
    root_cause: RootCause | UnsetType = UNSET
    scheduler_message: str | UnsetType = UNSET
    assumed: str | UnsetType = UNSET
    tied: int | UnsetType = UNSET
    better_unscored: list[str] | UnsetType | None = UNSET
    nodes: list[NodeResult] | UnsetType = UNSET
    fixes: list[Fix] | UnsetType = UNSET
    arithmetic: list[Working] | UnsetType = UNSET


def as_text(document: object) -> str:
    try:
        return msgspec.json.format(msgspec.json.encode(document)).decode()
    except UnicodeEncodeError:  # a file's name that is not UTF-8
        return json.dumps(msgspec.to_builtins(document), indent=2)


def decision_json(found: Explanation) -> Decision:
    decision = Decision(
        pod=found.pod,
        policy=found.policy,
        outcome=found.outcome,
        node=found.node,
        message=found.message,
        cause=found.cause,
        victims=found.victims,
        waits_for=found.waits_for,
        assigned=found.assigned,
        **notes_json(found.notes),
        root_cause=found.root_cause or UNSET,
        scheduler_message=found.scheduler_message or UNSET,
        assumed=found.assumed or UNSET,
        fixes=UNSET if found.fixes is None else found.fixes,
        arithmetic=found.workings.workings if found.workings else UNSET,
    )
    if found.nodes is not None:
        decision.tied, decision.nodes = found.tied, found.nodes
        decision.better_unscored = found.sample.better_nodes if found.sample else []
    return decision


def kubernetes_json(version: KubeVersion) -> Kubernetes:
    return Kubernetes(version.number, version.origin)


def notes_json(notes: Sequence[Note]) -> Notes:
    def at(*levels: str) -> list[str]:
        return [str(note) for note in notes if note.level in levels]

    return Notes(not_evaluated=at("not_evaluated"), simulation_only=at("simulation"), notes=at("warning", "info"))


def diagnostics_json(diagnostics: Sequence[Diagnostic]) -> list[Message]:
    return list(map(_message, diagnostics))


def _message(found: Diagnostic) -> Message:
    place = (span.source.name, span.line, span.column) if (span := found.span) else (None, None, None)
    return Message(found.code, found.severity, found.message, found.help, *place)
