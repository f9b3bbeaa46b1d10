"""A live cluster's objects, read with the user's own kubectl. Nothing is ever written to the cluster."""

import re
import shlex
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from ...core.diagnostics import InputError, fail
from ..coverage import FORBIDDEN, KOORDINATOR, NOT_INSTALLED, VOLCANO, Coverage, Installation
from ..kinds.kind import Kind
from ..kinds.registry import LISTED
from ..store import DEFAULT_NAMESPACE, NAMESPACE_NAME, Dump, Objects
from ..wire import Part
from . import kubectl
from .installations import USUAL, take_config_map, with_config

LOGIN_SECONDS, LISTING_SECONDS = 120, 900
_REQUIRED = [kind for kind in LISTED.values() if kind.is_required]
_BY_NAME = re.compile(r": (\S+) is forbidden|\(get (\S+)\)$")  # how the server's errors name a resource
_CONFIG_MAP_NAME = re.compile(rf"{NAMESPACE_NAME}/[a-z0-9][a-z0-9.-]*")
_OWN_KINDS = {VOLCANO: "Queue", KOORDINATOR: "NodeMetric"}  # a cluster that runs one has such objects

Kinds = Sequence[Kind[Any, Any]]


class _Version(Part, frozen=True):
    git_version: str | None = None


def plain_commands(file: str, flags: Sequence[str]) -> list[str]:
    """Shell lines that write a dump. A kind that fails leaves no trace in it, so it is not taken for "none"."""
    others = [kind for kind in LISTED.values() if kind not in _REQUIRED]
    first = f"{shlex.join(_get(_REQUIRED, flags))} > {shlex.quote(file)}"
    more = [*(_get([kind], flags) for kind in others), *(_get_config(each, flags) for each in USUAL.values())]
    return [first, *(f"{shlex.join(command)} >> {shlex.quote(file)}" for command in more)]


def live_dumps(flags: Sequence[str]) -> Iterator[Dump]:
    """Three calls, one after another, since each may ask the user to log in."""
    version = _log_in(flags)
    coverage = Coverage(unread=_unserved(flags), captured_at=int(time.time()), server_version=version)
    served = [kind for kind in LISTED.values() if kind.name not in coverage.unread]
    yield from _listed(served, flags)
    yield Dump("<kubectl>", b"[]", coverage=coverage)


def with_live_configs(objects: Objects, flags: Sequence[str]) -> tuple[Installation, ...]:
    """One more call for each scheduler, for its own ConfigMap alone. Where its pod is hidden, that is the usual one."""
    found, kinds = list(objects.coverage.installed), {kind.__name__ for kind, *_ in objects.found}
    hidden = [product for product in USUAL if all(each.product != product for each in found)]
    guessed = [USUAL[product] for product in hidden if _OWN_KINDS[product] in kinds]
    fetched = [_fetched(each, objects, flags) if each.config is None else each for each in found + guessed]
    return tuple(each for each in fetched if each.config is not None or each.unread)


def _fetched(installed: Installation, objects: Objects, flags: Sequence[str]) -> Installation:
    if not _CONFIG_MAP_NAME.fullmatch(installed.config_map):
        return installed
    reply = kubectl.run(_get_config(installed, flags), LOGIN_SECONDS)
    if not reply.is_fine:
        return replace(installed, unread=_why(reply.errors))
    with suppress(msgspec.DecodeError):  # it prints nothing for one that does not exist
        take_config_map(reply.output, Dump("<kubectl get>", reply.output), objects)
    found = with_config(installed, objects)
    is_lost = found is installed and installed in objects.coverage.installed
    return replace(found, unread="it does not exist") if is_lost else found


def context_namespace(flags: Sequence[str]) -> str:
    """Where kubectl puts a manifest that names no namespace. It reads only the kubeconfig."""
    command = kubectl.command_for(["config", "view", "--minify", "-o", "jsonpath={..namespace}"], flags)
    named = kubectl.run(command, LOGIN_SECONDS).output.decode(errors="replace").strip()
    return named if re.fullmatch(NAMESPACE_NAME, named) else DEFAULT_NAMESPACE


