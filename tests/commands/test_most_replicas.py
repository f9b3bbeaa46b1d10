import json

import pytest

from support.command import run
from support.sketches import deployment, write_cluster

# Each node has 8 cpu, of which 5 are taken, and a replica needs 4.
NODES = {name: {} for name in "abcd"}
PODS = {
    f"{name}{cpu}": {"at": name, "cpu": cpu, "owner": "ReplicaSet/old", "spec": {"schedulerName": "default-scheduler"}}
    for name in NODES
    for cpu in (1, 4)
}


@pytest.mark.parametrize(
    ("scenario", "count"),
    [(["--add-nodes", "a=3"], 6), (["--repack", "--set", "strategy=most_allocated"], 3)],
)
def test_max_fills_the_room_that_a_scenario_makes(scenario, count, tmp_path):
    (manifest := tmp_path / "w.json").write_text(json.dumps(deployment("w", 1, cpu=4)))
    cluster = write_cluster({"nodes": NODES, "pods": PODS}, tmp_path)
    out = run("simulate", manifest, "-c", cluster, "--replicas", "max", *scenario).out
    assert f"{count} replicas of default/w would fit" in out
