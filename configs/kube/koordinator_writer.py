"""Adds the plugins that a policy's Koordinator files stand for to a profile. It takes none away."""

from ..common.intent import Data, Intent
from .args import STRATEGIES
from .koordinator import GANG, NAMED_WHEN_USED, NUMA, PREEMPTION, QUOTA, QUOTA_FLAGS, UNMODELLED

# Reservation has to come first at each of its points.
POINTS_OF = {
    "Reservation": ("preFilter", "filter", "postFilter", "preScore", "score", "reserve", "preBind", "bind"),
    "SchedulingHint": ("preFilter",),
    "Coscheduling": (
        "preEnqueue",
        "preFilter",
        "postFilter",
        "preScore",
        "score",
        "reserve",
        "permit",
        "preBind",
        "postBind",
    ),
    "NodeNUMAResource": ("preFilter", "filter", "score", "reserve", "preBind"),
    "DeviceShare": ("preFilter", "filter", "score", "reserve", "preBind"),
    "ElasticQuota": ("preFilter", "postFilter", "reserve"),
}
RESERVATION_WEIGHT = 5000  # so that a pod goes to its Reservation, whatever else is scored


def plugin_args(intent: Intent) -> dict[str, Data]:
    """Of each plugin that the policy needs. None stands for a key that is left out."""
    found: dict[str, Data] = {
        name: {} for name in NAMED_WHEN_USED if UNMODELLED in intent.files and f"note {name}" in intent.blocks
    }
    if GANG in intent.files:
        found["Coscheduling"] = {
            "defaultMatchPolicy": intent.changed(GANG, "gang.match_policy"),
            "enablePreemption": preempts_by_job(intent) or None,
        }
    if NUMA in intent.files:
        found["NodeNUMAResource"] = {"scoringStrategy": _numa_strategy(intent)}
    if QUOTA in intent.files:
        found["ElasticQuota"] = {key: intent.changed(QUOTA, param) for key, param in QUOTA_FLAGS.items()}
    return {name: found[name] for name in POINTS_OF if name in found}


def preempts_by_job(intent: Intent) -> bool:
    return PREEMPTION in intent.files and "preempt" in intent.blocks


def _numa_strategy(intent: Intent) -> Data | None:
    strategy, weights = "numa.numa_strategy", "numa.numa_weights"
    if not (intent.changed(NUMA, strategy) or intent.changed(NUMA, weights)):
        return None
    resources = [{"name": name, "weight": weight} for name, weight in intent.value(NUMA, weights).items()]
    types = {own: type for type, own in STRATEGIES.items()}
    return {"type": types[intent.value(NUMA, strategy)], "resources": resources}
