"""Plays the stories of the YAML files here. The first key of a step names a method of `Story`."""

import json
import re
from contextlib import contextmanager
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path

import msgspec
import pytest
import yaml

from schedpolicy.commands.serve.extender import Unanswerable
from schedpolicy.commands.serve.shadow import HOLD_SECONDS, Shadow
from support import serving, sketches
from support.object_store import PODS


def stories(*names):
    files = {name: yaml.safe_load(Path(__file__).with_name(f"{name}.yaml").read_text()) for name in names}
    return [
        pytest.param(file["all"] | story, id=f"{name}: {title}")
        for name, file in files.items()
        for title, story in file["stories"].items()
    ]


class Story:
    def __init__(self, rig):
        self.rig, self.store, self._remembered, self._logged = rig, rig.store, {}, 0

    def play(self, step):
        (verb, subject), *more = ({step: None} if isinstance(step, str) else step).items()
        getattr(self, verb)(*[subject] * (subject is not None), **dict(more))

    # What happens in the cluster.

    def create(self, name, **sketch):
        self.store.put(serving.pod(name, **sketch))

    def node(self, name, **sketch):
        for each in sketches.node(name, **sketch):
            self.store.put(each)

    def put(self, whole):
        self.store.put(whole)

    def change(self, name, **patch):
        self.store.patch(name, patch)

    def bind(self, name, to):
        self.store.bind(name, to)

    def fail(self, name, message):
        condition = {"type": "PodScheduled", "status": "False", "reason": "SchedulerError", "message": message}
        self.change(name, status={"conditions": [condition]})

    def delete(self, name):
        self.store.delete(self.store.pod(name))

    def remove(self, node):
        self.store.delete(next(sketches.node(node)))

    def refuse(self, verb, path=PODS, status=403):
        self.rig.stand_in.refusals[verb, path] = status

    def allow(self):
        self.rig.stand_in.refusals.clear()

    # What the server's threads would do.

    def watch(self, count=None):
        self.rig.watch(count)

    def relist(self, skipped=0):
        """A list shows only how things stand, so the first events are never seen."""
        self.rig.watched += skipped
        self.rig.watch(is_listed=True)

    def trouble(self, why=None):
        self.rig.trouble = why

    def wait(self, seconds):
        self.rig.now += seconds
        judge = self.rig.judge
        judge.judge(HOLD_SECONDS) if isinstance(judge, Shadow) else judge.ledger.expire()

    def measure(self):
        self.rig.measure()

    def wakes(self, names):
        self.measure()
        before = len(self.rig.log.lines)
        self.rig.judge.waker.wake()
        woken = [line["pod"] for line in self.rig.log.lines[before:] if line["event"] == "woken"]
        assert woken == [f"default/{name}" for name in names]

    # What the scheduler does.

    def remember(self, name):
        """Its next request has the pod as it is now."""
        self._remembered[name] = self.store.pod(name)

    def ask(self, name, among=None, gets=None, reasons=None, error=None):
        answer = self.rig.filter(self._remembered.pop(name, None) or self.store.pod(name), among)
        answer = json.loads(re.sub(r"/\S*/(?=test.policy)", "", json.dumps(answer)))
        if gets or reasons is not None or error:
            names = [gets] if isinstance(gets, str) else gets or []
            error = f"schedpolicy has no answer: {error}" if error else ""
            assert answer == {"NodeNames": names, "FailedAndUnresolvableNodes": reasons or {}, "Error": error}

    def preempt(self, name, victims, keeps=(), error=None):
        offered = {
            node: {"Pods": [{"UID": self.store.pod(each)["metadata"]["uid"]} for each in own], "NumPDBViolations": at}
            for at, (node, own) in enumerate(victims.items())
        }
        body = json.dumps({"Pod": self.store.pod(name), "NodeNameToVictims": None, "NodeNameToMetaVictims": offered})
        if error:
            with pytest.raises(Unanswerable, match=error):
                self.rig.judge.preempt(body.encode())
        else:
            answer = msgspec.to_builtins(self.rig.judge.preempt(body.encode()))
            assert answer == {"NodeNameToMetaVictims": {node: offered[node] for node in keeps}}

    # What is expected.

    def counts(self, by_node):
        assert self.rig.counted() == by_node

    def shows(self, wanted):
        found = self.rig.log.samples()
        assert {name: found.get(name, 0) for name in wanted} == wanted

    def has(self, name, annotations=None, conditions=()):
        stored = self.store.pod(name)
        assert bool(stored["metadata"]["annotations"].pop("schedpolicy/woken-at", None)) == bool(conditions)
        assert stored["metadata"]["annotations"] == (annotations or {})
        assert [each["type"] for each in stored["status"].get("conditions", ())] == list(conditions)

    def logs(self, wanted):
        """Every line since the last such step, with some of its keys."""
        lines, self._logged = self.rig.log.lines[self._logged :], len(self.rig.log.lines)
        assert len(lines) == len(wanted), lines
        assert [{key: line.get(key) for key in each} for line, each in zip(lines, wanted, strict=True)] == wanted


@pytest.fixture(scope="module")
def begin(tmp_path_factory):
    @cache
    def file_of(text):
        (path := tmp_path_factory.mktemp("story") / "test.policy").write_text(f"policy test\n{text}")
        return path

    @contextmanager
    def begun(given):
        nodes = given["nodes"] if isinstance(given["nodes"], dict) else {f"n{n:03}": {} for n in range(given["nodes"])}
        objects = [each for name, sketch in nodes.items() for each in sketches.node(name, **sketch)]
        objects += [serving.pod(name, **sketch) for name, sketch in given.get("pods", {}).items()]
        objects += given.get("objects", [])
        is_shadow, config = given.get("shadow", False), given.get("scheduler") and file_of(given["scheduler"])
        with serving.rigged(objects, file_of(given["policy"]), is_shadow=is_shadow, config=config) as rig:
            yield Story(rig)

    return begun


@pytest.mark.parametrize("given", stories("answers", "ledger", "waking", "shadow"))
def test_story(given, begin):
    with begin(given) as story:
        for number, step in enumerate(given["steps"], 1):
            print(f"step {number}: {step}")
            story.play(step)


@pytest.mark.parametrize("given", stories("orders"))
def test_a_story_ends_alike_wherever_the_watch_stands_at_each_request(given, begin):
    is_request = ["ask" in step for step in given["steps"]]
    is_event = [not {"ask", "remember"} & step.keys() for step in given["steps"]]
    furthest = [sum(is_event[:at]) for at, asks in enumerate(is_request) if asks]
    for order in combinations_with_replacement(range(furthest[-1] + 1), len(furthest)):
        if all(at <= most for at, most in zip(order, furthest, strict=True)):
            print(f"events seen before each request: {order}")
            with begin(given) as story:
                _play_in_order(story, given, iter(order))


def _play_in_order(story, given, order):
    rig, start = story.rig, story.rig.watched
    for step in given["steps"]:
        if "ask" in step:
            rig.watch(start + next(order) - rig.watched)
        story.play(step)
    while rig.watched < story.store.version:
        assert rig.counted() == given["ends"] or not given.get("is_steady")
        rig.watch(1)
    assert (rig.counted(), len(rig.judge.ledger)) == (given["ends"], given.get("assumed", 0))
    stored = [each["metadata"] for each in story.store.every() if each["kind"] == "Pod"]
    assert [(pod.uid, pod.labels) for pod in rig.mirror.pods.values()] == [
        (each["uid"], each["labels"] or {}) for each in stored if not given.get("has_finished")
    ]
