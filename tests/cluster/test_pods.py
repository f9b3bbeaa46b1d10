"""Defaulting, admission and request arithmetic."""

import pytest
import yaml

from schedpolicy.cluster.kinds.constraints import requirement
from schedpolicy.cluster.kinds.registry import ENVIRONMENT, FACTS
from schedpolicy.core.frozen import Frozen
from schedpolicy.dsl.terms.term import BoundName

MI = 2**20


def pod(spec, status="", name="p"):
    written = {"containers": [{"name": "c"}]} | yaml.safe_load(f"{{{spec}}}")
    metadata = {"name": name, "namespace": "shop", "labels": {"app": "web"}}
    return {"kind": "Pod", "metadata": metadata, "spec": written, "status": yaml.safe_load(f"{{{status}}}")}


def cpu(amount, more=""):
    return f"{{name: c, resources: {{requests: {{cpu: {amount}}}}}, {more}}}"


SIDECAR = "restartPolicy: Always"
BOTH = "{cpu: 1, memory: 1Mi}"
NOT_READY, UNREACHABLE = "node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"


@pytest.mark.parametrize(
    ("spec", "field", "expected"),
    [
        (f"containers: [{cpu(0.0001)}, {cpu(0.0001)}]", "requests", {"cpu": 2}),
        (f"containers: [{cpu(0)}]", "requests", {}),
        ("containers: [&c {resources: {requests: {memory: 400m}}}, *c]", "requests", {"memory": 1}),
        (f"containers: [{{resources: {{limits: {BOTH}, requests: {{cpu: 0}}}}}}]", "requests", {"memory": MI}),
        (f"containers: [{cpu(1)}], initContainers: [{cpu(3)}]", "requests", {"cpu": 3000}),
        (f"containers: [{cpu(1)}], initContainers: [{cpu(1, SIDECAR)}, {cpu(3)}]", "requests", {"cpu": 4000}),
        (f"containers: [{cpu(1)}], initContainers: [{cpu(3)}, {cpu(1, SIDECAR)}]", "requests", {"cpu": 3000}),
        (f"containers: [{cpu(1)}], overhead: {{cpu: 10m}}", "requests", {"cpu": 1010}),
        (f"containers: [{cpu(1)}], resources: {{requests: {{cpu: 2}}}}", "requests", {"cpu": 2000}),
        (f"containers: [{cpu(0.5)}], resources: {{limits: {BOTH}}}", "requests", {"cpu": 500, "memory": MI}),
        (f"containers: [{{resources: {{limits: {{cpu: 1}}}}}}], overhead: {BOTH}", "limits", {"cpu": 2000}),
        (f"containers: [{cpu(0)}, {{}}]", "padded_requests", {"cpu": 100, "memory": 400 * MI}),
        ("resources: {requests: {cpu: 2}}", "padded_requests", {"cpu": 2000, "memory": 200 * MI}),
        (
            f"containers: [{cpu(1)}, {{}}], resources: {{requests: {{memory: 5}}}}",
            "padded_requests",
            {"cpu": 1000, "memory": 5},
        ),
        ("resources: {requests: {cpu: 2}}", "padded_container_requests", {"cpu": 100, "memory": 200 * MI}),
        ("", "qos", "BestEffort"),
        (f"containers: [{{resources: {{limits: {BOTH}}}}}]", "qos", "Guaranteed"),
        (f"containers: [{{resources: {{limits: {BOTH}}}}}], initContainers: [{{}}]", "qos", "Burstable"),
        (f"resources: {{limits: {BOTH}}}", "qos", "Guaranteed"),
        ("containers: [{image: 'r:5000/a'}], initContainers: [{image: 'b:1'}]", "images", ("b:1", "r:5000/a:latest")),
        ("containers: [{ports: [{containerPort: 80}]}], initContainers: [{ports: [{hostPort: 1}]}]", "host_ports", ()),
        (
            "hostNetwork: true, containers: [{ports: [{containerPort: 80}]}]",
            "host_ports",
            ({"port": 80, "protocol": "TCP", "ip": "0.0.0.0"},),
        ),
        (
            "volumes: [{name: a, ephemeral: {}}, {name: b, emptyDir: {}}, {persistentVolumeClaim: {claimName: db}}]",
            "volume_claims",
            ("p-a", "db"),
        ),
        ("resourceClaims: [{name: gpu}]", "resource_claims", ("gpu",)),
        ("schedulingGates: [{name: quota}]", "gates", ("quota",)),
        ("nodeSelector: {role: null}", "node_selector", (requirement("role", "In", ""),)),
        ("affinity: {nodeAffinity: {}}", "required_node_terms", None),
        ("", "declared_priority", None),
        ("priorityClassName: system-node-critical", "priority", 2_000_001_000),
    ],
)
def test_facts(cluster, spec, field, expected):
    built = cluster(pod(spec)).pods[0]
    name = BoundName.of(field, Frozen(cpu=100, memory=200 * MI)) if "padded" in field else field
    assert (FACTS["Pod", name].value(None, built) if ("Pod", field) in FACTS else getattr(built, field)) == expected


