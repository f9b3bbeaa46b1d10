"""A case's `values` and `measures`."""

from pathlib import Path

import pytest

from support.command import run

POLICY = """
extends kube.fit
let free = node.allocatable.cpu - node.requested.cpu
let share = pod.requests.cpu / node.allocatable.cpu
let size = if pod.requests.cpu > 1cpu then "large" else "small"
let rack(n) = n.labels["rack"]
let names = [n.name for n in cluster.nodes]
let sizes = {cpu: 1cpu, memory: 1Gi}
filter Sized { require: size != "" and free >= 0 and share >= 0 and count(names) > 0 and sizes.cpu > 0 }
measure used { value: sum(n.requested.cpu for n in cluster.nodes) }
measure racks { value: sum(rack(n) as int for n in cluster.nodes) }
measure broken { value: 1 div (cluster.size - 2) }
"""
ONE, TWO = "pod: {requests: {cpu: 2}}", "pods: {p: {requests: {cpu: 2}}, q: {requests: {cpu: 1}}}"


def outcome(pods, expect, *options):
    Path("a.policy").write_text(POLICY)
    nodes = "nodes: {a: {allocatable: {cpu: 6}, labels: {rack: '7'}}, b: {allocatable: {cpu: 0}}}"
    Path("a.test.yaml").write_text(
        f"policy: a.policy\ncases:\n- name: c\n  {nodes}\n  {pods}\n  expect: {{{expect}}}\n"
    )
    result = run("test", "a.test.yaml", *options)
    return result.status, result.out + result.err


@pytest.mark.parametrize(
    ("pods", "expect"),
    [
        ("", "values: {free: {a: 6cpu, b: 0}, names: [a, b], sizes: {cpu: 1000, memory: 1Gi}}"),
        ("", "values: {rack(node): {a: 7, b: null}, cluster.size > 1: true, now: '2026-01-01T00:00:00Z'}"),
        ("", """values: {'rack(node) ?? ""': {b: ''}, cluster.nodes: [a, b], node.pods: {a: []}}"""),
        (ONE, "values: {size: large, share: {a: 0.333}, free: {a: 6000m}}, node: a"),
        (ONE, "values: {share: {a: 33.33%}, share + share + share: {a: 100.0%}}"),
        (TWO, "pods: {p: {values: {free: {a: 6cpu}}}, q: {values: {free: {a: 4cpu}, size: small}}}"),
        (TWO, "measures: {used: 3cpu, racks: null}"),
        ("", "measures: {used: 0}"),
    ],
)
def test_what_holds(pods, expect):
    status, said = outcome(pods, expect)
    assert status == 0, said


@pytest.mark.parametrize(
    ("pods", "expect", "status", "message"),
    [
        ("", "values: {free: {a: 6}}", 1, "free on a: expected 6m, got 6 cpu"),
        ("", "values: {names: [b, a]}", 1, 'expected [b, a], got ["a", "b"]'),
        ("", "values: {sizes: {cpu: 1cpu}}", 1, "got {cpu: 1 cpu, memory: 1Gi}"),
        ("", "values: {rack(node): {a: null}}", 1, 'expected missing, got "7"'),
        (ONE, "values: {size: small}", 1, 'size of default/pod: expected small, got "large"'),
        (ONE, "values: {share: {b: null}}", 1, "got error: division by zero"),
        (TWO, "pods: {q: {values: {free: {a: 6cpu}}}}", 1, "got 4 cpu"),
        (TWO, "measures: {used: 2cpu}", 1, "measure used: expected 2cpu, got 3 cpu"),
        (TWO, "measures: {racks: 0}", 1, "expected 0, got missing"),
        (TWO, "measures: {broken: null}", 1, "expected missing, got error"),
        (TWO, "measures: {use: 1}", 2, "did you mean `used`"),
        (TWO, "values: {size: large}", 2, "`size` reads `pod`"),
        ("", "values: {fre: 1}", 2, "a.test.yaml:6"),
        ("", "values: {free: 1}", 2, "has a value for each node"),
        ("", "values: {free: {}}", 2, "has a value for each node"),
        ("", "values: {free: {c: 1}}", 2, "node `c`"),
        ("", "values: {free: {a: 1Gi}}", 2, "an amount of cpu"),
        ("", "values: {names: true}", 2, "the value is a list"),
        ("", "values: {}", 2, "asserts nothing"),
    ],
)
def test_what_does_not(pods, expect, status, message):
    found, said = outcome(pods, expect)
    assert found == status and message in said, said


def test_coverage_counts_what_is_asserted():
    said = outcome(ONE, "values: {size: large}", "--coverage")[1]
    assert "runs measure `used`" in said and "takes `else`" in said and "takes `then`" not in said
    assert "runs measure" not in outcome(ONE, "measures: {used: 2cpu}", "--coverage")[1]
