"""Types and small utilities used by every other module."""

import argparse
import gzip
import json
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

Obj = dict[str, Any]
T = TypeVar("T")

CONFIG_HEADER = {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}


class OracleError(RuntimeError):
    """A run could not produce a trustworthy answer."""


def wait_for(what: str, probe: Callable[[], T | None], timeout: float = 60, step: float = 0.02) -> T:
    """Poll until `probe` returns something truthy; give up after `timeout` seconds."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        if found := probe():
            return found
        time.sleep(step)
    raise OracleError(f"timed out after {timeout:g}s waiting for {what}")


def make(api_version: str, kind: str, name: str, metadata: Obj | None = None, **body: object) -> Obj:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **(metadata or {})}, **body}


def pod_key(pod: Obj) -> str:
    return f"{pod['metadata'].get('namespace', 'default')}/{pod['metadata']['name']}"


def of_kind(objects: Iterable[Obj], kind: str) -> list[Obj]:
    return [o for o in objects if o["kind"] == kind]


def terminating(objects: Iterable[Obj]) -> set[str]:
    return {pod_key(pod) for pod in of_kind(objects, "Pod") if "deletionTimestamp" in pod["metadata"]}


def read_lines(path: Path) -> list[Obj]:
    """Read JSON Lines, gzipped if the name ends in `.gz`."""
    raw = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in raw.splitlines()]


def write_lines(path: Path, objects: Iterable[Obj]) -> None:
    """Write JSON Lines, gzipped if the name ends in `.gz`."""
    with gzip.open(path, "wt") if path.suffix == ".gz" else path.open("w") as out:
        for obj in objects:
            out.write(json.dumps(obj, separators=(",", ":")) + "\n")


def read_options(
    description: str | None, binaries: str, product: str, count: int, first_seed: int = 0
) -> argparse.Namespace:
    """Those of a recorder: `binaries`, `crds`, `recording` and `seeds`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("binaries", type=lambda path: Path(path).resolve(), help=f"the folder of {binaries}")
    parser.add_argument("crds", type=Path, help=f"the folder of {product}'s CRDs")
    parser.add_argument("recording", type=Path)
    parser.add_argument("--first-seed", type=int, default=first_seed)
    parser.add_argument("--count", type=int, default=count)
    options = parser.parse_args()
    options.seeds = range(options.first_seed, options.first_seed + options.count)
    return options


def report(cases: Sequence[Obj], differences: Callable[[Obj, Path], Iterable[object]]) -> int:
    """Lists where schedpolicy differs, and gives the exit status."""
    with TemporaryDirectory() as folder:
        found = {case["name"]: faults for case in cases if (faults := list(differences(case, Path(folder))))}
    for name, faults in found.items():
        print(name, *faults, sep="\n  ")
    print(f"{len(cases) - len(found)} of {len(cases)} cases agree")
    return int(bool(found))
