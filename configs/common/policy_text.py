"""Writes a draft as the shortest policy text that says it."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from ...cluster.policies import load_shipped, version_of
from ...core.times import show_duration
from ...dsl.policy import SCHEDULER_NAME, Param, Policy, Rule
from ...dsl.terms.op import Op
from .draft import Draft, Percent, Seconds, Unmodelled

USUAL_NAMES = ("default-scheduler", "koord-scheduler")  # a policy of such a name needs no param to keep it

_LINE_WIDTH = 100

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def policy_text(draft: Draft) -> str:
    draft = draft.extended()
    on_base, by_plugin = _text(draft, _around_base(draft)), _text(draft, draft.policies)
    return min(on_base, by_plugin, key=len)


def literal(value: object) -> str:
    """A plain value as an expression. A map's entries that are None are left out."""
    if isinstance(value, Percent):
        return f"{value:d}%"
    if isinstance(value, Seconds):
        return show_duration(int(value))
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_key(key)}: {literal(item)}" for key, item in value.items() if item is not None) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    return json.dumps(value)


def _escaped(character: str) -> str:
    return json.dumps(character, ensure_ascii=not character.isprintable())[1:-1]


def _key(key: str) -> str:
    return key if _NAME.fullmatch(key) else literal(key)


@cache
def shipped_policy(name: str) -> Policy:
    return load_shipped(name)


def shipped_default(policy: str, param: str) -> Any:
    return shipped_policy(policy).params[param].value


def files_of(policy: Policy) -> list[str]:
    """The names of those that it extends, and last its own."""
    return [module.name for module in [*policy.module.ancestors, policy.module]]


def block_title(rule: Rule) -> str:
    return rule.kind if rule.name == rule.kind else f"{rule.kind} {_key(rule.name)}"


def _inherited(draft: Draft, parents: list[str]) -> tuple[list[Rule], dict[str, Param]]:
    """The blocks, in order, and the params that extending `parents` brings."""
    base = shipped_policy(draft.base)
    rules: dict[str, Rule] = {}
    params: dict[str, Param] = {}
    for parent in parents:
        # The base already holds most files, and loading one takes a while.
        holder = base if parent in files_of(base) else shipped_policy(parent)
        module = next(module for module in [holder.module, *holder.module.ancestors] if module.name == parent)
        family = [*module.ancestors, module]
        rules |= {block_title(rule): rule for rule in holder.rules if rule.block.module in family}
        params |= {name: param for name, param in holder.params.items() if param.definition.module in family}
    return list(rules.values()), params


def _around_base(draft: Draft) -> list[str]:
    """A file reached twice counts at its first place, so those whose filters run early go ahead of the base."""

    def filter_order(parents: list[str]) -> list[str]:
        # Order counts only within a kind.
        titles = map(block_title, sorted(filter(_is_ordered, _inherited(draft, parents)[0]), key=lambda r: r.kind))
        return [title for title in titles if title not in draft.switched_off]

    def is_staged(parent: str) -> bool:
        return any(rule.kind == "filter" and "stage" in rule.block.entries for rule in _inherited(draft, [parent])[0])

    in_base, wanted = files_of(shipped_policy(draft.base)), filter_order(draft.policies)
    filtering = [name for name in draft.policies if filter_order([name]) or is_staged(name)]
    for count in range(len(filtering) + 1):
        ahead = filtering[:count]
        parents = [*ahead, draft.base, *(name for name in draft.policies if name not in in_base + ahead)]
        if filter_order(parents) == wanted:
            break
    return parents


def _is_ordered(rule: Rule) -> bool:
    """Filters of an earlier stage run first wherever they stand."""
    return rule.kind == "queue" or (rule.kind == "filter" and "stage" not in rule.block.entries)


def _text(draft: Draft, parents: list[str]) -> str:
    rules, params = _inherited(draft, parents)
    has_own_name = draft.is_profile and draft.scheduler_name not in USUAL_NAMES
    has_version = draft.base in parents and version_of(shipped_policy(draft.base)).origin != "default"
    paragraphs = [
        [f"policy {policy_name(draft.scheduler_name or draft.span.text or draft.base)}", *_extends(parents)],
        ["use kube.version", f"set version = {literal(draft.version)}"] if draft.version and not has_version else [],
        [f"param {SCHEDULER_NAME}: text = {literal(draft.scheduler_name)}"] if has_own_name else [],
        list(_settings(draft, params)),
        [f"drop {block_title(rule)}" for rule in rules if block_title(rule) in draft.switched_off],
        list(_overrides(draft, rules)),
        *_notes(draft.notes, {rule.name for rule in rules if rule.kind == "note"}),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def policy_name(scheduler_name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_.-]", "_", scheduler_name)
    return name if _NAME.match(name) else f"_{name}"


def _extends(parents: list[str]) -> list[str]:
    lines: list[str] = []
    for parent in parents:
        if lines and len(joined := f"{lines[-1]}, {parent}") <= _LINE_WIDTH:
            lines[-1] = joined
        else:
            lines.append(f"extends {parent}")
    return lines


def _settings(draft: Draft, params: dict[str, Param]) -> Iterator[str]:
    bare_names = [param.definition.name for param in params.values()]
    for qualified, value in draft.settings.items():
        param = params[qualified]
        if value is None or comparable(value) == comparable(param.value):
            continue
        name = param.definition.name if bare_names.count(param.definition.name) == 1 else qualified
        line = f"set {name} = {literal(value)}"
        if len(line) > _LINE_WIDTH and isinstance(value, list):
            line = "\n".join([f"set {name} = [", *(f"  {literal(item)}," for item in value), "]"])
        yield line


def comparable(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: comparable(item) for key, item in value.items() if item is not None}
    return [comparable(item) for item in value] if isinstance(value, list | tuple) else value


def _overrides(draft: Draft, rules: list[Rule]) -> Iterator[str]:
    for rule in (rule for rule in rules if block_title(rule) not in draft.switched_off):
        for key, value in draft.overrides.get(block_title(rule), {}).items():
            inherited = rule.terms[key]
            if not (inherited.op == Op.CONST and inherited.value == value):
                yield f"override {block_title(rule)} {{ {key}: {literal(value)} }}"


def _notes(notes: list[Unmodelled], taken: set[str]) -> Iterator[list[str]]:
    for note in notes:
        stem = re.sub(r"[^A-Za-z0-9_]", "_", note.name)
        name = stem = stem if _NAME.fullmatch(stem) else f"_{stem}"
        number = 1
        while name in taken:
            number += 1
            name = f"{stem}{number}"
        taken.add(name)
        when = [f"  when: any(pod.requests[r] > 0 for r in {literal(note.resources)})"] if note.resources else []
        about = [f"  about: {literal(note.about)}"] if note.about else []
        yield [f"note {name} {{", *about, *when, f"  text: {literal(note.text)}", '  level: "not_evaluated"', "}"]
