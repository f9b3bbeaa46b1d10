"""A whole server, with its threads. Each test waits for what it expects, and never for a time."""

import json
from contextlib import ExitStack
from contextvars import copy_context
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread

import pytest

from schedpolicy.commands.serve import server as serving_module
from schedpolicy.commands.serve.rulebook import Settings
from schedpolicy.commands.serve.server import Server
from schedpolicy.core.boundary import bounded
from schedpolicy.inputs.request import Options
from support import serving, sketches
from support.api_server import standing_in
from support.object_store import ObjectStore

CLAIMS = "/api/v1/persistentvolumeclaims"


def only(condition, more=""):
    return f'policy test\n{more}\nfilter Only {{\n  require: {condition}\n  if_missing: "fail"\n  reason: "no"\n}}\n'


ON_A, ON_B, BROKEN = only('node.name == "a"'), only('node.name == "b"'), only("node.nmae")
BY_CLAIM = only('any(c.size > 1Gi for c in pod.claims) and node.name == "b"')


def save(path, text):
    """All at once, since half a file may well be read on a busy machine."""
    Path(f"{path}.new").write_text(text)
    Path(f"{path}.new").replace(path)


class Live:
    def __init__(self, stack):
        nodes = [each for name in "ab" for each in sketches.node(name, spec={"providerID": f"id-{name}"})]
        claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}}
        claim["spec"] = {"resources": {"requests": {"storage": "2Gi"}}}
        pod = serving.pod("p", spec={"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}]})
        self.store, self.log, self._stack = ObjectStore([*nodes, claim, pod]), serving.Recorded(), stack
        self.stand_in = stack.enter_context(standing_in(self.store))
        self.stand_in.largest_page, self.pod = 1, "p"

    def start(self, policy="test.policy", inputs=()):
        self._stack.enter_context(bounded([policy]))
        settings = Settings(Options(policy=policy, inputs=inputs), [serving.SCHEDULER], interval=0.1)
        self.server = Server(settings, serving.client_of(self.stand_in), self.log)
        (thread := Thread(target=copy_context().run, args=(self.server.run,))).start()
        self._stack.callback(thread.join)
        self._stack.callback(self.server.stopping.set)
        self.log.next("ready")

    def ask(self):
        connection = HTTPConnection(*self.server.listener.server_address, timeout=serving.PATIENCE)
        connection.request("POST", "/filter", serving.filter_args(self.store.pod(self.pod), ["a", "b"]))
        answer = json.load(connection.getresponse())
        connection.close()
        return answer["Error"] or "".join(answer["NodeNames"])

    def comes_to(self, node):
        serving.wait_until(lambda: self.ask() == node)


@pytest.fixture
def live(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("TICK_SECONDS", "EDIT_SECONDS"):
        monkeypatch.setattr(serving_module, name, 0.02)
    with ExitStack() as stack:
        yield (found := Live(stack))
    assert not found.server.has_failed, found.log.lines


def test_a_broken_edit_and_a_missing_file_leave_the_old_policy_serving(live):
    save("test.policy", ON_A)
    live.start()
    save("test.policy", BROKEN)
    line = live.log.next("edit-refused")
    assert (line["file"], line["line"], line["rule"], live.ask()) == ("test.policy", 4, "unknown-name", "a")
    Path("test.policy").unlink()
    assert "test.policy" in live.log.next("edit-refused")["message"] and live.ask() == "a"
    save("test.policy", ON_B)
    live.comes_to("b")
    assert live.log.next("reloaded") and live.log.samples()["policy_loads_total{result=failed}"] >= 2


def test_an_edit_keeps_what_is_assumed(live):
    save("test.policy", ON_A)
    live.start()
    assert live.ask() == "a"
    live.store.put(serving.pod("q"))
    live.pod = "q"
    save("test.policy", only("node.pod_count == 0"))
    live.comes_to("b")


def test_an_extended_file_is_followed_from_when_it_is_extended(live):
    save("test.policy", ON_A)
    live.start()
    save("test.policy", 'policy top\nextends "base.policy"')
    assert "base.policy" in live.log.next("edit-refused")["message"]
    save("base.policy", ON_B)
    live.comes_to("b")
    save("base.policy", ON_A)
    live.comes_to("a")


def test_a_mounted_config_map_is_followed_and_its_mistakes_are_shown(live, tmp_path_factory):
    mount = tmp_path_factory.mktemp("mount")

    def publish(version, base):
        """As the kubelet does."""
        (folder := mount / f"..{version}").mkdir()
        (folder / "top.policy").write_text('policy top\nextends "base.policy"')
        (folder / "base.policy").write_text(base)
        (mount / "..data_tmp").symlink_to(folder.name)
        (mount / "..data_tmp").replace(mount / "..data")

    publish(1, ON_A)
    for name in ("top.policy", "base.policy"):
        (mount / name).symlink_to(f"..data/{name}")
    live.start(str(mount / "top.policy"))
    publish(2, BROKEN)
    assert "nmae" in live.log.next("edit-refused")["message"]
    publish(3, ON_B)
    live.comes_to("b")


def test_an_edit_may_need_another_kind_or_field(live):
    save("test.policy", ON_A)
    live.start()
    assert ("list", CLAIMS) not in live.stand_in.calls
    save("test.policy", BY_CLAIM)
    live.comes_to("b")
    by_field = (
        '(field(node, "spec.providerID") as text) == "id-a" and (field(pod, "spec.volumes[0].name") as text) == "v"'
    )
    save("test.policy", only(by_field))
    live.comes_to("a")


def test_an_edit_that_lacks_rights_is_taken_up_once_they_are_given(live):
    save("test.policy", ON_A)
    live.start()
    live.stand_in.refusals["list", CLAIMS] = 403
    save("test.policy", BY_CLAIM)
    line = live.log.next("edit-refused")
    assert "cannot list persistentvolumeclaims" in line["message"] and "--to extender" in line["help"]
    assert live.ask() == "a"
    live.stand_in.refusals.clear()
    live.comes_to("b")


def test_inputs_are_read_again_and_a_broken_one_keeps_its_data(live):
    save("test.policy", only("node.name in open", "input open: list[text]"))
    save("open.json", "[]")
    live.start(inputs=["open=open.json"])
    assert live.ask() == ""
    save("open.json", '["b"]')
    assert (live.log.next("woken")["pod"], live.ask()) == ("default/p", "b")
    save("open.json", '{"a": 1}')
    assert "keep their last data" in live.log.next("input")["message"] and live.ask() == "b"


def test_after_a_watch_expires_the_mirror_is_listed_anew(live):
    save("test.policy", only("true"))
    live.start()
    with live.store.changed:
        live.store.delete(next(sketches.node("a")))
        live.store.compact()
    live.comes_to("b")
    assert live.log.samples()["api_errors_total{kind=Node}"] >= 1
