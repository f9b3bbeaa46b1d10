"""Rounds of usage. One that fails leaves the last readings, and the policy judges them by their age."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ...cluster.kinds.kind import Kind
from ...cluster.kinds.plausibility import Readings
from ...cluster.model import Node, Pod, Snapshot
from ...cluster.store import FieldError, Found
from ...core.diagnostics import InputError
from .api_server import ApiError, ApiServer
from .changes import found_of
from .mirror import Mirror
from .telemetry import Telemetry

AT_ONCE = 250  # pods or nodes, so that an answer never waits long for the lock


class Usage:
    def __init__(self, api: ApiServer, mirror: Mirror, telemetry: Telemetry, before: Callable[[], None]) -> None:
        """`before` is called, with the lock, ahead of new readings."""
        self._api, self._mirror, self._telemetry, self._before = api, mirror, telemetry, before
        self._last: dict[Kind[Any, Any], list[Found[Any]]] = {}
        self._failures: dict[Kind[Any, Any], str | None] = {}

    def round(self, kinds: Sequence[Kind[Any, Any]]) -> None:
        """Nodes are fetched last and set first: a pod that counts as measured must be in its node's usage already."""
        if not sum(map(self._fetch, reversed(kinds))):
            return
        with self._mirror.lock:
            nodes, pods = list(self._mirror.nodes.values()), list(self._mirror.pods.values())
        measured = Snapshot(
            [Node(node.name, capacity=node.capacity, allocatable=node.allocatable, uid=node.uid) for node in nodes],
            [Pod(pod.namespace, pod.name, node_name=pod.node_name, uid=pod.uid) for pod in pods if pod.node_name],
        )
        readings = Readings(measured.nodes)
        for kind in kinds:
            self._measure(kind, measured, self._last.get(kind, []), readings)
        for warning in readings.warnings():
            self._telemetry.log_once("warning", warning.code, warning.message)
        owners: list[Node | Pod] = [*measured.nodes, *measured.pods]
        for start in range(0, len(owners), AT_ONCE):
            with self._mirror.lock:
                self._before()
                self._mirror.measure(owners[start : start + AT_ONCE])
                self._mirror.catch_up()
            time.sleep(0.001)  # or this thread would take the lock again at once

    def _fetch(self, kind: Kind[Any, Any]) -> bool:
        age, failure = self._telemetry.data_age.labels(kind.resource), None
        try:
            if not (path := self._api.path_of(kind)):
                raise ApiError(0, "it is not installed")
            found = [
                one for page in self._api.pages(path) for item in page.items or () for one in self._read(kind, item)
            ]
        except ApiError as error:
            failure = str(error)
            self._telemetry.api_errors.labels(kind.name).inc()
        else:
            self._last[kind] = found
        if failure != self._failures.get(kind):
            message = f"cannot read {kind.resource}: {failure}" if failure else f"{kind.resource} can be read again"
            self._telemetry.log("warning" if failure else "info", "usage", message, kind=kind.name)
        assert kind.measured_at
        newest = max(filter(None, (kind.measured_at(one.body) for one in self._last.get(kind, ()))), default=None)
        age.set_function(lambda: self._mirror.clock() - newest.timestamp() if newest else math.inf)
        self._failures[kind] = failure
        return not failure

    def _read(self, kind: Kind[Any, Any], json: Any) -> list[Found[Any]]:
        with suppress(FieldError):
            return [found_of(kind, bytes(json))]
        self._telemetry.bad_objects.labels(kind.name).inc()
        return []

    def _measure(self, kind: Kind[Any, Any], onto: Snapshot, objects: list[Found[Any]], readings: Readings) -> None:
        """A bad one fails all that are with it, so they are halved until it is alone."""
        assert kind.measure
        try:
            kind.measure(onto, objects, readings)
        except InputError as error:
            if len(objects) > 1:
                for half in (objects[: len(objects) // 2], objects[len(objects) // 2 :]):
                    self._measure(kind, onto, half, readings)
                return
            self._telemetry.bad_objects.labels(kind.name).inc()
            message = f"cannot read {kind.name} `{objects[0].body.metadata.name}`: {error.diagnostics[0].message}"
            self._telemetry.log_once("warning", "bad-object", message, kind=kind.name)