def _get(wanted: Kinds, flags: Sequence[str]) -> list[str]:
    return kubectl.command_for(["get", ",".join(kind.resource for kind in wanted), "-A", "-o", "json"], flags)


def _get_config(installed: Installation, flags: Sequence[str]) -> list[str]:
    namespace, name = installed.config_map.split("/")
    return kubectl.command_for(["get", "configmap", name, "-n", namespace, "--ignore-not-found", "-o", "json"], flags)


def _log_in(flags: Sequence[str]) -> str | None:
    """Gives the server's version. `kubectl version` would give up on a login that takes over 32 seconds."""
    command = kubectl.command_for(["get", "--raw", "/version"], flags)
    reply = kubectl.run(command, LOGIN_SECONDS, reads_errors=False)
    if not reply.is_fine:
        message = "kubectl could not log in to the cluster or reach it; its own words are above"
        raise fail("unreadable", message, help=f"check that `{shlex.join(command)}` works")
    try:
        return msgspec.json.decode(reply.output, type=_Version).git_version
    except msgspec.DecodeError:
        return None


def _unserved(flags: Sequence[str]) -> dict[str, str]:
    """One resource that the server lacks would fail the whole listing. An API that is down is named in an error."""
    command = kubectl.command_for(["api-resources", "-o", "name"], flags)
    reply = kubectl.run(command, LOGIN_SECONDS)
    served = set(reply.output.decode(errors="replace").split())
    if not served:
        raise _unreadable("resources", command, reply.errors)
    return {
        kind.name: f"failed: the API {kind.group} does not answer"
        if f" {kind.group}/v" in reply.said
        else NOT_INSTALLED
        for kind in LISTED.values()
        if kind.resource not in served and kind not in _REQUIRED
    }


def _listed(wanted: Kinds, flags: Sequence[str]) -> Iterator[Dump]:
    """kubectl prints what it could list. If an error names no resource, halving finds the one at fault."""
    command = _get(wanted, flags)
    reply = kubectl.run(command, LISTING_SECONDS)
    errors = [] if reply.is_fine else reply.errors
    blamed = {_blamed(error, wanted): error for error in errors}
    is_clear = bool(reply.output.strip()) and None not in blamed and (reply.is_fine or bool(blamed))
    if not is_clear and len(wanted) > 1:
        for half in (wanted[: len(wanted) // 2], wanted[len(wanted) // 2 :]):
            yield from _listed(half, flags)
        return
    failed = {kind: [blamed[kind]] if is_clear else errors for kind in wanted if kind in blamed or not is_clear}
    for kind in _REQUIRED:
        if kind in failed:
            raise _unreadable(kind.resource, _get([kind], flags), failed[kind])
    listed = {kind.name for kind in wanted if kind not in failed}
    coverage = Coverage(listed, {kind.name: _why(own) for kind, own in failed.items()})
    yield Dump("<kubectl get>", reply.output if is_clear else b"[]", coverage=coverage)


def _blamed(error: str, wanted: Kinds) -> Kind[Any, Any] | None:
    named = _BY_NAME.search(error)
    return next((kind for kind in wanted if named and kind.resource in named.groups()), None)


def _unreadable(what: str, command: list[str], errors: list[str]) -> InputError:
    message = f"cannot list the cluster's {what}: {_joined(errors)}"
    return fail("unreadable", message, help=f"check that `{shlex.join(command)}` works")


def _why(errors: list[str]) -> str:
    return FORBIDDEN if any("(Forbidden)" in error for error in errors) else f"failed: {_joined(errors)}"


def _joined(errors: list[str]) -> str:
    return "; ".join(dict.fromkeys(errors)) or "kubectl gave no list"
