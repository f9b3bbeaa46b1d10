"""The HTTP side. It has no authentication, so it listens on loopback only."""

import sys
import time
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from select import select
from socket import MSG_PEEK
from socketserver import ThreadingTCPServer
from threading import Lock
from typing import Any

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ...core.diagnostics import fail
from ...core.memory import in_one_stack_block
from .extender import Unanswerable
from .protocol import BadRequest
from .telemetry import Telemetry

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = 32 * 2**20  # bytes; a pod has at most 1.5 MB, and every pod of 5,000 nodes as a victim 8 MB
IDLE_SECONDS = 120  # longer than Go's client keeps a connection, so that we never close one that it is about to use

Verb = Callable[[bytes], msgspec.Struct]


class Listener(ThreadingTCPServer):
    """The library's own HTTP server would first look up this host's name, which can take long."""

    allow_reuse_address = daemon_threads = True

    def __init__(
        self, port: int, verbs: Mapping[str, Verb], trouble: Callable[[], str | None], telemetry: Telemetry
    ) -> None:
        self.verbs, self.trouble, self.telemetry = verbs, trouble, telemetry
        self.answering = Lock()  # one at a time, as the scheduler asks
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            message = f"cannot listen on {LOOPBACK}:{port}: {(error.strerror or str(error)).lower()}"
            raise fail("usage", message, help="choose another with `--port`") from None
        self.server_port = self.server_address[1]

    def serve_forever(self, poll_interval: float = 0.1) -> None:
        """A stop waits for so long."""
        super().serve_forever(poll_interval)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # the client has gone, as the scheduler does after its timeout
            self.telemetry.log_fault("a request failed")


class _Handler(BaseHTTPRequestHandler):
    server: Listener
    protocol_version, disable_nagle_algorithm, timeout = "HTTP/1.1", True, IDLE_SECONDS
    wbufsize = -1

    def handle(self) -> None:
        in_one_stack_block(super().handle)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def handle_expect_100(self) -> bool:
        super().handle_expect_100()
        self.wfile.flush()
        return True

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """For what the library refuses. Its own message would quote the request."""
        self.request_version = self.protocol_version  # or a request that names none gets no status
        if code == HTTPStatus.NOT_IMPLEMENTED:
            self._refuse(HTTPStatus.NOT_IMPLEMENTED, "only GET and POST are answered")
        else:
            self._refuse(HTTPStatus(code), "the request's head is malformed or too long")

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if path == "/metrics":
            self._send(HTTPStatus.OK, generate_latest(self.server.telemetry.registry), CONTENT_TYPE_LATEST)
        elif path in ("/readyz", "/livez"):
            trouble = path == "/readyz" and self.server.trouble()
            status = HTTPStatus.SERVICE_UNAVAILABLE if trouble else HTTPStatus.OK
            self._send(status, f"{trouble or 'ok'}\n".encode(), "text/plain; charset=utf-8")
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "GET takes /readyz, /livez or /metrics")

    def do_POST(self) -> None:
        name, length = self.path.partition("?")[0].strip("/"), self.headers.get("Content-Length", "")
        if name not in self.server.verbs:
            advice = "POST takes /filter or /preempt" if self.server.verbs else "a shadow is no extender"
            self._refuse(HTTPStatus.NOT_FOUND, advice)
        elif "Origin" in self.headers:  # a web page can reach loopback too
            self._refuse(HTTPStatus.FORBIDDEN, "a browser may not ask")
        elif "Transfer-Encoding" in self.headers or not (length.isascii() and length.isdecimal() and len(length) < 20):
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "the request needs a Content-Length")
        elif int(length) > LARGEST_REQUEST:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the request has over {LARGEST_REQUEST:,} bytes")
        elif len(body := self.rfile.read(int(length))) < int(length):
            self._refuse(HTTPStatus.BAD_REQUEST, "the request is cut short")
        else:
            with self.server.answering:
                if self._is_abandoned():
                    self._refuse(HTTPStatus.REQUEST_TIMEOUT, "the client hung up before its turn")
                else:
                    self._answer(name, body)

    def _is_abandoned(self) -> bool:
        """After a stall, a request that the scheduler gave up on must not undo the answer to its retry."""
        return bool(select([self.connection], [], [], 0)[0]) and not self.connection.recv(1, MSG_PEEK)

    def _answer(self, name: str, body: bytes) -> None:
        started = time.perf_counter()
        try:
            result = msgspec.json.encode(self.server.verbs[name](body))
        except BadRequest as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except Unanswerable as error:
            self._send(HTTPStatus.SERVICE_UNAVAILABLE, msgspec.json.encode({"Error": str(error)}))
        except Exception:  # one pod must not stop the answers for all others
            self.server.telemetry.answers.labels(name, "error").inc()
            self.server.telemetry.log_fault(f"/{name} failed")
            self._send(HTTPStatus.INTERNAL_SERVER_ERROR, b'{"Error":"schedpolicy failed: see its log"}')
        else:
            self.server.telemetry.seconds.labels(name).observe(time.perf_counter() - started)
            self._send(HTTPStatus.OK, result)

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        """The rest of the request may be unread, so the connection ends."""
        self.close_connection = True
        self.server.telemetry.answers.labels("any", "bad_request").inc()
        self.server.telemetry.log_once("warning", "bad-request", why, status=status.value)
        self._send(status, msgspec.json.encode({"Error": why}))

    def _send(self, status: HTTPStatus, body: bytes, media: str = "application/json") -> None:
        self.send_response(status)
        self.send_header("Content-Type", media)
        self.send_header("Content-Length", str(len(body)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)
        self.wfile.flush()
