"""Quotas and gangs in a cluster that changes."""

import json
from pathlib import Path

from msgspec.structs import replace

import schedpolicy
from schedpolicy.cluster.model import Pod
from schedpolicy.core.frozen import Frozen
from schedpolicy.engine.scheduler.placer import Placer
from schedpolicy.engine.world.events import PutNode
from support.command import run

CLUSTER = Path(__file__).parents[3] / "examples" / "quotas" / "cluster.yaml"  # lab may use 12 cores, and uses 8


def waits(pods, tmp_path):
    (timeline := tmp_path / "timeline.yaml").write_text(json.dumps({"until": "10min", "pods": pods}))
    answer = json.loads(run("replay", timeline, "-c", CLUSTER, "-p", "koord.stock", "-o", "json").out)
    return {each["pod"]: each["waited"] for each in answer["pods"] if each["node"]}


def test_a_quota_takes_the_next_pod_once_one_has_finished(tmp_path):
    pods = {
        "lab/a": {"at": "0s", "lifetime": "2min", "requests": {"cpu": 3}},
        "lab/b": {"at": "10s", "requests": {"cpu": 3}},
    }
    assert waits(pods, tmp_path) == {"lab/a": 0, "lab/b": 110}


def test_a_gang_binds_when_its_last_pod_arrives(tmp_path):
    marks = {"gang.scheduling.koordinator.sh/name": "g", "gang.scheduling.koordinator.sh/min-available": "2"}
    pods = {f"lab/{name}": {"at": at, "annotations": marks} for name, at in (("a", "0s"), ("b", "90s"))}
    assert waits(pods, tmp_path) == {"lab/a": 90, "lab/b": 0}


def test_a_share_follows_the_nodes_room():
    snapshot, policy = schedpolicy.load_snapshot(CLUSTER), schedpolicy.load_policy("koord.stock")
    pod = Pod("lab", "big", requests=Frozen(cpu=6000))
    placer = Placer(snapshot, [pod], policy.route)
    assert "of its share of 12 cpu" in placer.decide(pod).cause
    (node,) = snapshot.nodes
    placer.world.apply(PutNode(replace(node, allocatable=Frozen(node.allocatable, cpu=40000))))
    assert placer.decide(pod).outcome == "bind"
