"""Reads a Volcano scheduler config into a draft."""

import re
from difflib import get_close_matches

from ...core.diagnostics import Diagnostic, Span, suggest
from ..common.dialects import Dialect
from ..common.draft import Draft, Unmodelled
from ..common.policy_text import shipped_default
from ..common.values import Value, report_repeats, shown
from .evictions import VOTERS, read_votes
from .plugins import HIERARCHY, PLUGINS, SWITCHES, UNMODELLED, names_in

BASE = "volcano.default"
SCHEDULER = "volcano"
MODELLED_ACTIONS = ("enqueue", "allocate", "backfill")
_OTHER_ACTIONS = ("shuffle", "gangpreempt", "gangreclaim")
ERROR_CACHE = "predicateErrorCacheEnable"
_ADMISSION = "enableJobEnqueued"


def _recognises(document: Value) -> bool:
    return not document["kind"].given and (document["tiers"].given or isinstance(document["actions"].raw, str))


def _is_surely(value: Value) -> bool:
    tiers, actions = value.raw.get("tiers"), value.raw.get("actions")
    has_tiers = isinstance(tiers, list) and any(isinstance(tier, dict) and "plugins" in tier for tier in tiers)
    return has_tiers or (isinstance(actions, str) and len(set(names_in(actions)).intersection(MODELLED_ACTIONS)) > 1)


def _read(config: Value) -> list[Draft]:
    config.record("actions", "tiers", "configurations", "metrics")
    draft = Draft(SCHEDULER, config["actions"].span, BASE, ["volcano.room"])
    actions = _actions(config["actions"].required('add `actions: "enqueue, allocate, backfill"`'))
    draft.settings = {"actions.enqueue": "enqueue" in actions, "actions.backfill": "backfill" in actions}
    draft.notes += [Unmodelled(name, f"the action {name}") for name in actions if name in _OTHER_ACTIONS]
    tiers = [tier.record("plugins")["plugins"].items() for tier in config["tiers"].items()]
    report_repeats((entry["name"].raw, entry["name"]) for tier in tiers for entry in tier if entry["name"].text())
    running: set[str] = set()
    has_voted = False
    for tier in tiers:
        # A tier whose plugins admit a job ends the vote.
        added = [_add(draft, entry, running, actions, may_vote=not has_voted) for entry in tier]
        has_voted |= any(added)
    if "volcano.nodeorder" in draft.policies and "volcano.predicates" not in draft.policies:
        draft.policies.append("volcano.unseen")
    draft.policies += ["volcano.allocate", *(f"volcano.{name}" for name in VOTERS if name in actions)]
    draft.settings["actions.action_order"] = _order(actions)
    draft.settings |= read_votes(actions, [{each["name"].text(): _switches(each) for each in tier} for tier in tiers])
    _configure(draft, config["configurations"], actions)
    draft.switched_off = {block for plugin in PLUGINS.values() for block in plugin.every_block} - running
    return [draft]


def _actions(value: Value) -> list[str]:
    names, known = names_in(value.text()), (*MODELLED_ACTIONS, *VOTERS, *_OTHER_ACTIONS)
    for name in (name for name in names if name not in known):
        start = value.span.start + value.span.text.find(name)
        span = Span(value.span.source, start, start + len(name)) if name in value.span.text else value.span
        value.diagnostics.append(
            Diagnostic("unknown-name", f"there is no action {shown(name)}", span, suggest(name, known))
        )
    if names and "allocate" not in names and set(names) <= set(known):
        value.report("missing-key", "without `allocate`, Volcano places no pod that requests anything", "add it")
    return names


def _order(actions: list[str]) -> list[str] | None:
    """None if they come in the usual order."""
    usual = shipped_default(BASE, "actions.action_order")
    given = [name for name in dict.fromkeys(actions) if name in usual]
    return None if given == [name for name in usual if name in given] else given


def _configure(draft: Draft, configurations: Value, actions: list[str]) -> None:
    for entry in configurations.items():
        name, arguments = entry.record("name", "arguments")["name"].text(), entry["arguments"]
        if name == "allocate" and "volcano.predicates" in draft.policies:
            draft.settings["error_cache.remembers_rejections"] = arguments[ERROR_CACHE].flag()
        if name == "preempt" and name in actions and arguments["enableTopologyAwarePreemption"].flag():
            draft.notes.append(Unmodelled("topology_aware", "enableTopologyAwarePreemption, which changes the victims"))


def _switches(entry: Value) -> dict[str, bool]:
    return {switch: switch != HIERARCHY if (on := entry[switch].flag()) is None else on for switch in SWITCHES}


def _add(draft: Draft, entry: Value, running: set[str], actions: list[str], may_vote: bool) -> bool:
    """Whether the plugin votes on admission."""
    name = entry.record("name", "arguments", *SWITCHES)["name"].required("give the plugin's name").text()
    is_on = _switches(entry) | ({} if may_vote else {_ADMISSION: False})
    if (plugin := PLUGINS.get(name)) is None:
        _add_unmodelled(draft, entry["name"])
        return False
    if is_on[HIERARCHY] and name != "capacity":
        draft.notes.append(Unmodelled("hierarchy", f"the hierarchy of queues in {name}"))
    reading = plugin.read(entry["arguments"], is_on)
    draft.policies += [plugin.policy] if plugin.policy else []
    draft.settings |= reading.settings | (reading.reclaiming if "reclaim" in actions else {})
    draft.overrides |= {block: {"weight": weight} for block, weight in reading.weights.items() if weight is not None}
    blocks = [block for switch, blocks in plugin.blocks.items() if is_on.get(switch, True) for block in blocks]
    running.update(block for block in blocks if block not in reading.switched_off)
    return _ADMISSION in plugin.blocks and is_on[_ADMISSION]


def _add_unmodelled(draft: Draft, name: Value) -> None:
    known = [*PLUGINS, *UNMODELLED]
    if (word := name.text()) in UNMODELLED:
        draft.notes.append(Unmodelled(word, f"the plugin {word} ({UNMODELLED[word]})"))
    elif get_close_matches(word.lower(), known, cutoff=0.75):
        name.report("unknown-name", f"there is no plugin {shown(word)}, so Volcano would skip it", suggest(word, known))
    elif word:
        draft.notes.append(Unmodelled(word, f"the plugin {word}"))


VOLCANO = Dialect(
    re.compile(r"""(\b|\\n)(actions|tiers)\\?["']?\s*:"""),
    _recognises,
    _read,
    _is_surely,
    re.compile(r"""actions["']?\s*:[ "',a-z]{0,80}\b(allocate|enqueue)\b|tiers["']?\s*:[\s\[{"'-]*+plugins\b"""),
)
