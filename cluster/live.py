"""A live cluster's objects, read with the user's own kubectl. Nothing is ever written to the cluster."""

import shlex
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import msgspec

from ..core.diagnostics import InputError, fail
from . import kinds
from .api import Object, Part, Pod
from .coverage import FORBIDDEN, NOT_INSTALLED, Coverage
from .dumps import Dump

_AT_ONCE = 4
_REQUIRED: tuple[type[Object], ...] = (kinds.Node, Pod)
_IRREGULAR: dict[type[Object], str] = {kinds.NodeMetrics: "nodes", kinds.PodMetrics: "pods"}
# A snapshot has the pods themselves, and of their controllers needs only those that default spreading selects by.
_UNNEEDED = set(kinds.WORKLOADS) - {Pod, *get_args(kinds.Replicated)} | {kinds.Deployment}
GROUPS = {kind: group for group, members in kinds.BY_GROUP.items() for kind in members if kind not in _UNNEEDED}


class _Version(Part, frozen=True):
    git_version: str | None = None


class _Versions(Part, frozen=True):
    server_version: _Version = _Version()


def resource_of(kind: type[Object]) -> str:
    """As kubectl names it, with its group, since custom resources reuse names."""
    name = kind.__name__.lower()
    plural = name[:-1] + "ies" if name.endswith("y") else name + ("es" if name.endswith("s") else "s")
    return f"{_IRREGULAR.get(kind, plural)}.{GROUPS[kind]}".removesuffix(".")


def plain_commands(file: str, context: str | None) -> list[str]:
    """Shell lines that write a dump. A kind that fails leaves no trace in it, so it is not taken for "none"."""
    others = [kind for kind in GROUPS if kind not in _REQUIRED]
    first = f"{shlex.join(_get(','.join(map(resource_of, _REQUIRED)), context))} > {shlex.quote(file)}"
    return [first, *(f"{shlex.join(_get(resource_of(kind), context))} >> {shlex.quote(file)}" for kind in others)]


def live_dumps(context: str | None) -> Iterator[Dump]:
    """Nodes go first and alone, so that a login happens once and an unreachable server is reported once."""
    started = int(time.time())
    nodes = _listed(kinds.Node, context)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        version = pool.submit(_server_version, context)
        others = list(pool.map(lambda kind: _listed(kind, context), [k for k in GROUPS if k is not kinds.Node]))
    nodes.coverage.add(Coverage(captured_at=started, server_version=version.result()))
    yield from (nodes, *others)


def _kubectl(context: str | None) -> list[str]:
    return ["kubectl"] if context is None else ["kubectl", f"--context={context}"]


def _get(resources: str, context: str | None) -> list[str]:
    return [*_kubectl(context), "get", resources, "-A", "-o", "json"]


def _run(command: list[str]) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError as error:
        mend = "put it on PATH, or run what `schedpolicy snapshot --print-commands dump.json` prints where it is"
        raise fail("unreadable", f"cannot run kubectl: {(error.strerror or str(error)).lower()}", help=mend) from None


def _listed(kind: type[Object], context: str | None) -> Dump:
    command = _get(resource_of(kind), context)
    done, name = _run(command), f"<kubectl get {resource_of(kind)}>"
    if done.returncode == 0 and done.stdout.strip():
        return Dump(name, done.stdout, coverage=Coverage({kind.__name__}))
    complaint = done.stderr.decode(errors="replace").strip() or "kubectl printed nothing"
    if kind in _REQUIRED:
        raise _unreadable(kind, command, complaint)
    return Dump(name, b"[]", coverage=Coverage(unread={kind.__name__: _why(complaint, GROUPS[kind])}))


def _unreadable(kind: type[Object], command: list[str], complaint: str) -> InputError:
    message = f"cannot list the cluster's {resource_of(kind)}: {complaint.splitlines()[-1]}"
    return fail("unreadable", message, help=f"check that `{shlex.join(command)}` works")


def _why(complaint: str, group: str) -> str:
    """kubectl also denies knowing a resource whose API is installed but down. It then names the group as well."""
    if "(Forbidden)" in complaint:
        return FORBIDDEN
    if "doesn't have a resource type" in complaint and f"{group}/v" not in complaint:
        return NOT_INSTALLED
    return f"failed: {complaint.splitlines()[-1]}"


def _server_version(context: str | None) -> str | None:
    try:
        printed = _run([*_kubectl(context), "version", "-o", "json"]).stdout
        return msgspec.json.decode(printed, type=_Versions).server_version.git_version
    except msgspec.DecodeError:
        return None
