"""Rounds of usage. One that fails leaves the last readings, and the policy judges them by their age."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

import msgspec

from ...cluster.kinds.kind import Kind
from ...cluster.kinds.plausibility import Readings
from ...cluster.model import Node, Pod, Snapshot
from ...cluster.store import DEFAULT_NAMESPACE, FieldError, Found
from ...cluster.table import Key
from ...core.diagnostics import InputError
from .api_server import ApiError, ApiServer
from .changes import found_of, head_of
from .mirror import Mirror
from .telemetry import Telemetry

T = TypeVar("T")

WORK_SECONDS, PAUSE_SECONDS = 0.001, 0.0002  # a round takes seconds, so it often lets an answer go first
_MALFORMED = (msgspec.DecodeError, RecursionError, UnicodeError)


class Usage:
    def __init__(self, api: ApiServer, mirror: Mirror, telemetry: Telemetry, before: Callable[[], None]) -> None:
        """`before` is called, with the lock, ahead of new readings."""
        self._api, self._mirror, self._telemetry, self._before = api, mirror, telemetry, before
        self._last: dict[Kind[Any, Any], dict[Key, msgspec.Raw]] = {}
        self._failures: dict[Kind[Any, Any], str | None] = {}
        self._newest: dict[Kind[Any, Any], float] = {}  # the time of a reading

    def round(self, kinds: Sequence[Kind[Any, Any]]) -> None:
        """Nodes are fetched last, and each is set with its pods: one that counts as measured must be in its usage."""
        if not sum(map(self._fetch, reversed(kinds))):
            return
        with self._mirror.lock:
            nodes, pods = dict(self._mirror.nodes), list(self._mirror.pods.values())
        homes = defaultdict[str, list[Pod]](list, {name: [] for name in nodes})
        self._paced(lambda pod: homes[pod.node_name].append(pod), pods)
        pods.clear()  # so that each goes as it is replaced
        readings, newest = Readings(list(nodes.values())), dict.fromkeys(kinds, -math.inf)

        def measure(name: str) -> None:
            measured = _unmeasured(nodes.get(name), homes.pop(name))
            for kind in kinds:
                objects = self._objects(kind, measured)
                self._measure(kind, measured, objects, readings)
                newest[kind] = max(newest[kind], _time_of(kind, objects))
            self._before()
            self._mirror.measure([*measured.nodes, *measured.pods])

        self._paced(measure, list(filter(None, homes)))
        self._newest |= newest
        for warning in readings.warnings():
            self._telemetry.log_once("warning", warning.code, warning.message)

    def _paced(self, work: Callable[[T], None], items: Iterable[T]) -> None:
        """All of it is done under the lock, so that this thread takes no turns from an answer."""
        rest = iter(items)
        while True:
            with self._mirror.lock:
                end = time.monotonic() + WORK_SECONDS
                for item in rest:
                    work(item)
                    if time.monotonic() > end:
                        break
                else:
                    return
            time.sleep(PAUSE_SECONDS)  # or this thread would take the lock again at once

    def _fetch(self, kind: Kind[Any, Any]) -> bool:
        age, failure = self._telemetry.data_age.labels(kind.resource), None
        age.set_function(lambda: self._mirror.clock() - self._newest.get(kind, -math.inf))
        try:
            if not (path := self._api.path_of(kind)):
                raise ApiError(0, "it is not installed")
            items = [item for page in self._api.pages(path) for item in page.items or ()]
        except ApiError as error:
            failure = str(error)
            self._telemetry.api_errors.labels(kind.name).inc()
        else:
            self._last[kind] = {}
            self._paced(partial(self._file, kind), items)
        if failure != self._failures.get(kind):
            message = f"cannot read {kind.resource}: {failure}" if failure else f"{kind.resource} can be read again"
            self._telemetry.log("warning" if failure else "info", "usage", message, kind=kind.name)
        self._failures[kind] = failure
        return not failure

    def _file(self, kind: Kind[Any, Any], json: msgspec.Raw) -> None:
        try:
            about = head_of(json).metadata
            self._last[kind][(about.namespace or DEFAULT_NAMESPACE) if kind.namespaced else "", about.name] = json
        except _MALFORMED as error:
            self._complain(kind, "", str(error))

    def _objects(self, kind: Kind[Any, Any], of: Snapshot) -> list[Found[Any]]:
        keys = [(pod.namespace, pod.name) for pod in of.pods] if kind.namespaced else [("", n.name) for n in of.nodes]
        found, last = [], self._last.get(kind, {})
        for key in filter(last.__contains__, keys):
            try:
                found.append(found_of(kind, bytes(last[key])))
            except FieldError as fault:
                self._complain(kind, key[1], fault.message)
            except _MALFORMED:
                self._complain(kind, key[1], "its JSON is malformed, or nested past the limit")
        return found

    def _measure(self, kind: Kind[Any, Any], onto: Snapshot, objects: list[Found[Any]], readings: Readings) -> None:
        """A bad one fails all that are with it, so then each is taken alone."""
        assert kind.measure
        try:
            kind.measure(onto, objects, readings)
        except InputError as error:
            if len(objects) > 1:
                for each in objects:
                    self._measure(kind, onto, [each], readings)
                return
            self._complain(kind, objects[0].body.metadata.name, error.diagnostics[0].message)

    def _complain(self, kind: Kind[Any, Any], name: str, problem: str) -> None:
        self._telemetry.bad_objects.labels(kind.name).inc()
        self._telemetry.log_once(
            "warning", "bad-object", f"cannot read {kind.name} `{name}`: {problem}", kind=kind.name
        )


def _unmeasured(node: Node | None, pods: list[Pod]) -> Snapshot:
    nodes = [Node(node.name, uid=node.uid)] if node else []
    return Snapshot(nodes, [Pod(pod.namespace, pod.name, node_name=pod.node_name, uid=pod.uid) for pod in pods])


def _time_of(kind: Kind[Any, Any], objects: list[Found[Any]]) -> float:
    assert kind.measured_at
    newest = max(filter(None, (kind.measured_at(each.body) for each in objects)), default=None)
    return newest.timestamp() if newest else -math.inf
