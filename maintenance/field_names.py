"""Writes `cluster/sources/field_names.json`: the name of every field that a workload may have.

    python maintenance/field_names.py --crd batch.volcano.sh_jobs.yaml --crd batch.volcano.sh_cronjobs.yaml 1.*.json

Each JSON file is one Kubernetes version's OpenAPI, such as `kubectl get --raw /openapi/v2` prints, named after its
version. A field counts if any version has it. docs/architecture.md says where the files come from.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import yaml

from schedpolicy.cluster.kinds.registry import KINDS

Schema = dict[str, Any]

CREDIT = (
    "Derived from the OpenAPI of Kubernetes and the Job and CronJob CRDs of Volcano, by their authors, under Apache-2.0"
)
# A CRD copies out the built-in types of the one version that it was made with.
BUILT_IN = {"metadata": "ObjectMeta", "template": "PodTemplateSpec", "volumeClaim": "PersistentVolumeClaimSpec"}
WANTED = {(kind.group, kind.name) for kind in KINDS if kind.is_workload}


class Table:
    """A field's type is a key of `types`, after `[]` for a list or `{}` for a map. It is empty if it has no fields."""

    def __init__(self) -> None:
        self.kinds: dict[str, str] = {}
        self.types: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._definitions: dict[str, Schema] = {}
        self._full_names: dict[str, str] = {}

    def add_openapi(self, document: Schema) -> None:
        self._definitions = document.get("definitions") or document["$defs"]
        for name, schema in self._definitions.items():
            for kind in schema.get("x-kubernetes-group-version-kind", ()):
                if (kind["group"], kind["kind"]) in WANTED and kind["version"] == "v1":
                    self.kinds[f"{kind['group']}/{kind['kind']}"] = self._type({"$ref": name}, "")

    def add_crd(self, crd: Schema) -> None:
        name = f"{crd['spec']['group']}/{crd['spec']['names']['kind']}"
        for version in crd["spec"]["versions"]:
            self.kinds[name] = self._type(version["schema"]["openAPIV3Schema"], name, BUILT_IN)

    def _type(self, schema: Schema, name: str, known: dict[str, str] | None = None) -> str:
        if "$ref" in schema:
            full_name = schema["$ref"].rpartition("/")[2]
            schema, name = self._definitions[full_name], full_name.rpartition(".")[2]
            if self._full_names.setdefault(name, full_name) != full_name:
                raise SystemExit(f"{full_name} and {self._full_names[name]} have one short name")
        for key, mark in (("items", "[]"), ("additionalProperties", "{}")):
            if isinstance(schema.get(key), dict):
                inner = self._type(schema[key], name, known)
                return inner and mark + inner
        for field, inner_schema in schema.get("properties", {}).items():
            self.types[name][field] = (known or {}).get(field) or self._type(inner_schema, f"{name}.{field}", known)
        return name if name in self.types else ""

    def text(self, versions: list[str]) -> str:
        """A line for each type, so that a new version gives a short diff."""
        if lacking := {f"{group}/{kind}" for group, kind in WANTED} - self.kinds.keys():
            raise SystemExit(f"no file defines {', '.join(sorted(lacking))}")
        head = {"credit": CREDIT, "versions": versions, "kinds": self.kinds}
        return f'{{\n{_lines(head)},\n"types":{{\n{_lines(self.types)}\n}}}}\n'


def _lines(values: dict[str, Any]) -> str:
    return ",\n".join(
        f'"{key}":{json.dumps(values[key], sort_keys=True, separators=(",", ":"))}' for key in sorted(values)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("openapi", nargs="+", type=Path)
    parser.add_argument("--crd", action="append", required=True, type=Path)
    parser.add_argument(
        "--to", type=Path, default=Path(__file__).parents[1] / "cluster" / "sources" / "field_names.json"
    )
    arguments, table = parser.parse_args(), Table()
    for path in arguments.openapi:
        table.add_openapi(json.loads(path.read_bytes()))
    for path in arguments.crd:
        table.add_crd(yaml.safe_load(path.read_bytes()))
    arguments.to.write_text(table.text([path.stem for path in arguments.openapi]), encoding="utf-8")


if __name__ == "__main__":
    main()
