"""Random well-typed policy text. In a template, `<kind>` stands for any expression of that kind."""

import re

from support.random_clusters import GPU, HOST, ZONE

DEFINITIONS = """
param weights: map[int] = {cpu: 2, memory: 1}
param steps: list[{a: int, b: text}] = [{a: 0, b: "web"}, {a: 5, b: "cpu"}]
let heavier(n, floor) = count(p for p in n.pods if p.priority > floor)
"""
ITEMS = ("int", "float", "bool", "text", "node", "pod", "record", "taint", "ints")
MANY = "[" + ", ".join(map(str, range(-3, 37))) + "]"  # long lists are looped over in another way than short ones

LEAVES = {
    "int": "0 | 1 | 2 | (-1) | (-7) | 100 | 4503599627370497 | 9223372036854775807 | (-9223372036854775807 - 1)"
    " | node.pod_count | node.position | pod.priority | number(node.allocatable.memory) | number(node.usage.cpu)"
    " | number(node.requested.cpu) | cluster.size | (node.position - 2)",
    "float": "0.0 | 0.1 | 0.5 | (-2.5) | 1.0 | 1e16 | pow(10, 308) | 9223372036854775808.0 | number(node.pod_count / 2)"
    " | number(node.usage.cpu / node.allocatable.cpu)",
    "bool": f'true | false | (node.pod_count > 1) | (node.usage.cpu > 200m) | ("{ZONE}" in node.labels)',
    "text": '"" | "a" | "web" | "," | node.name | pod.name | node.annotations.note | node.labels.rank | <key>',
    "key": f'"{ZONE}" | "{HOST}" | "rank" | "app" | (if node.pod_count > 1 then "rank" else "{ZONE}")',
    "resource": f'"cpu" | "memory" | "{GPU}" | (if node.position > 1 then "cpu" else "memory")',
    "node": "node",
    "pod": "pod | first(node.pods)",
    "record": '{a: 1, b: "x"} | {a: node.position, b: node.name} | steps[1]',
    "taint": "first(node.taints)",
    "labels": "node.labels | pod.labels | node.fields | pod.namespace_labels | node.annotations",
    "amounts": "node.allocatable | node.requested | pod.requests",
    "selector": "pod.node_selector | pod.sibling_selector",
    "ints": f"[1, 2, 3] | [node.position, 1] | indices(node.pods) | {MANY}",
    "floats": "[0.1, 0.2, 0.3] | [1e16, 1.0, number(node.pod_count / 3)]",
    "bools": "[true, node.unschedulable]",
    "texts": '["a", "web"] | pod.images | cluster.affinity_keys | [node.name]',
    "nodes": "cluster.nodes | feasible | domain(node, <key>)",
    "pods": "node.pods",
    "records": "steps",
    "taints": "node.taints",
    "intss": "[[1], [node.position, 2]]",
}
_COMPARED = "(<X> == <X>) | (<X> != <X>)"
_ORDERED = "(<X> < <X>) | (<X> <= <X>) | (<X> > <X>) | (<X> >= <X>)"
_NUMERIC = (
    "(<X> + <X>) | (<X> - <X>) | (<X> * <X>) | (-<X>) | abs(<X>) | min(<X>, <X>) | max(<X>, <int>, <X>)"
    " | clamp(<X>, <X>, <X>) | sum(<Xs>) | sum(<Xs>) | sum(<Xs>) | min(<Xs>) | max(<Xs>)"
)
_OF_ANY_KIND = (
    "(if <bool> then <X> else <X>) | (if <bool> then <X> else <X>) | (<X> ?? <X>) | (<X> ?? <X>)"
    " | (if <bool> then <X> else missing) | (if <bool> then (if <bool> then missing else first([])) else <X>)"
)
_OF_ITEMS = "first(<Xs>) | last(<Xs>) | <Xs>[<int>] | <Xs>[0]"
_OF_ITEMS += " | min_by([<X>, <X>, <X>], [<int>, 1, <int>]) | max_by(<Xs>, <floats>) | max_by(<Xs>, <texts>)"
_OF_LISTS = (
    "[<X>] | [<X>, <X>] | (<Xs> + <Xs>) | distinct(<Xs>) | (if <bool> then <Xs> else []) | ([] + <Xs>)"
    " | sorted([<X>, <X>, <X>], [<int>, 1, <int>]) | sorted(<Xs>, <texts>) | pick([<Xs>, <Xs>, <Xs>])[2]"
)


