"""What `capacity` derives for each node, against what koord-manager published on it."""

import json
from collections.abc import Iterator
from pathlib import Path

from support.command import document

from ..common import Obj
from .record import NAMES


def differences(case: Obj, folder: Path) -> Iterator[str]:
    (folder / "config.json").write_text(json.dumps(case["config"]))
    (folder / "cluster.json").write_text(json.dumps({"kind": "List", "items": case["objects"]}))
    found = document("capacity", "-c", folder / "cluster.json", "-p", folder / "config.json", "--now", case["now"])
    for node in found["nodes"]:
        for name in NAMES:
            if (ours := node["capacity"][name]) != (theirs := node["published"][name]):
                yield f"{node['name']}: {name} is {ours} against {theirs}"
