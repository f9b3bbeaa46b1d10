"""The parts of `serve` over a stand-in API server. Nothing happens by itself: a test moves the watch and the clock."""

import json
import time
from contextlib import contextmanager
from functools import cache
from threading import Condition

import httpx2
import msgspec
from prometheus_client import generate_latest

from schedpolicy.cluster.coverage import Coverage
from schedpolicy.cluster.kinds.registry import LISTED
from schedpolicy.cluster.model import Snapshot
from schedpolicy.commands.serve.api_server import ApiServer
from schedpolicy.commands.serve.changes import Converter, head_of
from schedpolicy.commands.serve.extender import Extender
from schedpolicy.commands.serve.live_inputs import read_inputs
from schedpolicy.commands.serve.mirror import Mirror
from schedpolicy.commands.serve.rulebook import Settings, load_rulebook
from schedpolicy.commands.serve.shadow import Shadow
from schedpolicy.commands.serve.telemetry import Telemetry
from schedpolicy.commands.serve.usage import Usage
from schedpolicy.core.times import parse_time
from schedpolicy.inputs.request import Options
from support import sketches
from support.api_server import TOKEN, standing_in
from support.command import validator
from support.object_store import NODES, ObjectStore, path_of

SCHEDULER = "schedpolicy"
PATIENCE = 120  # seconds; only a test that fails waits so long
BASE = Snapshot(coverage=Coverage(set(LISTED), server_version="v1.34.3"))


def pod(name, scheduler=SCHEDULER, spec=None, **sketch):
    [made] = sketches.pod(name, spec={"schedulerName": scheduler} | (spec or {}), **sketch)
    return made


def filter_args(stored, names):
    return json.dumps({"Pod": stored, "Nodes": None, "NodeNames": names}).encode()


def client_of(stand_in):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    return ApiServer(httpx2.Client(base_url=stand_in.url, headers=headers, verify=False, trust_env=False))


def samples(text):
    """Of Prometheus' format, without our prefix and the quotes."""
    lines = (line.removeprefix("schedpolicy_").replace('"', "") for line in text.splitlines() if line[0] != "#")
    return {name: float(value) for name, _, value in (line.rpartition(" ") for line in lines)}


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Recorded(Telemetry):
    def __init__(self):
        super().__init__()
        self.lines, self._changed, self._read = [], Condition(), 0

    def log(self, level, event, message, **more):
        line = json.loads(json.dumps({"time": "", "level": level, "event": event, "message": message, **more}))
        validator("serve").validate(line)
        with self._changed:
            self.lines.append(line)
            self._changed.notify_all()

    def next(self, event):
        """Waits for such a line, after the one that was last waited for."""

        def found():
            return [at for at in range(self._read, len(self.lines)) if self.lines[at]["event"] == event]

        with self._changed:
            assert self._changed.wait_for(found, PATIENCE), self.lines
            self._read = found()[0] + 1
            return self.lines[self._read - 1]

    def samples(self):
        return samples(generate_latest(self.registry).decode())


@cache
def _rulebook(policy, inputs, config):
    return load_rulebook(Settings(Options(policy=policy, inputs=inputs), [SCHEDULER], config), BASE.version)


class Rig:
    def __init__(self, stand_in, policy, inputs, is_shadow, config):
        self.stand_in, self.store, self.log = stand_in, stand_in.store, Recorded()
        self.now, self.trouble, self.watched = parse_time(sketches.NOW), None, 0
        api, book = client_of(stand_in), _rulebook(str(policy), tuple(inputs), config and str(config))
        self.followed, self.converter = book.followed, Converter(BASE, book.followed.fields)
        self.mirror = Mirror(BASE, book.profiles.route, clock=lambda: self.now)
        self.mirror.rebind(read_inputs(book.followed.inputs, Options(inputs=inputs), api).bindings)
        if is_shadow:
            self.judge = Shadow(self.mirror, book.schedulers, lambda: self.trouble, self.log)
        else:
            self.judge = Extender(self.mirror, self.converter, [SCHEDULER], lambda: self.trouble, api.patch, self.log)
        self._usage = Usage(api, self.mirror, self.log, self.judge.judge if is_shadow else lambda: None)
        self.watch()
        self.measure()

    def watch(self, count=None, is_listed=False):
        """Passes on so many events, or all."""
        kinds = {path_of(kind.api_version, kind.written_as): kind for kind in self.followed.watched}
        for path, type, body in self.store.since(self.watched)[:count]:
            self.watched += 1
            if path in kinds:
                change = self.converter.change(kinds[path], body, head_of(body), type == "DELETED")
                change.is_listed = is_listed
                self.mirror.take(change)

    def measure(self):
        self._usage.round(self.followed.polled)

    def filter(self, stored, names=None):
        names = [name for _, name in self.store.objects[NODES]] if names is None else names
        return msgspec.to_builtins(self.judge.filter(filter_args(stored, names)))

    def counted(self):
        """The names of the pods that a policy sees on each node that has any."""
        world = self.mirror.placer().world
        found = {}
        for key in sorted(self.mirror.pods):
            if (row := world.placements.node_of[world.pod_rows[key]]) >= 0:
                found.setdefault(world.nodes[row].name, []).append(key.partition("/")[2])
        return found


@contextmanager
def rigged(objects, policy, inputs=(), is_shadow=False, config=None):
    with standing_in(ObjectStore(objects)) as stand_in:
        yield Rig(stand_in, policy, inputs, is_shadow, config)
