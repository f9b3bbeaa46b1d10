"""The command as a user meets it. No test can reach a cluster other than the stand-in."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from schedpolicy.commands.serve.server import Server
from support import serving, sketches
from support.api_server import TOKEN, standing_in
from support.command import run, validator
from support.object_store import PODS, ObjectStore
from support.serving import PATIENCE

CASES = yaml.safe_load(Path(__file__).with_name("starts.yaml").read_text())
PLUGIN = """#!/bin/sh
printf '{"kind": "ExecCredential", "apiVersion": "client.authentication.k8s.io/%s", "status": {"token": "%s"}}' "$@"
"""


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("KUBERNETES_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "config"))
    with standing_in(ObjectStore(sketches.node("a"))) as found:
        Path("config").write_text(json.dumps(found.kubeconfig()))
        Path("test.policy").write_text("policy test")
        yield found


@pytest.fixture
def stops_at_once(monkeypatch):
    """By then it has logged in, and has tried its rights."""
    serve = Server.run
    monkeypatch.setattr(Server, "run", lambda server: (server.stopping.set(), serve(server)))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_start(case, stand_in, stops_at_once, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        words = {"URL": stand_in.url, "PORT": stand_in.server_port, "TOKEN": TOKEN, "HERE": Path.cwd()}
        words["UNHEARD"] = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        text = json.dumps(case)
        for word, value in words.items():
            text = text.replace(f"${word}", str(value))
        case = json.loads(text)
        files = {"plugin": PLUGIN} | ({"config": stand_in.kubeconfig(case["user"])} if "user" in case else {})
        for name, content in (files | case.get("files", {})).items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
        Path("plugin").chmod(0o700)
        monkeypatch.setenv("KUBECONFIG", case.get("KUBECONFIG", "config"))
        stand_in.refusals = {("list", path): 403 for path in case.get("forbidden", ())}
        result = run("serve", "--port", 0, *case.get("run", "-p test.policy").split(" "))
    assert TOKEN not in result.out + result.err
    if "fails" in case:
        assert (result.status, result.out) == (2, "") and case["fails"] in " ".join(result.err.split()), result.err
    else:
        assert (result.status, result.err) == (0, "")
        lines = [json.loads(line) for line in result.out.splitlines()]
        assert all(map(validator("serve").is_valid, lines))
        assert "warns" not in case or [line["rule"] for line in lines if "rule" in line] == case["warns"]
        assert case.get("says", "") in next(line["message"] for line in lines if line["event"] == "started")


def test_without_the_extra_it_says_what_to_install(stand_in, monkeypatch):
    monkeypatch.setitem(sys.modules, "lightkube", None)
    result = run("serve", "-p", "test.policy")
    assert result.status == 2 and "its `serve` extra" in result.err


def test_it_leaves_the_handlers_of_signals_as_they_were(stand_in, stops_at_once):
    before = list(map(signal.getsignal, (signal.SIGINT, signal.SIGTERM)))
    assert "Z info    stopped\n" in run("serve", "-p", "test.policy", "--port", 0, "-o", "text").out
    assert list(map(signal.getsignal, (signal.SIGINT, signal.SIGTERM))) == before


def test_with_no_standard_output_it_does_not_start(stand_in):
    with started("serve", first="sys.stdout = None") as process:
        assert process.wait(PATIENCE) == 2 and "standard output is closed" in process.stderr.read()


@contextmanager
def started(*arguments, name="schedpolicy", first="pass"):
    """A shell's background job would inherit an ignored SIGINT."""
    code = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
    code += f"sys.argv[0] = {name!r}; {first}; from schedpolicy.cli import main; main()"
    command = [sys.executable, "-c", code, *arguments, "-p", "test.policy", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(process, event):
    return next(line for line in map(json.loads, process.stdout) if line["event"] == event)


def test_as_a_kubectl_plugin_it_shadows_writes_nothing_and_sums_up_on_sigterm(stand_in):
    stand_in.store.put(serving.pod("p", "default-scheduler"))
    with started("--context", "test", "serve", "--shadow", name="kubectl-schedpolicy") as process:
        read_until(process, "ready")
        stand_in.store.bind("p", "gone")
        assert read_until(process, "binding")["verdict"] == "not_judged"
        process.terminate()
        assert read_until(process, "stopped")["not_judged"] == 1
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")
    assert {verb for verb, _ in stand_in.calls} == {"get", "list", "watch"}


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 0)])
def test_a_signal_ends_a_start_that_hangs(stand_in, number, status):
    with stand_in.store.changed, started("serve") as process:  # no list is answered while the store is locked
        serving.wait_until(lambda: any(verb == "list" for verb, _ in stand_in.calls))
        process.send_signal(number)
        assert (process.wait(PATIENCE), process.stderr.read().strip()) == (status, "")


def test_it_stops_quietly_when_nobody_reads_its_log(stand_in):
    with started("serve") as process:
        read_until(process, "ready")
        process.stdout.close()
        stand_in.store.put(serving.pod("odd", spec={"containers": 7}))
        assert (process.wait(PATIENCE), process.stderr.read()) == (141, "")
    assert ("watch", PODS) in stand_in.calls
