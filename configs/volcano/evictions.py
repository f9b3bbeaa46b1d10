"""The actions preempt and reclaim: which plugins vote in each, read from a config's tiers and written to them."""

from collections.abc import Mapping, Sequence

from ..common.draft import Settings
from ..common.intent import Data, Intent

# By action: the switch of its votes, and the plugins that have one.
VOTERS = {
    "preempt": ("enablePreemptable", ("priority", "gang", "conformance", "drf")),
    "reclaim": ("enableReclaimable", ("gang", "conformance", "proportion", "capacity")),
}
_STARVING = "enableJobStarving", ("priority", "gang")
_CLAIMING = "enablePreemptive", ("proportion", "capacity")

Tiers = Sequence[Mapping[str, Mapping[str, bool]]]  # the switches of each plugin


def _switched_on(tiers: Tiers, switch: str, plugins: Sequence[str]) -> list[list[str]]:
    found = ([name for name, is_on in tier.items() if name in plugins and is_on[switch]] for tier in tiers)
    return list(filter(None, found))


def read_votes(actions: Sequence[str], tiers: Tiers) -> Settings:
    settings: Settings = {
        f"{name}.{name}_votes": _switched_on(tiers, *VOTERS[name]) for name in VOTERS if name in actions
    }
    if settings:
        settings["victims.starving_by"] = sorted(next(iter(_switched_on(tiers, *_STARVING)), []), reverse=True)
    if "reclaim" in actions:
        settings["reclaim.checks_claim"] = bool(_switched_on(tiers, *_CLAIMING))
        # Only one of the two runs, and the other's vote then abstains.
        settings["reclaim.reclaim_votes"] = [_with_both(tier) for tier in _switched_on(tiers, *VOTERS["reclaim"])]
    return settings


def _with_both(tier: list[str]) -> list[str]:
    pair = _CLAIMING[1]
    return list(dict.fromkeys(each for name in tier for each in (pair if name in pair else (name,))))


def evicting(intent: Intent) -> list[str]:
    return [name for name in VOTERS if f"action {name}" in intent.blocks]


def vote_switches(name: str, intent: Intent) -> Data:
    """Those of a plugin, for the actions that the policy has. It says nothing of the others."""
    is_on = {}
    for action in evicting(intent):
        (switch, plugins), policy = VOTERS[action], f"volcano.{action}"
        if name in plugins:
            is_on[switch] = any(name in tier for tier in intent.value(policy, f"{action}.{action}_votes"))
        if name in _STARVING[1]:
            is_on[_STARVING[0]] = name in intent.value(policy, "victims.starving_by")
        if action == "reclaim" and name in _CLAIMING[1]:
            is_on[_CLAIMING[0]] = intent.value(policy, "reclaim.checks_claim")
    return is_on
