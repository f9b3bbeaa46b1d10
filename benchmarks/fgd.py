"""The experiment of the FGD paper, through the policies in rules/gpu. See README.md."""

import argparse
import json
import os
import random
import subprocess
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from replaying import rows
from timing import SCHEDPOLICY, processes

POLICIES = ("random", "dot_product", "clustering", "packing", "best_fit", "fgd")
COUNT, SHARE, MODEL = (f"alibabacloud.com/gpu-{word}" for word in ("count", "milli", "card-model"))
FIRST_SEED, LAST_PERCENT, TYPICAL_SHARE = 42, 130, 0.95


def demand(row):
    return int(row["num_gpu"]) * int(row["gpu_milli"])


def typical(pods):
    """The most common kinds of pod, as many as make up 95% of all."""
    kinds = Counter((int(p["cpu_milli"]), int(p["gpu_milli"]), int(p["num_gpu"]), p["gpu_spec"]) for p in pods)
    kept = []
    for kind, count in sorted(kinds.items(), key=lambda pair: pair[::-1], reverse=True):
        if sum(each["weight"] for each in kept) >= TYPICAL_SHARE * len(pods):
            break
        kept.append(dict(zip(("cpu", "share", "gpus", "models"), kind, strict=True), weight=count))
    return kept


def arrivals(pods, capacity, chance):
    """Shuffled, and then with copies until they ask for 130%. As upstream, the test counts one GPU of the next."""
    order = chance.sample(sorted(pods, key=lambda row: row["name"]), len(pods))
    total = sum(map(demand, order))
    while total + int((copy := chance.choice(pods))["gpu_milli"]) <= capacity * LAST_PERCENT / 100:
        order.append(copy)
        total += demand(copy)
    return order


def amounts(row):
    return {"cpu": f"{row['cpu_milli']}m", "memory": f"{row['memory_mib']}Mi"}


def node(place, row):
    """A tie goes to the first name, so the place in a shuffled list leads it."""
    room = amounts(row) | {COUNT: row["gpu"], "pods": "1001"}
    metadata = {"name": f"{place:04}-{row['sn']}", "labels": {MODEL: row["model"]}}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": {"capacity": room, "allocatable": room}}


def pod(place, row):
    wanted = {COUNT: row["num_gpu"], SHARE: row["gpu_milli"], MODEL: row["gpu_spec"]} if demand(row) else {}
    spec = {"containers": [{"name": "main", "image": "main", "resources": {"requests": amounts(row)}}]}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": f"p{place:05}", "annotations": wanted},
        "spec": spec,
    }


def write_run(folder, trace, seed):
    """Gives the arguments of `simulate`, each pod's demand in order, and the cluster's thousandths."""
    nodes, pods = rows(trace / "openb_node_list_gpu_node.csv"), rows(trace / "openb_pod_list_default.csv")
    chance, capacity = random.Random(seed), 1000 * sum(int(row["gpu"]) for row in nodes)
    chance.shuffle(nodes)
    order = arrivals(pods, capacity, chance)
    paths = {name: Path(folder, f"{name}.json") for name in ("nodes", "pods", "typical")}
    for name, make, listed in (("nodes", node, nodes), ("pods", pod, order)):
        items = [make(place, row) for place, row in enumerate(listed)]
        paths[name].write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}), encoding="utf-8")
    paths["typical"].write_text(json.dumps(typical(pods)), encoding="utf-8")
    return paths, list(map(demand, order)), capacity


def simulating(paths, policy, seed):
    given = ("--input", f"typical={paths['typical']}") if policy == "gpu.fgd" else ()
    options = ("-c", paths["nodes"], "-p", policy, "--seed", str(seed), "-o", "json", *given)
    return (*SCHEDPOLICY, "simulate", paths["pods"], *options)


def curve(placements, demands, capacity):
    """The percentage allocated, by the whole percentage that has arrived."""
    placed = {each["pod"] for each in placements if each["node"]}
    arrived, allocated, seen = 0, 0, defaultdict(list)
    for place, wanted in enumerate(demands):
        arrived, allocated = arrived + wanted, allocated + wanted * (f"default/p{place:05}" in placed)
        seen[round(100 * arrived / capacity)].append(100 * allocated / capacity)
    return [fmean(seen[at] or seen[at - 1] + seen[at + 1]) for at in range(LAST_PERCENT + 1)]


def one_curve(trace, policy, seed):
    with TemporaryDirectory() as folder:
        paths, demands, capacity = write_run(folder, trace, seed)
        result = subprocess.run(simulating(paths, f"gpu.{policy}", seed), capture_output=True, check=False)
    assert result.returncode in (0, 1), result.stderr.decode()
    return curve(json.loads(result.stdout)["placements"], demands, capacity)


def mean_curves(trace, seeds):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = {name: [pool.submit(one_curve, trace, name, seed) for seed in seeds] for name in POLICIES}
        return {name: list(map(fmean, zip(*(run.result() for run in own), strict=True))) for name, own in runs.items()}


def speed(trace):
    """Whole processes, each the best of two."""
    with TemporaryDirectory() as folder:
        paths, demands, _ = write_run(folder, trace, FIRST_SEED)
        commands = [simulating(paths, policy, FIRST_SEED) for policy in ("gpu.fgd", "kube.default")]
        (fgd, _), (default, _) = processes(*commands, statuses=(0, 1))
    return f"{fgd / default:.1f} times: {len(demands):,} pods take {fgd:.1f} s, and {default:.1f} s under kube.default"


def plot(curves, path):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, values in reversed(curves.items()):
        axes.plot(range(LAST_PERCENT + 1), values, label=f"gpu.{name}")
    axes.set(xlim=(80, LAST_PERCENT), ylim=(78, 97), xlabel="GPU demand that has arrived (% of capacity)")
    axes.set(ylabel="GPU allocated (%)")
    axes.legend(loc="lower right", ncols=2)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "fgd"}):
        figure.savefig(path, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", type=Path, help="the folder of the Alibaba GPU trace")
    parser.add_argument("--seeds", type=int, default=10, help="how many runs of each policy")
    parser.add_argument("--plot", type=Path, metavar="SVG", help="where to draw the curves")
    parser.add_argument("--speed", action="store_true", help="only time one run of gpu.fgd against kube.default")
    options = parser.parse_args()
    if options.speed:
        print(speed(options.trace))
        return
    curves = mean_curves(options.trace, range(FIRST_SEED, FIRST_SEED + options.seeds))
    if options.plot:
        plot(curves, options.plot)
    print(f"{'allocated, when arrived':<24}{'100%':>7}{'130%':>7}")
    for name, values in curves.items():
        print(f"{'gpu.' + name:<24}{values[100]:7.2f}{values[-1]:7.2f}")
    print(json.dumps({name: round(values[-1], 2) for name, values in curves.items()}))


if __name__ == "__main__":
    main()
