"""Puts the parts together, and runs the threads that keep them current."""

import time
from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from threading import Event, Thread
from typing import Any

from ...cluster.coverage import Coverage
from ...cluster.kinds.kind import Kind
from ...cluster.kinds.registry import LISTED
from ...cluster.model import Snapshot
from ...core.diagnostics import InputError, fail, quoted
from ...core.memory import in_one_stack_block
from .api_server import ApiError, ApiServer
from .changes import Converter
from .extender import Extender
from .feed import Feed
from .listener import LOOPBACK, Listener, Verb
from .live_inputs import InputData, read_inputs
from .mirror import Mirror
from .rulebook import Rulebook, Settings, checked_inputs, load_rulebook, stamps_of
from .shadow import HOLD_SECONDS, VERDICTS, Shadow
from .telemetry import Telemetry
from .usage import Usage

TICK_SECONDS, EDIT_SECONDS, STOP_SECONDS = 0.2, 1.0, 10


class Server:
    def __init__(self, settings: Settings, api: ApiServer, telemetry: Telemetry) -> None:
        """Raises InputError. Nothing runs until `run`."""
        self.settings, self.api, self.telemetry = settings, api, telemetry
        self.stopping, self.has_failed, self._has_started = Event(), False, False
        # Kinds that are not followed are not read either, so none counts as unknown.
        self._base = Snapshot(coverage=Coverage(set(LISTED), server_version=_version_of(api)))
        self._stamps = stamps_of([str(settings.options.policy)])
        self.book = load_rulebook(settings, self._base.version)
        self._inputs = checked_inputs(self.book, settings, api)
        self._inputs_read_at = time.time()
        self.mirror = Mirror(self._base, self.book.profiles.route, settings.options.seed)
        self._feeds: dict[Kind[Any, Any], Feed] = {}
        self.judge: Extender | Shadow
        verbs: dict[str, Verb]
        if settings.is_shadow:
            self.judge = Shadow(self.mirror, {}, self.trouble, telemetry)
            verbs = {}
        else:
            self.judge = Extender(self.mirror, self._converter(self.book), (), self.trouble, api.patch, telemetry)
            verbs = {"filter": self.judge.filter, "preempt": self.judge.preempt}
        self._usage = Usage(api, self.mirror, telemetry, self._settle)
        self._adopt(self.book, self._inputs)
        self.listener = Listener(settings.port, verbs, self.trouble, telemetry)
        telemetry.ready.set_function(lambda: not self.trouble())

    def trouble(self) -> str | None:
        """Why no answer can be given now."""
        if self.stopping.is_set():
            return "it is stopping"
        return self._behind(self.book) or (None if self._has_started else "it is starting")

    def run(self) -> None:
        """Until `stopping` is set."""
        role = "shadows" if self.settings.is_shadow else "decides for"
        address = f"{LOOPBACK}:{self.listener.server_port}"
        message = f"{self._title(self.book)} {role} {quoted(sorted(self.book.schedulers))}, and listens on {address}"
        self.telemetry.log("info", "started", message, address=address, cluster=self.api.address)
        self._follow(self.book)
        for work in (self.listener.serve_forever, self._poll, self._tick):
            self._start(work)
        while not self.stopping.is_set():  # a signal that another thread gets would not end a wait
            time.sleep(0.05)
        self.listener.shutdown()
        self.listener.server_close()
        self.listener.answering.acquire(timeout=STOP_SECONDS)  # an answer that is under way still goes out
        for feed in list(self._feeds.values()):
            feed.stopped.set()
        with self.mirror.lock:
            self._settle()
        counts = {name: self.judge.counts[name] for name in VERDICTS} if isinstance(self.judge, Shadow) else {}
        summary = ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items())
        self.telemetry.log("info", "stopped", f"stopped; bindings: {summary}" if counts else "stopped", **counts)

    def _settle(self) -> None:
        """Bindings that are held back came before whatever is about to change."""
        if isinstance(self.judge, Shadow):
            self.judge.judge()

    def _start(self, work: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                in_one_stack_block(work)
            except Exception:  # the mirror can no longer be trusted, and a restart mends that
                self.has_failed = True
                self.stopping.set()
                self.telemetry.log_fault("stopping")

        Thread(target=partial(copy_context().run, guarded), daemon=True).start()

    def _follow(self, book: Rulebook) -> None:
        """Pods and nodes are listed again if the policy reads more of their fields."""
        for kind in book.followed.watched:
            if feed := self._feeds.get(kind):
                if not kind.is_required or book.followed.fields <= feed.converter.fields:
                    continue
                feed.stopped.set()
            self._feeds[kind] = Feed(kind, self.api, self.mirror, self._converter(book), self.telemetry)
            self._start(self._feeds[kind].run)

    def _converter(self, book: Rulebook) -> Converter:
        return Converter(self._base, book.followed.fields | self.book.followed.fields)

    def _behind(self, book: Rulebook) -> str | None:
        feeds = map(self._feeds.get, book.followed.watched)
        return next(filter(None, (feed.trouble() if feed else "it is starting" for feed in feeds)), None)

    def _tick(self) -> None:
        """Takes in changes between requests, so that an answer has few left to wait for."""
        was_ready = False
        while not self.stopping.wait(TICK_SECONDS):
            if (trouble := self.trouble()) and was_ready and not self.stopping.is_set():
                self.telemetry.log("error", "not-ready", f"not ready: {trouble}")
            elif not (trouble or was_ready):
                self.telemetry.log("info", "ready", f"in step with {len(self.mirror.nodes):,} nodes and their pods")
            was_ready = not trouble
            with self.mirror.lock:
                if isinstance(self.judge, Shadow):
                    self.judge.judge(HOLD_SECONDS)
                else:
                    self.judge.ledger.expire()
                warnings, counts = self.mirror.catch_up(), self.mirror.counts()
            for warning in warnings:
                self.telemetry.log_diagnostic("policy-warning", warning)
            for kind, count in counts.items():
                self.telemetry.objects.labels(kind).set(count)

    def _poll(self) -> None:
        """Usage, inputs and edits take turns in one thread, so that none sees another half done."""
        while not self._wait_for(self.book):
            if self.stopping.is_set():
                return
            self.telemetry.log_once("error", "not-ready", f"not ready: {self._behind(self.book)}")
        self._usage.round(self.book.followed.polled)
        with self.mirror.lock:
            self.mirror.warm_up()
        self._has_started, seen, is_broken = True, self._stamps, False
        due, nodes = time.monotonic() + self.settings.interval, set[str]()
        while not self.stopping.wait(min(EDIT_SECONDS, max(due - time.monotonic(), 0))):
            before, seen, is_due = seen, stamps_of(self._stamps), time.monotonic() >= due
            # An edit must have come to rest. One that failed may wait for another file, or for rights.
            if is_edited := seen == before and (seen != self._stamps or (is_broken and is_due)):
                self._stamps = seen
                is_broken = not self._reload()
            if is_due:
                due = time.monotonic() + self.settings.interval
                self._usage.round(self.book.followed.polled)
                self._refresh_inputs()
            if isinstance(self.judge, Extender) and not self.trouble():
                with self.mirror.lock:  # the scheduler may have seen a new node first, and will not try again for it
                    known, nodes = nodes, set(self.mirror.nodes)
                if is_due or is_edited or not nodes <= known:
                    self.judge.waker.wake()

    def _wait_for(self, book: Rulebook, seconds: float = 60) -> bool:
        deadline = time.monotonic() + seconds
        while self._behind(book):
            if self.stopping.wait(0.05) or time.monotonic() > deadline:
                return False
        return True

    def _reload(self) -> bool:
        try:
            book = load_rulebook(self.settings, self._base.version)
            inputs = checked_inputs(book, self.settings, self.api)
            self._follow(book)
            if not self._wait_for(book):
                raise fail("unreadable", f"cannot follow what it reads: {self._behind(book)}")
        except InputError as error:
            self.telemetry.loads.labels("failed").inc()
            for found in error.diagnostics:
                self.telemetry.log_diagnostic("edit-refused", found, "the old policy goes on serving: ")
            return False
        if book.followed.polled != self.book.followed.polled:
            self._usage.round(tuple(dict.fromkeys(book.followed.polled + self.book.followed.polled)))
        self.telemetry.forget_said()
        self.telemetry.log("info", "reloaded", f"{self._title(book)} was edited, and serves from now on")
        self._adopt(book, inputs)
        self.telemetry.loads.labels("loaded").inc()
        return True

    def _adopt(self, book: Rulebook, inputs: InputData) -> None:
        with self.mirror.lock:
            self._settle()
            self.book, self._inputs, self.judge.schedulers = book, inputs, book.schedulers
            if isinstance(self.judge, Extender):
                self.judge.converter = self._converter(book)
            self.mirror.rebind(inputs.bindings)
            self.mirror.reroute(book.profiles.route)
            for kind in self._feeds.keys() - set(book.followed.watched):
                self._feeds.pop(kind).stopped.set()
        # The stamps from before the load stay, so that an edit during it is noticed.
        self._stamps = stamps_of(book.files) | {name: old for name, old in self._stamps.items() if name in book.files}
        if book.followed.inputs:
            self.telemetry.data_age.labels("inputs").set_function(lambda: time.time() - self._inputs_read_at)
        for warning in (*book.warnings, *inputs.warnings):
            self.telemetry.log_diagnostic("policy-warning", warning)

    def _refresh_inputs(self) -> None:
        try:
            inputs = read_inputs(self.book.followed.inputs, self.settings.options, self.api)
        except InputError as error:
            for found in error.diagnostics:
                self.telemetry.log_diagnostic("input", found, "the inputs keep their last data: ")
            return
        self._inputs_read_at = time.time()
        if inputs.values != self._inputs.values:
            self._inputs = inputs
            with self.mirror.lock:
                self._settle()
                self.mirror.rebind(inputs.bindings)

    def _title(self, book: Rulebook) -> str:
        return quoted(policy.name for policy in book.profiles.policies)


def _version_of(api: ApiServer) -> str:
    try:
        return str(api.document("/version")["gitVersion"])
    except (ApiError, KeyError, TypeError) as error:
        advice = "check that `kubectl version` works with the same kubeconfig"
        raise fail("unreadable", f"cannot reach the cluster at {api.address}: {error}", help=advice) from None
