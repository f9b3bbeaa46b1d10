"""Lists and watches one kind of object into the mirror, and knows whether it is in step."""

import time
from threading import Event
from typing import Any

import msgspec

from ...cluster.kinds.kind import Kind
from .api_server import GONE, GRACE_SECONDS, ApiError, ApiServer, NotFound
from .changes import Change, Converter, head_of
from .mirror import Mirror
from .telemetry import Telemetry

WATCH_SECONDS = 10  # a watch is renewed so often, since nothing else tells a quiet connection from a dead one
CATCH_UP_SECONDS = 1
BACKLOG = 1000  # events; a short watch that gives as many may have ended before the last
INSTALL_SECONDS = 15  # between looks for a kind that the cluster lacks
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 4.0


class Feed:
    def __init__(
        self, kind: Kind[Any, Any], api: ApiServer, mirror: Mirror, converter: Converter, telemetry: Telemetry
    ) -> None:
        self.kind, self.converter, self.stopped = kind, converter, Event()
        self._api, self._mirror, self._telemetry = api, mirror, telemetry
        self._trouble: str | None = "it is being listed"
        self._complete_at = time.monotonic()  # the mirror has all that happened before then
        self._path: str | None = None
        self._version = ""  # from which to watch; empty if a list is needed

    def trouble(self) -> str | None:
        """Why the mirror may be behind."""
        is_late = self._path and self._lag() > WATCH_SECONDS + GRACE_SECONDS
        trouble = self._trouble or ("its watch is silent, or far behind" if is_late else None)
        return trouble and f"{self.kind.resource}: {trouble}"

    def run(self) -> None:
        pause = FIRST_PAUSE
        while not self.stopped.is_set():
            try:
                self._watch() if self._version else self._list()
                pause = FIRST_PAUSE
            except ApiError as error:
                self._telemetry.api_errors.labels(self.kind.name).inc()
                # A server that was restored from a backup calls the version too large, with a timeout's code.
                if error.status == GONE or isinstance(error, NotFound) or "Too large resource version" in str(error):
                    self._version = ""
                elif not self.stopped.is_set():
                    message = f"cannot follow {self.kind.resource}: {error}"
                    self._telemetry.log_once("error", "watch-failed", message, kind=self.kind.name)
                self._trouble = str(error)
                self.stopped.wait(pause)
                pause = min(2 * pause, LONGEST_PAUSE)

    def _lag(self) -> float:
        return time.monotonic() - self._complete_at

    def _list(self) -> None:
        started = time.monotonic()
        path, version = self._api.path_of(self.kind), ""
        if path:
            self._trouble = "it is being listed"
        with self._mirror.lock:
            absent = self._mirror.keys(self.kind.name)
        for page in self._api.pages(path) if path else ():
            version = page.metadata.version
            changes = [self._change(item, is_listed=True) for item in page.items or ()]
            absent.difference_update(change.key for change in changes)
            self._take(changes)
        self._take([Change(self.kind, key, is_listed=True) for key in absent])
        self._complete_at, self._path, self._version = started, path, version
        self._trouble = "it is catching up" if path and self._lag() > GRACE_SECONDS else None
        if not path:
            self._telemetry.log_once("info", "not-installed", f"the cluster has no {self.kind.resource}")
            self.stopped.wait(INSTALL_SECONDS)

    def _watch(self) -> None:
        """An event may be old, so only a watch's end shows that all has arrived. After a break it is short."""
        assert self._path
        is_behind = self._trouble or self._lag() > CATCH_UP_SECONDS
        started, seconds, count = time.monotonic(), CATCH_UP_SECONDS if is_behind else WATCH_SECONDS, 0
        for notices in self._api.watch(self._path, self._version, seconds):
            count += len(notices)
            self._take([self._change(e.object, e.type == "DELETED") for e in notices if e.type != "BOOKMARK"])
            if self.stopped.is_set():
                return
            if notices:
                self._version = head_of(notices[-1].object).metadata.resource_version
        if time.monotonic() - started < 0.9 * seconds:  # the server is stopping, or has given up on a slow reader
            self.stopped.wait(FIRST_PAUSE)
        elif not (is_behind and count >= BACKLOG):
            self._complete_at, self._trouble = started + seconds, None

    def _change(self, json: msgspec.Raw, is_deleted: bool = False, is_listed: bool = False) -> Change:
        change = self.converter.change(self.kind, bytes(json), head_of(json), is_deleted)
        change.is_listed = is_listed
        if change.problem:
            self._telemetry.bad_objects.labels(self.kind.name).inc()
            message = f"cannot read {self.kind.name} `{change.name}`: {change.problem}"
            self._telemetry.log_once("warning", "bad-object", message, kind=self.kind.name, name=change.name)
        return change

    def _take(self, changes: list[Change]) -> None:
        if changes:
            with self._mirror.lock:
                for change in () if self.stopped.is_set() else changes:
                    self._mirror.take(change)
