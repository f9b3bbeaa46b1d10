"""Which few of the recorded cases are kept for the tests that need no binaries."""

import json
import re
from collections import Counter

from ..common import Obj
from ..corpus import slim

_KEPT = 24
_FEATURES = re.compile(
    r"[\w.-]*(?:koordinator\.sh|sigs\.k8s\.io)[\w/.-]*|only-waiting|waiting-and-running|NonStrict|deletionTimestamp"
)
_REASONS = re.compile(r"Insufficient [\w/. -]+|quotaNameTopo|node\(s\) [\w ]+|not eligible")


def tags_of(case: Obj) -> set[str]:
    """What the case's input has, and for its topic, what came of it."""
    topic, entries = case["name"].partition("-")[0], case["config"]["profiles"][0]["pluginConfig"]
    outcomes = set(_REASONS.findall(json.dumps([step["attempts"] for step in case["steps"]])))
    for pod in (pod for step in case["steps"] for pod in step["changed"]):
        is_bound, is_evicted = "nodeName" in pod["spec"], "deletionTimestamp" in pod["metadata"]
        outcomes.add("evicted" if is_evicted else "bound" if is_bound else "pending")
    inputs = {key for entry in entries for key in entry["args"]} | set(_FEATURES.findall(json.dumps(case["objects"])))
    return inputs | {f"{topic}, stock {case['is_stock']}: {outcome}" for outcome in outcomes or ["untried"]}


def chosen(recorded: list[Obj]) -> list[Obj]:
    """In turn, the case that adds most to the tags least covered."""
    left, kept, covered = {case["name"]: (case, tags_of(case)) for case in recorded}, [], Counter[str]()
    for _ in range(min(_KEPT, len(left))):
        case, tags = left.pop(max(left, key=lambda name: sum(0.02 ** covered[tag] for tag in left[name][1])))
        kept.append(slim(case))
        covered.update(tags)
    return kept
