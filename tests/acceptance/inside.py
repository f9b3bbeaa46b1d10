"""`Server` in the test's own process, so that its mirror can be read and its watches hindered."""

import os
from contextlib import contextmanager
from threading import Event, Thread
from unittest.mock import patch

from acceptance.serving import Port
from oracle.common import wait_for

from schedpolicy.commands.serve.api_server import ApiError, ApiServer
from schedpolicy.commands.serve.login import connect
from schedpolicy.commands.serve.rulebook import Settings
from schedpolicy.commands.serve.server import Server
from schedpolicy.commands.serve.telemetry import Telemetry
from schedpolicy.inputs.request import Options


class Hindered(ApiServer):
    """Every answer is the real API server's."""

    def __init__(self, client):
        super().__init__(client)
        client.event_hooks = {"request": [self._expire], "response": [self._note]}
        self.expired = set()  # the paths whose watches get the status 410, until they are listed again
        self.statuses, self.watch_errors = [], []
        self._held, self._waiting, self._released = (), set(), Event()

    @contextmanager
    def holding(self, *paths):
        """The watches of these paths end, and the next ones wait."""
        self._held, self._released = paths, Event()
        try:
            wait_for("the watches to end", lambda: self._waiting >= set(paths), step=0.1)
            yield
        finally:
            self._released.set()

    def watch(self, path, *rest):
        if path in self._held:
            self._waiting.add(path)
            self._released.wait()
        try:
            yield from super().watch(path, *rest)
        except ApiError as error:
            self.watch_errors.append((path, error.status))
            raise

    def _expire(self, request):
        """This server tells a watch so only in its stream, but tells a list of a compacted version by its status."""
        if "watch" not in request.url.params:
            self.expired.discard(request.url.path)
        elif request.url.path in self.expired:
            request.url = request.url.copy_with(query=b"resourceVersion=1&resourceVersionMatch=Exact")

    def _note(self, reply):
        self.statuses.append(reply.status_code)


@contextmanager
def inside(stage, policy, interval=1, **user):
    stage.policy.write_text(policy)
    with patch.dict(os.environ, no_proxy="*"):
        api = Hindered(connect(str(stage.kubeconfig(**user)), None))
    server = Server(Settings(Options(policy=str(stage.policy)), port=stage.port, interval=interval), api, Telemetry())
    thread, port = Thread(target=server.run), Port(stage.port)
    thread.start()
    try:
        wait_for("the server to be ready", port.is_ready, step=0.1)
        yield server, api, port
    finally:
        server.stopping.set()
        thread.join()
    assert not server.has_failed