def test_a_resize_counts_what_the_node_holds(cluster):
    status = "containerStatuses: [{name: c, resources: {requests: {cpu: 2}}, allocatedResources: {cpu: 3}}]"
    infeasible = f"{status}, conditions: [{{type: PodResizePending, reason: Infeasible}}]"
    cases = [(1, "a", status), (9, "a", status), (9, "a", infeasible), (1, "''", status)]
    pods = [pod(f"containers: [{cpu(n)}], nodeName: {node}", s, f"p{i}") for i, (n, node, s) in enumerate(cases)]
    assert [one.requests["cpu"] for one in cluster(pods).pods] == [3000, 9000, 3000, 1000]


@pytest.mark.parametrize(
    ("written", "keys"),
    [
        ("", [NOT_READY, UNREACHABLE]),
        ("{operator: Exists}", [""]),
        ("{operator: Exists, effect: NoSchedule}", ["", NOT_READY, UNREACHABLE]),
        (f"{{key: {UNREACHABLE}, operator: Exists}}", [UNREACHABLE, NOT_READY]),
    ],
)
def test_default_tolerations(cluster, written, keys):
    assert [toleration["key"] for toleration in cluster(pod(f"tolerations: [{written}]")).pods[0].tolerations] == keys


CLASSES = """
- {kind: PriorityClass, metadata: {name: usual}, value: 10, globalDefault: true}
- {kind: PriorityClass, metadata: {name: polite}, value: 20, preemptionPolicy: Never}
- kind: RuntimeClass
  metadata: {name: vm}
  overhead: {podFixed: {cpu: 250m}}
  scheduling: {nodeSelector: {vm: "yes"}, tolerations: [{key: vm}]}
"""


@pytest.mark.parametrize(
    ("spec", "priority", "policy"),
    [
        ("", 10, "PreemptLowerPriority"),
        ("priorityClassName: polite", 20, "Never"),
        ("priorityClassName: polite, priority: 3", 3, "Never"),
        ("priorityClassName: gone, priority: 3", 3, "PreemptLowerPriority"),
    ],
)
def test_priority(place, spec, priority, policy):
    snapshot, (built,) = place(pod(spec), CLASSES)
    assert (built.priority, built.preemption_policy, snapshot.warnings) == (priority, policy, [])


def test_a_runtime_class_is_applied(place):
    _, (built,) = place(pod("runtimeClassName: vm"), CLASSES)
    assert (built.requests, built.node_selector) == ({"cpu": 250}, (requirement("vm", "In", "yes"),))
    assert built.tolerations[-1] == {"key": "vm", "operator": "Equal", "value": "", "effect": ""}


RULES = """
topologySpreadConstraints: [
  {topologyKey: zone, maxSkew: 2, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [app, absent],
   labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}}],
affinity: {
  nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
    {weight: 5, preference: {matchExpressions: [{key: cores, operator: Gt, values: ["7"]}]}}]},
  podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
    {topologyKey: zone, matchLabelKeys: [app], namespaceSelector: {}}]},
  podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
    {weight: 9, podAffinityTerm: {topologyKey: host, labelSelector: {}, mismatchLabelKeys: [app]}}]}}
"""


def test_terms(cluster):
    (built,) = cluster(pod(RULES)).pods
    (spread,), (node,), (together,) = built.spread_constraints, built.preferred_node_terms, built.affinity
    (apart,) = built.preferred_anti_affinity
    assert (spread["hard"], spread["max_skew"], spread["selector"]) == (True, 2, (requirement("app", "In", "web"),))
    assert node == {"labels": (requirement("cores", "Gt", "7"),), "fields": (), "weight": 5}
    assert together == {"key": "zone", "selector": None, "namespaces": (), "namespace_selector": (), "weight": 0}
    assert (apart["selector"], apart["namespaces"]) == ((requirement("app", "NotIn", "web"),), ("shop",))
    declared = [set(dict(record.fields)) for record in ENVIRONMENT.records.values()]
    assert all(set(record) in declared for record in (spread, node, apart, *built.tolerations, *spread["selector"]))


def test_pods_share_equal_parts_and_only_those(cluster):
    elsewhere = pod(RULES) | {"metadata": {"name": "p", "namespace": "mail"}}
    one, two, three = cluster([pod(RULES), pod(f"{RULES}, priority: 1", name="q"), elsewhere]).pods
    for field in ("labels", "request_parts", "tolerations", "preferred_anti_affinity"):
        assert getattr(one, field) is getattr(two, field)
    assert three.preferred_anti_affinity[0]["namespaces"] == ("mail",)


def test_pods_with_equal_terms_each_get_their_own_labels_in_them(cluster):
    other = pod(RULES) | {"metadata": {"name": "q", "namespace": "shop", "labels": {"app": "db"}}}
    _, built = cluster([pod(RULES), other]).pods
    assert built.spread_constraints[0]["selector"][-1] == requirement("app", "In", "db")
    assert built.preferred_anti_affinity[0]["selector"] == (requirement("app", "NotIn", "db"),)


def test_only_the_pod_whose_term_leaves_its_namespace_crosses_namespaces(cluster):
    pods = cluster([pod(RULES), pod("", name="q"), pod(RULES, name="r")]).pods
    assert [each.traits.crosses_namespaces for each in pods] == [True, False, True]
