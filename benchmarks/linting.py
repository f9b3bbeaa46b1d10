"""How much longer one process takes to lint 200 different policies than one."""

from pathlib import Path

from timing import SCHEDPOLICY, processes

POLICIES = 200
STRATEGIES = ("least_allocated", "most_allocated", "best_fit", "worst_fit")


def policy(index):
    """Each has its own filter and score, and changes what it inherits."""
    share, weight = 30 + index % 61, 1 + index % 7
    parents = [
        f'kube.default\nset strategy = "{STRATEGIES[index // 5 % 4]}"\nset sample = {share}%',
        f"kube.default\nset weights = {{cpu: {weight}, memory: {share}}}",
        f"kube.per_pod\noverride score NodeResourcesFit {{ weight: {weight} }}",
        f"volcano.default, volcano.binpack\nset binpack_weights = {{cpu: {weight}, memory: {share}}}",
        f"koord.load_aware\nset usage_thresholds = {{cpu: {share}%, memory: 95%}}",
    ]
    return f"""policy team{index}
extends {parents[index % len(parents)]}

param hot: percent = {share}%

filter NotHot {{
  require: (node.usage.cpu + pod.requests.cpu + {index + 1}m) / node.allocatable.cpu <= hot
  if_missing: "pass"
}}

score Pool {{ value: if (node.labels["pool"] ?? "") == "team{index}" then 100 else 0 }}
"""


def measure(folder):
    """The ratio, and its two times as text."""
    policies = Path(folder, "policies")
    policies.mkdir(exist_ok=True)
    for index in range(POLICIES):
        (policies / f"team{index}.policy").write_text(policy(index), encoding="utf-8")
    commands = [[*SCHEDPOLICY, "lint", path] for path in (policies / "team0.policy", policies)]
    one, many = (cost.seconds for cost in processes(*commands))
    return many / one, f"{many:.1f} s for {POLICIES}, {one:.2f} s for one"
