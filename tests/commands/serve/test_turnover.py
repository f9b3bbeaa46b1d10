"""What a server keeps does not grow with the pods and workloads that have come and gone."""

from itertools import count

import pytest

from schedpolicy.cluster.kinds.constraints import requirement
from schedpolicy.commands.serve import changes, mirror
from schedpolicy.engine.world import rows
from support import serving, sketches

PERIOD = 20  # of everything that is renewed


@pytest.fixture
def rig(monkeypatch):
    for module, name in ((rows, "LEAST_SPARE"), (changes, "MOST_BUILT"), (mirror, "MOST_GONE")):
        monkeypatch.setattr(module, name, PERIOD)
    with serving.rigged([*sketches.node("a"), *sketches.node("b")], "kube.default") as rig:
        yield rig


def come_and_go(rig, name):
    stored = rig.store.put(serving.pod(name, spec={"affinity": apart_from(name)}))
    [node] = rig.filter(stored)["NodeNames"]
    rig.store.bind(name, node)
    rig.watch()
    rig.mirror.placer()
    rig.store.delete(rig.store.pod(name))
    rig.watch()


def apart_from(app):
    term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": app}}}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}


def sizes(rig):
    world = rig.mirror.placer().world
    return {
        "rows": len(world.pods),
        "journal": sum(map(len, world.journal._batches.values())),
        "selectors": requirement.cache_info().currsize,
        "gone": len(rig.mirror.gone),
    }


def test_later_pods_leave_no_more_behind_than_earlier_ones(rig):
    names = (f"p{serial}" for serial in count())

    def peaks():
        seen = [come_and_go(rig, next(names)) or sizes(rig) for _ in range(3 * PERIOD)]
        return {name: max(each[name] for each in seen) for name in seen[0]}

    _, second, _, last = (peaks() for _ in range(4))
    assert {name: size for name, size in last.items() if size > 1.1 * second[name]} == {}


def test_refused_pods_share_the_nodes_that_were_offered_in_any_order(rig):
    waker = rig.judge.waker
    assert waker.shared(["a", "b"]) is waker.shared(["b", "a"])
