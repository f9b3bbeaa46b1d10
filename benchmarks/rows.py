"""What is measured. A row yields its figures, each with the target that it must meet."""

import gc
import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import fmean

import changing
import claiming
import data
import linting
import looking_up
from figures import Figure, slower
from timing import RUNS, SCHEDPOLICY, medians, processes, timed

from schedpolicy.cluster.loader import load_snapshot
from schedpolicy.engine.scheduler.placer import Placer
from schedpolicy.inputs.profiles import load_profiles

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))
import serving  # noqa: E402
from oracle.bench import bench  # noqa: E402
from oracle.common import OracleError as OracleError  # noqa: E402

from support import plain_scheduler  # noqa: E402
from support.interpreter import Cluster  # noqa: E402
from support.placing import simulate  # noqa: E402

LIBRARIES = "import jsonschema, lark, msgspec, numpy, rich.console, typer, yaml"
JSON_LOAD = "import json, sys; kept = [json.load(open(name)) for name in sys.argv[1:]]"
YAML_PARSE = "import sys, yaml; [sum(1 for _ in yaml.parse(open(n, 'rb'), yaml.CBaseLoader)) for n in sys.argv[1:]]"


def clusters(*files):
    return [part for file in files for part in ("-c", file)]


def against_scheduler(shape, percentage, at_least, inputs):
    objects = [*map(data.node, range(inputs.node_count)), *map(shape, range(inputs.pending))]
    yield _race([inputs.workload(shape), *clusters(inputs.nodes)], objects, percentage, at_least)