def _for_kinds(templates, *kinds):
    return " | ".join(templates.replace("X", kind) for kind in kinds)


BRANCHES = {
    "int": _for_kinds(_NUMERIC, "int")
    + " | (<int> div <int>) | (<int> mod <int>) | round(<float>) | trunc(<float>) | ceil(<float>) | floor(<float>)"
    " | length(<text>)"
    " | random(<int>) | random(7, <text>) | (<text> as int) | <record>.a | <pod>.priority | <node>.pod_count"
    " | number(<amounts>[<resource>]) | number(<amounts>.cpu) | number(<pod>.usage[<resource>]) | count(<labels>)"
    ' | (field(<node>, "spec.racks[1].size") as int) | (field(<pod>, "spec.racks[0].size") as int)'
    " | number(<node>.usage.memory) | weights[<text>] | heavier(<node>, <int>) | number(now - <pod>.bound_at)"
    " | number(cluster.images[<text>].size) | number(<node>.images[first(<pod>.images)])"
    " | {x: <int>, a: 2}[trim(<text>)] | " + _for_kinds("count(<Xs>)", *ITEMS),
    "float": _for_kinds(_NUMERIC, "float")
    + " | number(<float> / <float>) | number(<int> / <int>) | (<int> + <float>) | number(<int> * percent(<int>))"
    " | mean(<floats>) | mean(<ints>)"
    " | sqrt(<float>) | ln(<float>) | exp(<float>) | pow(<float>, <int>) | (<text> as float) | (<int> ?? <float>)",
    "bool": "(<bool> and <bool>) | (<bool> or <bool>) | (not <bool>) | any(<bools>) | all(<bools>) | "
    * 4
    + "(<text> in <text>) | (<key> not in <labels>) | (<resource> in <amounts>) | (<text> in <node>.usage)"
    ' | at_least(if <bool> then "v1.34.1-x" else <text>, "1.34")'
    " | starts_with(<text>, <text>) | ends_with(<text>, <text>) | matches(<selector>, <labels>) | <pod>.terminating"
    " | (<int> < <float>) | (<text> as bool) | (<labels> == <labels>) | (<amounts> == <amounts>) | "
    + " | ".join(
        [
            _for_kinds(_ORDERED, "int", "float", "text"),
            _for_kinds(_COMPARED, *ITEMS),
            _for_kinds("(<X> in <Xs>) | (<X> is missing)", *ITEMS),
            "(<int> is not missing)",
        ]
    ),
    "text": "(<text> + <text>) | trim(<text>) | join(<texts>, <text>) | <labels>[<key>] | <labels>[<text>] | <record>.b"
    " | <node>.name | <pod>.name | <pod>.annotations.note | <taint>.key | text(<int>) | text(<float>) | text(<bool>)"
    " | text(<ints>) | text(<node>) | text(<record>) | quantity(<int>, <resource>)",
    "node": "<pod>.nominated_node",
    "record": "{a: <int>, b: <text>} | (<text> as {a: int, b: text})",
    "labels": "<node>.labels | <pod>.labels",
    "amounts": "<node>.allocatable | <node>.requested | <node>.padded_requested | <pod>.requests",
    "selector": "<pod>.node_selector | first(<pod>.anti_affinity).selector | last(<pod>.required_node_terms).labels"
    ' | [{key: <key>, operator: "In", values: <texts>}] | [{key: <key>, operator: "Gt", values: ["2"]}]',
    "ints": "range(<int> mod 6) | range(<node>.pod_count) | indices(<texts>) | sorted(<ints>) | (<text> as list[int])"
    ' | (field(<node>, "spec.racks[*].size") as list[int]) | (field(<pod>, "spec.racks[*].size") as list[int])',
    "floats": "(<ints> + <floats>) | (if <bool> then <ints> else <floats>)",
    "texts": "split(<text>, <text>) | " * 4 + "sorted(<texts>) | <pod>.images",
    "nodes": "domain(<node>, <key>) | domain(<node>, <key>) | domain(<node>, <text>)",
    "pods": "<node>.pods | <node>.pods | <node>.pods",
    "taints": "<node>.taints",
}
# What a `for` may run over, and the kind of its variable.
SOURCES = [(f"{item}s", item) for item in (*ITEMS, "node", "node", "pod", "pod", "pod")]
SOURCES += [("labels", "text"), ("amounts", "resource")]


