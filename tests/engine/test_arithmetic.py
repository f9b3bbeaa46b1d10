"""Go's arithmetic, and what a fault does to a decision."""

from pathlib import Path

import pytest
import yaml

from schedpolicy.cluster.model import Node, Pod, Snapshot
from schedpolicy.cluster.policies import load_source
from schedpolicy.cluster.workload_model import Workload
from schedpolicy.core.diagnostics import Source
from schedpolicy.core.frozen import Frozen
from schedpolicy.dsl.loader import check_expression
from schedpolicy.dsl.simplifiers import simplifier_of
from schedpolicy.dsl.terms.term import Fault
from schedpolicy.engine.columns.column import value_at
from schedpolicy.engine.evaluator.program import Program
from schedpolicy.engine.scheduler.placer import Placer
from schedpolicy.engine.world.world import World
from support.interpreter import FAULT, Cluster, interpret
from support.placing import explain

CASES = yaml.safe_load(Path(__file__).with_name("arithmetic.yaml").read_text())
X = "(node.labels.x as int)"


def cluster_of(**values):
    """Each node has its x as a label, and ten pods."""
    nodes = [Node(name, Frozen(x=str(x))) for name, x in values.items()]
    return Snapshot(nodes, [Pod("default", f"{name}{i}", node_name=name) for name in values for i in range(10)])


@pytest.mark.parametrize("is_constant", [True, False])
@pytest.mark.parametrize(("text", "x", "wanted"), CASES)
def test_arithmetic_is_go_s(text, x, wanted, is_constant):
    policy, snapshot = load_source(Source("test.policy", "policy test")), cluster_of(a=x, b=3)
    term = check_expression(policy, Source("expression", f"let x = {x if is_constant else X}; {text}"))
    world = World(snapshot, [])
    found = value_at(Program(world, simplifier_of(policy)).evaluate(term, world.variables(node=world.all_nodes), 2), 0)
    found = found.message if isinstance(found, Fault) else found
    assert (found, type(found)) == (wanted, type(wanted))
    plain = interpret(term, Cluster(snapshot).variables(node=snapshot.nodes[0]))
    assert plain == (FAULT if isinstance(wanted, str) else wanted)


@pytest.mark.parametrize(
    ("formula", "message"), [("6 div x", "division by zero"), ("(9223372036854775807 - x) + 1", "overflow")]
)
@pytest.mark.parametrize(
    "block",
    [
        "filter Risky { require: risky != 0 }",
        'filter Risky { require: risky != 0, if_missing: "pass" }',
        "filter Risky { when: risky != 0, require: true }",
        "filter Risky { check each for item in [risky] { require: item != 0 } }",
        "score Risky { value: risky }",
        "score Risky { when: risky != 0, value: 1 }",
        "score Risky { among: risky != 0, value: 1 }",
        "score Risky { value: 1, normalize: risky }",
        "tiebreak Risky { order_by: [desc(risky)] }",
    ],
)
def test_a_fault_rejects_its_node_with_the_line_and_a_warning(block, formula, message):
    text = f"policy test\nlet x = {X} ?? 1\nlet risky = {formula}\n{block}"
    policy, pod = load_source(Source("test.policy", text)), Pod("default", "new")
    placer = Placer(cluster_of(a=0, b=1, c=2), [pod], lambda pod: policy)
    result = explain(placer, [Workload("Pod", "default", "new", [pod])])
    [decision], [warning] = result.decisions, result.warnings
    assert decision.node == "b"
    assert [node.status for node in decision.nodes] == ["rejected", "feasible", "feasible"]
    assert [(f.rule, f.reasons) for f in decision.nodes[0].failures] == [("Risky", (f"{message} at test.policy:3",))]
    assert (warning.severity, warning.span.line) == ("warning", 3)
    assert warning.message == f"{message} in {block.split()[0]} `Risky`, first on node `a`"


def test_whole_scores_do_not_wrap_when_the_total_is_a_float():
    scores = "score A { value: x }\nscore B { value: x }\nscore C { value: 0.5 }"
    policy, pod = load_source(Source("test.policy", f"policy test\nlet x = {X} ?? 0\n{scores}")), Pod("default", "new")
    placer = Placer(cluster_of(a=1, b=2**62), [pod], lambda pod: policy)
    [decision] = explain(placer, [Workload("Pod", "default", "new", [pod])]).decisions
    assert [node.total for node in decision.nodes] == [2.5, 2.0**63]
