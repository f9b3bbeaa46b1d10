"""What a server tells of itself: a line of log for each event, and Prometheus metrics."""

import json
import sys
import traceback
from collections.abc import Callable
from datetime import UTC, datetime
from threading import Lock
from typing import Any, Literal

import msgspec
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from ...core.diagnostics import Diagnostic
from ...report.json import diagnostics_json

Level = Literal["info", "warning", "error"]

MOST_REMEMBERED = 1000
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Telemetry:
    def __init__(self, as_json: bool = True) -> None:
        self._as_json, self._printing, self._said = as_json, Lock(), set[object]()
        self._is_closed = False
        self.write_error: OSError | None = None
        self.on_write_error: Callable[[], None] = lambda: None
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        own: dict[str, Any] = {"namespace": "schedpolicy", "registry": self.registry}
        self.ready = Gauge("ready", "1 while the mirror is in step with the cluster", **own)
        self.objects = Gauge("objects", "Objects in the mirror", ["kind"], **own)
        self.data_age = Gauge("data_age_seconds", "Age of the newest usage or input", ["source"], **own)
        self.assumed = Gauge("assumed_pods", "Pods that are counted on a node before they are bound", **own)
        self.refused = Gauge("refused_pods", "Pods that the policy refused, or that are preempting", **own)
        self.answers = Counter("answers", "Answers to the scheduler", ["verb", "result"], **own)
        self.seconds = Histogram("answer_seconds", "Time taken to answer", ["verb"], buckets=_SECONDS, **own)
        self.releases = Counter("releases", "Assumed pods that were let go", ["cause"], **own)
        self.wakes = Counter("wakes", "Refused pods that were woken", **own)
        self.bad_objects = Counter("bad_objects", "Objects that could not be read", ["kind"], **own)
        self.api_errors = Counter("api_errors", "Failed calls to the API server", ["kind"], **own)
        self.loads = Counter("policy_loads", "Attempts to load an edited policy", ["result"], **own)
        for result in ("loaded", "failed"):  # an alert on an increase needs the series before it
            self.loads.labels(result)
        self.bindings = Counter("shadow_bindings", "Bindings that the shadow has seen", ["verdict"], **own)
        self.differences = Counter("shadow_differences", "Bindings that a rule is against", ["verdict", "rule"], **own)

    def log(self, level: Level, event: str, message: str, **more: object) -> None:
        time = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        if self._as_json:
            line = json.dumps({"time": time, "level": level, "event": event, "message": message, **more})
        else:  # a reason or a label is a user's text, and must not steer the terminal
            line = f"{time} {level:7} " + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
        with self._printing:
            try:
                if not self._is_closed:
                    print(line, flush=True)
            except OSError as error:  # any thread may log, and none is to fail in the middle of its work
                self.write_error = error
                self.on_write_error()

    def log_fault(self, what: str) -> None:
        """Of the exception that is being handled. Its `repr` could hold a whole pod, env values and all."""
        error = sys.exception()
        self.log("error", "fault", f"{what}: {type(error).__name__}: {error}", trace=traceback.format_exc())

    def log_once(self, level: Level, event: str, message: str, **more: object) -> None:
        if message not in self._said:
            if len(self._said) >= MOST_REMEMBERED:
                self._said.clear()
            self._said.add(message)
            self.log(level, event, message, **more)

    def log_diagnostic(self, event: str, found: Diagnostic, opening: str = "") -> None:
        fields = {key: value for key, value in msgspec.to_builtins(diagnostics_json([found])[0]).items() if value}
        del fields["severity"], fields["message"]
        self.log_once(found.severity, event, opening + described(found), **fields)

    def close(self) -> None:
        """Python aborts if it exits while a thread is printing."""
        with self._printing:
            self._is_closed = True

    def forget_said(self) -> None:
        self._said.clear()


def described(found: Diagnostic) -> str:
    place, advice = f"{found.span.place}: " if found.span else "", f" ({found.help})" if found.help else ""
    return place + found.message + advice