def untidy(inputs):
    file = (
        inputs.untidy(inputs.node_count // 5, "--fill", "0.4", "--pending", str(inputs.pending // 2)) / "cluster.json"
    )
    yield _race(clusters(file), json.loads(file.read_bytes())["items"], 100, 30)


def _race(files, objects, percentage, at_least):
    """Our whole process, against only the time that the real one spends deciding."""
    [(ours, _)] = processes([*SCHEDPOLICY, "simulate", *files, "--set", f"sample={percentage}%"])
    each = bench(objects, percentage, runs=RUNS)["ms_per_pod"]
    pending = sum(found["kind"] == "Pod" and "nodeName" not in found["spec"] for found in objects)
    basis = f"{ours:.2f} s against {each:.2f} ms a pod"
    return Figure(each * pending / 1000 / ours, "times as fast as kube-scheduler", basis, at_least)


def _small_and_large(inputs):
    sizes = inputs.node_count // 10, inputs.node_count
    return [inputs.untidy(nodes, "--pending", str(inputs.pending // 10)) / "cluster.json" for nodes in sizes]


def untidy_repack(inputs):
    files = _small_and_large(inputs)
    repacks = [[*SCHEDPOLICY, "simulate", "--repack", "-c", file] for file in files]
    small, large, plain = processes(*repacks, [sys.executable, "-c", JSON_LOAD, files[1]], statuses=(0, 1))
    yield slower(large.seconds, small.seconds, "a tenth of the nodes", 25)
    basis = f"{large.megabytes:,.0f} MB against {plain.megabytes:,.0f} MB"
    yield Figure(large.megabytes / plain.megabytes, "times the memory of json.load", basis, at_most=1)


def growth(inputs):
    """The first tenth of the decisions is left out, since they build the columns and compile the policy."""

    def each_decision(file):
        snapshot = load_snapshot([file])
        pods = [pod for pod in snapshot.pods if not pod.node_name]
        placer = Placer(snapshot, pods, load_profiles("kube.default", ["sample=100%"]).route)
        gc.freeze()  # or a collection would walk the loaded cluster in the middle of a decision
        seconds = [timed(lambda pod=pod: placer.commit(placer.decide(pod)))[1] for pod in placer.sorted(pods)]
        return 1000 * fmean(seconds[len(pods) // 10 :])

    small, large = medians(lambda: list(map(each_decision, _small_and_large(inputs))))
    basis = f"{large:.2f} ms against {small:.2f} ms"
    yield Figure(large / small, "times the time on a tenth of the nodes", basis, at_most=3)


def explain(inputs, *files, pod=None):
    return [*SCHEDPOLICY, "explain", inputs.pod(pod or data.few(0)), *clusters(*files)]


def json_dump(inputs):
    files = inputs.nodes, inputs.pods()
    ours, theirs = processes(explain(inputs, *files), [sys.executable, "-c", JSON_LOAD, *files])
    yield slower(ours.seconds, theirs.seconds, "json.load", 0.5)
    basis = f"{ours.megabytes:,.0f} MB against {theirs.megabytes:,.0f} MB"
    yield Figure(ours.megabytes / theirs.megabytes, "times its memory", basis, at_most=0.75)


def yaml_dump(inputs):
    nodes = inputs.file("nodes.yaml", map(data.node, range(inputs.node_count)), data.write_yaml)
    pods = inputs.file("pods.yaml", inputs.bound_pods(inputs.bound // 5), data.write_yaml)
    ours, theirs = processes(explain(inputs, nodes, pods), [sys.executable, "-c", YAML_PARSE, nodes, pods])
    yield slower(ours.seconds, theirs.seconds, "yaml.parse", 2.5)
    yield Figure(ours.megabytes, "MB", "peak", at_most=500)


def start(inputs):
    sample = [*SCHEDPOLICY, "explain", ROOT / "examples" / "pod.yaml"]
    ours, theirs = processes(sample, [sys.executable, "-c", LIBRARIES], runs=15)
    yield slower(ours.seconds, theirs.seconds, "importing our libraries", 2)


def other_policies(inputs):
    """Loading the snapshot is the same for all and would flatter the ratio, so it is left out."""
    snapshot, pods = inputs.measured

    def placing(policy):
        route = load_profiles(policy, ["sample=100%"]).route
        result, seconds = timed(lambda: simulate(Placer(snapshot, pods, route), pods))
        assert result.summary.placed > len(pods) / 2, f"{policy} placed only {result.summary.placed}"
        return seconds

    others = "koord.load_aware", "volcano.default", ROOT / "examples" / "serverless.policy"
    kube, *times = medians(lambda: list(map(placing, ("kube.default", *others))))
    yield Figure(len(pods) / kube, "pods a second under kube.default", f"{kube:.2f} s", at_least=1000)
    for policy, seconds in zip(others, times, strict=True):
        yield slower(seconds, kube, f"kube.default, for {Path(policy).name}", 3)


def capacity(inputs):
    files = inputs.nodes, inputs.pods(), inputs.node_reports
    ours, plain = processes([*SCHEDPOLICY, "capacity", *clusters(*files)], explain(inputs, *files))
    yield slower(ours.seconds, plain.seconds, "explain", 2)


def preemption(inputs):
    """The pod fits on no node and would fit on any, so every pod of every node is lifted and put back."""
    nodes = (data.node(index, [16]) | {"spec": {}} for index in range(inputs.node_count))
    files = inputs.file("equal-nodes.json", nodes), inputs.pods()
    ours, plain = processes(explain(inputs, *files, pod=data.urgent()), explain(inputs, *files))
    yield slower(ours.seconds, plain.seconds, "explain of a plain pod", 2)


def repack(inputs):
    command = [*SCHEDPOLICY, "simulate", "--repack", "-c", inputs.nodes, "-c"]
    every, tenth = processes([*command, inputs.pods()], [*command, inputs.pods(inputs.bound // 10)], statuses=(0, 1))
    yield slower(every.seconds, tenth.seconds, "a tenth of the pods", 12)


def decision(inputs):
    """Each side has first decided for a pod of another shape, so loading, columns and compiling are not counted."""
    (snapshot, [other, pod, *_]), profiles = inputs.measured, load_profiles("kube.default", ["sample=100%"])

    def both():
        placer, cluster = Placer(snapshot, [other, pod], profiles.route), Cluster(snapshot, [other, pod])
        for each in (other, pod):
            node, quick = timed(lambda each=each: placer.world.nodes[placer.decide(each).node].name)
            wanted, slow = timed(lambda each=each: plain_scheduler.decide(profiles.route(each), cluster, each).node)
            assert node == wanted, f"the engine chose {node}, and the interpreter {wanted}"
        return quick, slow

    quick, slow = medians(both)
    yield Figure(
        slow / quick, "times as fast as the plain interpreter", f"{quick * 1000:.1f} ms against {slow:.1f} s", 20
    )


def replay(inputs):
    folder = inputs.untidy(inputs.node_count // 10)
    command = [
        *SCHEDPOLICY,
        "replay",
        folder / "timeline.csv",
        *clusters(folder / "cluster.json", folder / "metrics.json"),
    ]
    policies = "kube.default", "koord.load_aware", "volcano.default"
    kube, *others = processes(*([*command, "-p", policy] for policy in policies), statuses=(0, 1))
    for policy, cost in zip(policies[1:], others, strict=True):
        yield slower(cost.seconds, kube.seconds, f"kube.default, for {policy}", 3)


def each_node(inputs):
    cluster = clusters(inputs.untidy(inputs.node_count // 10) / "cluster.json")
    node = next(
        each["metadata"]["name"] for each in json.loads(cluster[1].read_bytes())["items"] if each["kind"] == "Node"
    )
    command = [*SCHEDPOLICY, "simulate", *cluster]
    each, one = processes([*command, "--without-each", data.HOST], [*command, "--without-nodes", node], statuses=(0, 1))
    yield slower(each.seconds, one.seconds, "one drain", 30)


def waiting(inputs):
    folder = inputs.untidy(inputs.node_count // 10, "--fill", "0.97", "--pending", str(inputs.pending // 10))
    command = [*SCHEDPOLICY, "explain", *clusters(folder / "cluster.json")]
    rows = json.loads(subprocess.run([*command, "-o", "json"], capture_output=True).stdout)["waiting"]
    count = sum(row["causes"][0]["state"] in ("unschedulable", "fits") for row in rows)
    every, one = processes(command, [*command, folder / "pod.json"], statuses=(0, 1))
    yield slower(every.seconds, one.seconds, f"one explain, for {count} workloads that have pending pods", 5)


def devices(inputs):
    count = inputs.node_count // 5

    def simulating(as_devices):
        pods = inputs.file(f"gpu-pods-{as_devices}.json", claiming.pods(count, as_devices))
        nodes = inputs.file(f"gpu-nodes-{as_devices}.json", claiming.cluster(count, as_devices))
        return [*SCHEDPOLICY, "simulate", pods, *clusters(nodes), "--set", "sample=100%"]

    answer = json.loads(subprocess.run([*simulating(True), "-o", "json"], capture_output=True).stdout)
    assert (answer["summary"]["placed"], answer["not_evaluated"]) == (count, []), "the claims were not all met"
    ours, plain = processes(simulating(True), simulating(False))
    yield slower(ours.seconds, plain.seconds, "plain GPU requests", 5)


def lookup(inputs):
    yield slower(*looking_up.measure(inputs), "a like policy with no input", 3)


def arrival(inputs):
    yield _arrivals(*inputs.measured)


def untidy_arrival(inputs):
    snapshot = load_snapshot([inputs.untidy(inputs.node_count, "--fill", "0.9", "--pending", "400") / "cluster.json"])
    yield _arrivals(snapshot, [pod for pod in snapshot.pods if not pod.node_name])


def _arrivals(snapshot, pods):
    each, build = medians(lambda: changing.arrival_and_build(snapshot, pods))
    basis = f"{each * 1000:.1f} ms against {build:.2f} s, with {len(snapshot.pods):,} pods"
    return Figure(build / each, "times as fast as a new world", basis, at_least=50)


def nested(inputs):
    nodes = inputs.file("500-nodes.json", map(data.node, range(500)))
    loops = "for a in cluster.nodes for b in cluster.nodes for c in cluster.nodes"
    expression = f"count(c {loops} if a.position + b.position < c.position)"
    [ours] = processes([*SCHEDPOLICY, "eval", expression, *clusters(nodes)])
    yield Figure(ours.megabytes, "MB", f"peak, in {ours.seconds:.1f} s", at_most=400)


def lint(inputs):
    ratio, basis = linting.measure(inputs.folder)
    yield Figure(ratio, "times the time for one policy", basis, at_most=10)


def many_cases(inputs):
    """Every twentieth case sets a param, and so needs a policy of its own."""
    body = "nodes: {a: {}}, pod: {}, expect: {node: a}"
    cases = [f"- {{name: c{n}, {f'set: {{sample: {n // 20}%}}, ' * (n % 20 == 0)}{body}}}" for n in range(1, 401)]
    (file := inputs.folder / "many.test.yaml").write_text("\n".join(["policy: kube.default", "cases:", *cases]))
    [cost] = processes([*SCHEDPOLICY, "test", file])
    yield Figure(cost.megabytes, "MB", f"peak, in {cost.seconds:.1f} s", at_most=300)


# Rows that start processes come first: a child's peak memory starts from its parent's.
ROWS = {
    "start": start,
    "json": json_dump,
    "yaml": yaml_dump,
    "capacity": capacity,
    "preemption": preemption,
    "repack": repack,
    "nested": nested,
    "lint": lint,
    "cases": many_cases,
    "replay": replay,
    "drains": each_node,
    "waiting": waiting,
    "devices": devices,
    "lookup": lookup,
    "repacking": untidy_repack,
    "serve": serving.answers,
    "memory": serving.memory,
    "untidy": untidy,
    "few": partial(against_scheduler, data.few, 100, 75),
    "distinct": partial(against_scheduler, data.distinct, 100, 40),
    "topology": partial(against_scheduler, data.topology, 100, 50),
    "sampled": partial(against_scheduler, data.few, 0, 5),
    "policies": other_policies,
    "decision": decision,
    "arrival": arrival,
    "events": untidy_arrival,
    "growth": growth,
}
