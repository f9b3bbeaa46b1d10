"""The kinds of block and their keys, as schemas/policy.json declares them.

Beside the standard keywords, the schema says of an expression:

    x-type             what it must give
    x-sees             the variables that it may read
    x-may-be-missing   that it need not handle missing

and of a kind:

    x-phase            whether it runs to "place" one pod, in the "queue" of jobs, on each "node", or for a "report"
    x-single           that it has no name, and stands once in a policy
    x-unordered        that the order of its blocks changes no decision
    x-inherited-from   the shipped policy whose block of this kind a policy has without extending it
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct


@dataclass(frozen=True)
class Key:
    doc: str
    type: str | None  # None for a choice of words
    sees: tuple[str, ...]
    may_be_missing: bool
    choices: tuple[str, ...]
    default: Any
    minimum: int | None
    maximum: int | None


class BlockKind(Struct, frozen=True):
    doc: str
    phase: str | None  # None for a nested block
    single: bool
    unordered: bool
    inherited_from: str | None
    keys: dict[str, Key]
    parts: dict[str, "BlockKind"]  # nested blocks


@cache
def read_schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads((Path(__file__).parents[1] / "schemas" / f"{name}.json").read_bytes())
    return schema


def policy_schema() -> dict[str, Any]:
    return read_schema("policy")


@cache
def block_kinds() -> dict[str, BlockKind]:
    properties = policy_schema()["properties"]
    return {name: _kind(name, entry) for name, entry in properties.items() if "x-block" in entry}


def _kind(name: str, marks: dict[str, Any]) -> BlockKind:
    body = policy_schema()["$defs"][name]
    keys, parts = {}, {}
    for key, entry in body["properties"].items():
        if "x-block" in entry:
            parts[key] = _kind(key, entry)
        elif key not in ("for", "in"):
            keys[key] = Key(
                doc=entry["description"],
                type=entry.get("x-type"),
                sees=tuple(entry.get("x-sees", body["x-sees"])),
                may_be_missing=entry.get("x-may-be-missing", False),
                choices=tuple(entry.get("enum", ())),
                default=entry.get("default"),
                minimum=entry.get("minimum"),
                maximum=entry.get("maximum"),
            )
    single, unordered = marks.get("x-single", False), marks.get("x-unordered", False)
    return BlockKind(
        body["description"], body.get("x-phase"), single, unordered, marks.get("x-inherited-from"), keys, parts
    )


def holds_text(place: tuple[str | int, ...]) -> bool:
    """Whether a string at this place in a document is plain text, and not expression source."""
    steps = place[1:] if place[0] == "override" else place
    kind = steps[-3] if len(steps) > 3 else steps[0]  # a nested block's, or the outer one's
    entry = policy_schema()["$defs"].get(kind, {}).get("properties", {}).get(steps[-1], {})
    return "enum" in entry or entry.get("x-type") == "text" or entry.get("$ref") == "#/$defs/text"
