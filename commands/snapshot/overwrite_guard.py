"""Keeps `snapshot` from replacing a file that it has read."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ...cluster.sources.cluster_info import without_logs
from ...cluster.sources.files import open_dumps
from ...cluster.store import Objects
from ...core.diagnostics import InputError, fail
from ...core.files import STDIN
from ...dsl.policy import Policy
from ...inputs.data.binding import files_named
from ...inputs.project import find_project
from ...inputs.request import Options
from .run import OPENING


def check_target(file: str, json: bytes, options: Options, policies: Sequence[Policy], objects: Objects) -> None:
    """An input may be replaced only if it is a snapshot, and `json` holds each of its objects unchanged."""
    if not os.path.isfile(file):
        return
    is_input = any(_is_same(file, path) for path in _inputs(options, policies))
    piped = [dump.data for dump in {found.dump for found in objects.found.values()} if not os.path.isfile(dump.name)]
    old = _content(file) if is_input or piped else b""
    if (is_input or old in piped) and not (old.startswith(OPENING) and _objects(old) <= _objects(json)):
        message = f"`{file}` is an input of this command, and writing the snapshot over it would lose data"
        raise fail("usage", message, help="give the snapshot another name, outside any folder that it reads")


def _inputs(options: Options, policies: Sequence[Policy]) -> Iterator[str | Path]:
    for path in options.clusters:
        if path != STDIN and os.path.isdir(path):
            yield from Path(path).rglob("*")
        else:
            yield path if os.path.exists(path) else path.rpartition("=")[0] or path
    yield from [options.policy] if options.policy else ()
    yield from (each.document.source.name for policy in policies for each in policy.module.reached if not each.shipped)
    yield from files_named(options.inputs).values()
    if settings := find_project().inputs:
        yield from (Path(each.span.source.name).parent / each.raw for each in settings.parts() if not each.is_map)
    yield from [options.kubeconfig] if options.kubeconfig else ()
    yield from os.environ.get("KUBECONFIG", "").split(os.pathsep) if options.is_live else ()


def _is_same(file: str, path: str | Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(os.stat(file), os.stat(0 if path == STDIN else path))
    return False


def _content(file: str) -> bytes:
    """As it is read, so unpacked."""
    with suppress(InputError):
        return b"".join(without_logs(dump.data, file) for dump in open_dumps([file]))
    return b""


def _objects(snapshot: bytes) -> set[bytes]:
    """A snapshot has an object on each line but its first and last."""
    head, *lines = snapshot.splitlines()
    return {line.removesuffix(b",") for line in lines} | (set() if head.endswith(b'"items":[') else {head})
