"""Runs reading.yaml, and checks that what a snapshot saves of each value reads back the same."""

import json
from pathlib import Path

import pytest
import yaml

from schedpolicy.cluster.data.saved import restored, saved
from schedpolicy.cluster.model import Snapshot
from schedpolicy.cluster.policies import load_source
from schedpolicy.core.diagnostics import InputError, Source
from schedpolicy.inputs.data.binding import with_inputs

CASES = yaml.safe_load(Path(__file__).with_name("reading.yaml").read_bytes())


def declared(type):
    return load_source(Source("test.policy", f"input x: {type}")).inputs[0]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, tmp_path):
    (path := tmp_path / case["file"]).write_bytes(case["text"].encode())
    wanted, bindings = declared(case["type"]), with_inputs(Snapshot(), {"x": path}).inputs
    if "error" in case:
        with pytest.raises(InputError) as raised:
            bindings.value(wanted)
        (found,) = raised.value.diagnostics
        assert f"{found.span.line}:{found.span.column} {found.message}" == case["error"]
        assert found.help
        return
    value, warnings = bindings.find(wanted).typed(wanted)
    assert json.dumps(value) == json.dumps(case["value"])
    assert " ".join(each.code for each in warnings) == case.get("warning", "")
    assert restored({"x": json.dumps(saved(bindings, [wanted])["x"])}).value(wanted) == value


def test_python_values_have_their_path_for_a_place():
    wanted = declared("list[{name: text, price: float?}]")
    rows = [{"name": "a", "price": 1}, {"name": 7, "price": float("nan")}]
    assert with_inputs(Snapshot(), {"x": rows}).inputs.value(wanted) == ({"name": "a", "price": 1.0}, {"name": "7"})
    with pytest.raises(InputError, match=r'but this is a list, at `x\[2\]\["price"\]`'):
        with_inputs(Snapshot(), {"x": [*rows, {"name": "b", "price": []}]}).inputs.value(wanted)
