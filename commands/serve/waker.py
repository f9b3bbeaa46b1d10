"""Wakes refused pods that would now be accepted. Usage is no event to the scheduler, which would wait five minutes."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from sys import intern
from typing import Any

from msgspec import Struct

from ...cluster.model import Pod
from ...core.diagnostics import InputError
from .api_server import ApiError, NotFound
from .mirror import Mirror
from .telemetry import Telemetry

CONDITION, ANNOTATION = "SchedpolicyRetry", "schedpolicy/woken-at"

Patch = Callable[[Pod, dict[str, Any], str], None]
Test = Callable[[Pod], object]


class _Refusal(Struct):
    uid: str
    tests: dict[bool, Test]  # of its last `/filter`, and under True of its last `/preempt`


class Waker:
    def __init__(self, mirror: Mirror, patch: Patch, telemetry: Telemetry) -> None:
        self._mirror, self._patch, self._telemetry = mirror, patch, telemetry
        self._refused: dict[str, _Refusal] = {}
        self._names: tuple[str, ...] = ()
        telemetry.refused.set_function(self._refused.__len__)

    def add(self, pod: Pod, is_accepted: Test, is_preempting: bool = False) -> None:
        if pod.key not in self._refused or self._refused[pod.key].uid != pod.uid:
            self._refused[pod.key] = _Refusal(pod.uid, {})
        self._refused[pod.key].tests[is_preempting] = is_accepted

    def forget(self, key: str) -> None:
        self._refused.pop(key, None)

    def shared(self, names: Sequence[str]) -> Sequence[str]:
        """Pod after pod is offered the same thousands of nodes, each time in another order."""
        if (own := tuple(sorted(names))) != self._names:
            self._names = tuple(map(intern, own))
        return self._names

    def wake(self) -> None:
        for key in list(self._refused):
            with self._mirror.lock:
                pod = self._ready_to_wake(key)
            if pod:
                self._nudge(pod)
            time.sleep(0.001)  # answers come first

    def _ready_to_wake(self, key: str) -> Pod | None:
        pod, refusal = self._mirror.pods.get(key), self._refused.get(key)
        if not (pod and refusal) or pod.node_name or pod.uid != refusal.uid:
            self.forget(key)
            return None
        with suppress(InputError):  # the scheduler's next attempt reports it
            if not any(is_accepted(pod) for is_accepted in refusal.tests.values()):
                return None
        return pod

    def _nudge(self, pod: Pod) -> None:
        """A change brings a retry, if our filter has refused the pod a node. Version 1.31 overlooks one of status."""
        refusal, now = self._refused.get(pod.key), datetime.now(UTC)
        second = now.strftime("%Y-%m-%dT%H:%M:%SZ")
        condition = {"type": CONDITION, "status": "True", "reason": "NodeAvailable", "lastTransitionTime": second}
        change = {"metadata": {"annotations": {ANNOTATION: now.isoformat()}}, "status": {"conditions": [condition]}}
        tests = dict(refusal.tests) if refusal else {}
        try:
            self._patch(pod, change, "/status")
        except ApiError as error:
            if not isinstance(error, NotFound):
                self._telemetry.api_errors.labels("Pod").inc()
                self._telemetry.log_once("error", "wake-failed", f"cannot wake {pod.key}: {error}", pod=pod.key)
            return
        with self._mirror.lock:
            if refusal and refusal.tests == tests:  # or it was tried and refused again in the meantime
                self.forget(pod.key)
        self._telemetry.wakes.inc()
        self._telemetry.log(
            "info", "woken", f"{pod.key} would now be accepted, and was patched to bring a retry", pod=pod.key
        )