def _branches(kind):
    shared = [] if kind in ("key", "resource") else [_for_kinds(_OF_ANY_KIND, kind)]
    shared += [_for_kinds(_OF_ITEMS, kind)] if kind in ITEMS else []
    shared += [_for_kinds(_OF_LISTS, kind[:-1])] if kind[:-1] in ITEMS else []
    return " | ".join([*shared, BRANCHES.get(kind, LEAVES[kind])]).split(" | ")


def random_expression(rng, kind, depth, names=()):
    """`names` holds the variables in reach, each with its kind."""
    own = [name for name, its_kind in names if its_kind == kind or (its_kind, kind) == ("resource", "text")]
    is_leaf = depth <= 0 or rng.random() < 0.15
    if own and rng.random() < (0.75 if is_leaf else 0.3):
        return rng.choice(own)
    if is_leaf and kind in _FROM_VARIABLES and rng.random() < 0.7:
        reads = [read.format(name) for name, of in names for read in _FROM_VARIABLES[kind].get(of, ())]
        if reads:
            return rng.choice(reads)
    if not is_leaf and kind[:-1] in ITEMS and rng.random() < 0.6:
        return _comprehension(rng, kind[:-1], depth, names)
    if not is_leaf and rng.random() < 0.04:
        name, of = f"v{len(names)}", rng.choice(ITEMS)
        body = random_expression(rng, kind, depth - 1, (*names, (name, of)))
        return f"(let {name} = {random_expression(rng, of, depth - 1, names)}; {body})"
    template = rng.choice(LEAVES[kind].split(" | ") if is_leaf else _branches(kind))
    return re.sub(r"<(\w+)>", lambda hole: random_expression(rng, hole[1], depth - 1, names), template)


# Without these, few loop bodies would read their variable.
_FROM_VARIABLES = {
    "int": {
        "node": ("{}.pod_count", "number({}.requested.cpu)"),
        "pod": ("{}.priority", "number({}.usage.memory)"),
        "record": ("{}.a",),
        "resource": ("number(node.requested[{}])",),
        "ints": ("sum({})",),
    },
    "float": {"int": ("number({} / 3)",), "pod": ("number({}.requests.cpu / 7m)",)},
    "bool": {
        "int": ("({} > 1)",),
        "node": ("({}.pod_count > 1)", "({} != node)"),
        "pod": ("({}.priority < pod.priority)", "({}.usage.cpu > 0)"),
        "text": ("({} in node.labels)",),
    },
    "text": {"node": ("{}.labels.rank",), "pod": ("{}.labels.app",), "taint": ("{}.key",), "record": ("{}.b",)},
    "pods": {"node": ("{}.pods",)},
}


def _comprehension(rng, item, depth, names):
    clauses = []
    for _ in range(rng.choice((1, 1, 1, 2))):
        name, (source, of) = f"v{len(names)}", rng.choice(SOURCES)
        clauses.append(f"for {name} in {random_expression(rng, source, depth - 2, names)}")
        names = (*names, (name, of))
        clauses += [f"if {random_expression(rng, 'bool', depth - 2, names)}" for _ in range(rng.choice((0, 0, 1, 2)))]
    return f"[{random_expression(rng, item, depth - 1, names)} {' '.join(clauses)}]"
