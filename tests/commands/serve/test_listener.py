"""The HTTP side, and the log. The bodies are spelt as in `k8s.io/kube-scheduler/extender/v1`."""

import json
import socket
from http.client import HTTPConnection, HTTPResponse
from threading import Thread

import pytest

from schedpolicy.commands.serve.listener import LARGEST_REQUEST, Listener
from schedpolicy.commands.serve.telemetry import Telemetry
from schedpolicy.core.diagnostics import Diagnostic, Source, Span
from support import serving, sketches
from support.serving import PATIENCE, filter_args

SECRET = "hunter2"
CONTAINER = {"name": "c", "image": "app", "env": [{"name": "PASSWORD", "value": SECRET}]}
POD = serving.pod("p", spec={"containers": [CONTAINER]})
POD["metadata"] |= {"namespace": "default", "uid": "1"}
GOOD = filter_args(POD, ["a"])
DEEP = b"[" * 200_000 + b"]" * 200_000


def post(body, path="/filter", head=None):
    head = f"Content-Length: {len(body)}" if head is None else head
    return f"POST {path} HTTP/1.1\r\nHost: test\r\n{head}\r\n\r\n".encode() + body


def with_pod(**parts):
    return post(filter_args(POD | parts, ["a"]))


BAD = {
    "empty": (post(b""), 400, "malformed"),
    "no JSON": (post(b"Pod=p"), 400, "malformed"),
    "half of its JSON": (post(GOOD[:-40]), 400, "malformed"),
    "fewer bytes than it says": (post(GOOD, head=f"Content-Length: {len(GOOD) + 1}"), 400, "cut short"),
    "a list": (post(b"[]"), 400, "Expected `object`"),
    "no pod": (post(b'{"NodeNames": []}'), 400, "`Pod`"),
    "a null pod": (post(b'{"Pod": null, "NodeNames": []}'), 400, "pod is malformed"),
    "no UID": (with_pod(metadata={"name": "p", "namespace": "default"}), 400, "lacks"),
    "no spec": (with_pod(spec=None), 400, "lacks"),
    "numbers for names": (post(filter_args(POD, [1])), 400, "Expected `str`"),
    "whole nodes": (post(json.dumps({"Pod": POD, "Nodes": {"items": []}}).encode()), 400, "nodeCacheCapable"),
    "whole victims": (post(b'{"Pod": {}, "NodeNameToVictims": {}}', "/preempt"), 400, "nodeCacheCapable"),
    "a victim with no UID": (
        post(b'{"Pod": {}, "NodeNameToMetaVictims": {"a": {"Pods": [{}]}}}', "/preempt"),
        400,
        "`UID`",
    ),
    "deep in the pod": (post(GOOD.replace(b'"app"', DEEP)), 400, "malformed"),
    "deep beside it": (post(GOOD.replace(b'"Nodes": null', b'"Nodes": ' + DEEP)), 400, "malformed"),
    "a name that is not UTF-8": (post(GOOD.replace(b'["a"]', b'["\xff"]')), 400, "malformed"),
    "half a character": (post(GOOD.replace(b'"p"', b'"\\ud800"')), 400, "malformed"),
    "UTF-16": (post(GOOD.decode().encode("utf-16")), 400, "malformed"),
    "a pod that is not UTF-8": (post(GOOD.replace(b'"app"', b'"\xff"')), 200, "cannot read the pod"),
    "a pod of the wrong form": (with_pod(status={"conditions": 7}), 200, "cannot read the pod"),
    "too large": (post(b"", head=f"Content-Length: {LARGEST_REQUEST + 1}"), 413, "33,554,432 bytes"),
    "no length": (post(b"", head="Accept: */*"), 411, "Content-Length"),
    "a negative length": (post(b"", head="Content-Length: -1"), 411, "Content-Length"),
    "an endless length": (post(b"", head="Content-Length: " + "9" * 5000), 411, "Content-Length"),
    "chunks": (post(b"0\r\n\r\n", head="Content-Length: 5\r\nTransfer-Encoding: chunked"), 411, "Content-Length"),
    "from a browser": (post(b"", head="Content-Length: 0\r\nOrigin: null"), 403, "browser"),
    "another verb": (post(b"", "/prioritize"), 404, "/filter or /preempt"),
    "a path that is no URL": (post(b"", "http://["), 404, "/filter or /preempt"),
    "GET of a verb": (b"GET /filter HTTP/1.1\r\n\r\n", 404, "/readyz"),
    "another method": (b"DELETE /filter HTTP/1.1\r\n\r\n", 501, "GET and POST"),
    "no HTTP": (f"{SECRET}\r\n".encode(), 400, "head is malformed"),
    "too many headers": (b"GET /livez HTTP/1.1\r\n" + b"A: b\r\n" * 101, 431, "too long"),
}


class Served:
    def __init__(self, rig):
        self.rig, self.verbs = rig, {"filter": rig.judge.filter, "preempt": rig.judge.preempt}
        self.listener = Listener(0, self.verbs, lambda: rig.trouble, rig.log)

    def connect(self):
        return socket.create_connection(self.listener.server_address, PATIENCE)

    def send(self, request, hangs_up=False):
        with self.connect() as connection:
            connection.sendall(request)
            if hangs_up:
                connection.shutdown(socket.SHUT_WR)
            (reply := HTTPResponse(connection)).begin()
            return reply.status, reply.read().decode()

    def get(self, path):
        return self.send(f"GET {path} HTTP/1.1\r\n\r\n".encode())

    def assert_serves(self):
        status, body = self.send(post(GOOD))
        assert (status, json.loads(body)) == (200, {"NodeNames": ["a"], "FailedAndUnresolvableNodes": {}, "Error": ""})


