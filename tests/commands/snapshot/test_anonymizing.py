"""No text of the input survives `--anonymize`, outside the documented list.

The objects are drawn from the structs that loading decodes, so a field that is added there is covered here.
"""

import json
from dataclasses import fields
from functools import cache

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import inspect

from schedpolicy.cluster import wire
from schedpolicy.cluster.coverage import Coverage
from schedpolicy.cluster.kinds.registry import LISTED
from schedpolicy.cluster.model import Pod, Snapshot
from schedpolicy.cluster.store import Dump, Found, Objects, identity
from schedpolicy.commands.snapshot.anonymizer import READABLE
from schedpolicy.commands.snapshot.run import capture
from schedpolicy.commands.snapshot.vocabulary import LOADED_ANNOTATIONS
from support.command import ROOT, run
from support.properties import examples

SECRET = "hunter2"
FORMS = (
    *("{}", "free {} text", "{}.example/key", "node.kubernetes.io/{}", "kubernetes.io/{}", "{}:latest", "a/{}:{}"),
    *("a@sha256:{}", "a__{}", "7{}", "default{}", "v1{}", "5m{}"),
)
TEXT = st.sampled_from([form.replace("{}", SECRET) for form in FORMS])
# Those that let a value be kept, or take another path.
KEYS = TEXT | st.sampled_from(["kubernetes.io/hostname", "topology.kubernetes.io/zone", "metadata.name"])
FREE_FORM = st.recursive(TEXT, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner), max_leaves=3)

# On the documented list. What is drawn for these is harmless if it is a name, and a secret if it is anything else.
NAME = st.sampled_from(["listed", f"free {SECRET} text"])
NAMED_BY_VALUE = {"kind", "schedulerName"}


@cache
def struct(kind):
    return st.fixed_dictionaries(
        {field.encode_name: values(field.type, field.encode_name) for field in inspect.type_info(kind).fields}
    )


def values(shape, field):
    match shape:
        case inspect.StructType():
            return struct(shape.cls)
        case inspect.UnionType():
            return values(shape.types[0], field)
        case inspect.VarTupleType():
            return st.lists(values(shape.item_type, field), min_size=1, max_size=1)
        case inspect.DictType():
            is_amounts = field == "minTaskMember" or isinstance(shape.value_type, inspect.Metadata)
            keys = st.sampled_from(sorted(LOADED_ANNOTATIONS)) | TEXT if field == "annotations" else KEYS
            return st.dictionaries(NAME if is_amounts else keys, values(shape.value_type, ""), min_size=1, max_size=2)
        case inspect.StrType():
            special = {"key": KEYS, "type": st.just("PodScheduled") | TEXT}
            return NAME if field in NAMED_BY_VALUE else special.get(field, TEXT)
    simple = {inspect.IntType: 1, inspect.BoolType: True, inspect.DateTimeType: "2026-05-01T12:00:00Z"}
    return FREE_FORM if isinstance(shape, inspect.AnyType | inspect.Metadata) else st.just(simple[type(shape)])


@pytest.mark.parametrize("kind", [kind.struct for kind in LISTED.values()], ids=lambda kind: kind.__name__)
@examples(12)
@given(data=st.data())
def test_no_text_survives(kind, data):
    body = msgspec.convert(data.draw(struct(kind)), kind)
    objects = Objects({(kind, *identity(body)): Found(body, Dump("", b""), (0, 0))})
    snapshot = Snapshot(pods=[Pod(*identity(body))] if kind is wire.Pod else [])
    plain, anonymized = (capture(snapshot, objects, anonymize=each).json.decode() for each in (False, True))
    assert SECRET in plain
    assert SECRET not in anonymized and len(json.loads(anonymized)["items"]) == LISTED[kind.__name__].can_be_renamed


def test_no_text_of_an_earlier_snapshots_stamp_survives(tmp_path):
    stamp = {field.name: SECRET for field in fields(Coverage)} | {"formatVersion": 1}
    stamp |= {"serverVersion": f"v1.34.3-{SECRET}", "listed": [SECRET], "unread": {SECRET: "", "Service": SECRET}}
    stamp["inputs"] = {"prices": [SECRET]}
    texts = dict.fromkeys(("configMap", "key", "config", "unread"), SECRET)
    stamp["schedulers"] = [
        texts | {"product": "volcano", "names": [], "numbers": [[SECRET, 1]], "unmodelled": [SECRET]}
    ]
    items = [{"kind": "Node", "metadata": {"name": "a"}}]
    (tmp_path / "in.json").write_text(json.dumps({"kind": "List", "schedpolicy": stamp, "items": items}))
    assert run("snapshot", tmp_path / "out.json", "-c", tmp_path / "in.json", "--anonymize").status == 0
    saved = (tmp_path / "out.json").read_text()
    assert SECRET not in saved and '"v1.34.3"' in saved


def test_the_list_is_the_documented_one():
    assert "".join(f"- {line}\n" for line in READABLE) in (ROOT / "docs" / "cluster.md").read_text()


def test_an_object_that_is_set_aside_stays_so_and_keeps_no_text(tmp_path):
    spec = {"nodeName": "a", "tolerations": [{"key": SECRET, "operator": SECRET, "value": SECRET}]}
    items = [{"kind": "Node", "metadata": {"name": "a"}}, {"kind": "Pod", "metadata": {"name": SECRET}, "spec": spec}]
    (tmp_path / "in.json").write_text(json.dumps({"kind": "List", "items": items}))
    assert run("snapshot", tmp_path / "out.json", "-c", tmp_path / "in.json", "--anonymize").status == 0
    assert SECRET not in (tmp_path / "out.json").read_text()
    assert "set-aside" in run("eval", "node.name", "-c", tmp_path / "out.json").err