@pytest.fixture(scope="module")
def served():
    with serving.rigged(sketches.node("a"), "kube.default") as rig, (found := Served(rig)).listener:
        Thread(target=found.listener.serve_forever, args=(0.01,), daemon=True).start()
        yield found
        found.listener.shutdown()


def test_a_request_that_was_given_up_is_not_decided(served):
    with served.connect() as connection:
        with served.listener.answering:
            connection.sendall(post(GOOD))
            connection.shutdown(socket.SHUT_WR)
        (reply := HTTPResponse(connection)).begin()
        assert reply.status == 408


def test_it_listens_on_loopback_only(served):
    assert served.listener.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(("request_", "status", "words"), BAD.values(), ids=BAD)
def test_a_bad_request_gets_an_error_and_serving_goes_on(served, request_, status, words):
    found, body = served.send(request_, hangs_up=words == "cut short")
    assert found == status and words in json.loads(body)["Error"]
    served.assert_serves()
    assert SECRET not in body + json.dumps(served.rig.log.lines)


def test_a_fault_fails_one_request_and_does_not_quote_the_pod(served, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(served.verbs, "filter", lambda body: (body + b"\xff").decode())
        assert served.send(post(GOOD)) == (500, '{"Error":"schedpolicy failed: see its log"}')
    line = served.rig.log.next("fault")
    assert "UnicodeDecodeError" in line["message"] and "Traceback" in line["trace"] and SECRET not in str(line)
    served.assert_serves()


def test_a_client_that_stalls_holds_up_no_other(served):
    with served.connect() as stalled:
        stalled.sendall(post(GOOD)[:-10])
        served.assert_serves()
        stalled.sendall(GOOD[-10:])
        assert stalled.makefile("rb").readline() == b"HTTP/1.1 200 OK\r\n"


def test_a_client_may_wait_for_leave_to_send_its_body(served):
    with served.connect() as connection:
        connection.sendall(post(b"", head=f"Content-Length: {len(GOOD)}\r\nExpect: 100-continue"))
        reply = connection.makefile("rb")
        assert reply.readline() + reply.readline() == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(GOOD)
        assert reply.readline() == b"HTTP/1.1 200 OK\r\n"


def test_one_connection_serves_many_requests(served):
    connection, sockets = HTTPConnection(*served.listener.server_address, timeout=PATIENCE), set()
    for _ in range(3):
        connection.request("POST", "/filter", GOOD)
        assert json.load(connection.getresponse())["NodeNames"] == ["a"]
        sockets.add(connection.sock)
    connection.close()
    assert len(sockets) == 1 and None not in sockets


def test_while_it_is_not_ready_it_lives_and_gives_errors(served, monkeypatch):
    assert served.get("/readyz?verbose") == (200, "ok\n")
    monkeypatch.setattr(served.rig, "trouble", "pods: it is being listed")
    assert (served.get("/readyz"), served.get("/livez")) == ((503, "pods: it is being listed\n"), (200, "ok\n"))
    status, body = served.send(post(GOOD))
    assert (status, json.loads(body)["NodeNames"]) == (200, []) and "not in step" in json.loads(body)["Error"]
    # The answer to `/preempt` has no place for an error, so only its status can tell of one.
    assert served.send(post(json.dumps({"Pod": POD, "NodeNameToMetaVictims": {}}).encode(), "/preempt"))[0] == 503


def test_the_metrics_count_answers_and_time_them(served):
    before = serving.samples(served.get("/metrics")[1])
    served.assert_serves()
    served.send(post(b""))
    after = serving.samples(served.get("/metrics")[1])
    names = ("answers_total{result=placed,verb=filter}", "answers_total{result=bad_request,verb=any}")
    assert [after[name] - before.get(name, 0) for name in (*names, "answer_seconds_count{verb=filter}")] == [1, 1, 1]
    assert after["assumed_pods"] == 1


ODD = '[bold]"a"\n\x1b[2J\u202e\udcff é'


def test_a_line_of_json_holds_a_users_text_whole(capsys):
    Telemetry(as_json=True).log("info", "refused", ODD, reasons={ODD: 1})
    [line] = capsys.readouterr().out.splitlines()
    assert line.isascii()
    assert json.loads(line) | {"time": ""} == {
        "time": "",
        "level": "info",
        "event": "refused",
        "message": ODD,
        "reasons": {ODD: 1},
    }


def test_a_line_of_text_cannot_steer_the_terminal(capsys):
    Telemetry(as_json=False).log("info", "refused", ODD)
    assert capsys.readouterr().out.partition("Z ")[2] == 'info    [bold]"a"\\n\\x1b[2J\\u202e\\udcff é\n'


def test_a_diagnostic_has_its_place_and_is_said_once(capsys):
    log, found = Telemetry(), Diagnostic("syntax", "it ends", Span(Source("a.policy", "a\nb"), 2, 3), "go on")
    for _ in range(2):
        log.log_diagnostic("edit-refused", found, "no: ")
    line = json.loads(capsys.readouterr().out)
    assert (line["level"], line["rule"], line["file"], line["line"]) == ("error", "syntax", "a.policy", 2)
    assert line["message"] == "no: a.policy:2: it ends (go on)"
