"""A running `serve`, as its operator sees it: the port and the log."""

import http.client
import json
import os
import signal
import sys
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from oracle.common import wait_for
from oracle.process import LOOPBACK, Child, running
from prometheus_client.parser import text_string_to_metric_families

PROGRAM = str(Path(sys.executable).with_name("schedpolicy"))


@dataclass
class Port:
    port: int

    def ask(self, path, body=None):
        with closing(http.client.HTTPConnection(LOOPBACK, self.port, timeout=60)) as connection:
            connection.request("POST" if body else "GET", path, body and json.dumps(body))
            reply = connection.getresponse()
            return reply.status, reply.read().decode()

    def is_ready(self):
        with suppress(ConnectionError):
            return self.ask("/readyz")[0] == 200
        return False

    def metric(self, name, **labels):
        """The sum of the series that have these labels."""
        samples = (
            each for family in text_string_to_metric_families(self.ask("/metrics")[1]) for each in family.samples
        )
        return sum(s.value for s in samples if s.name == f"schedpolicy_{name}" and labels.items() <= s.labels.items())


@dataclass
class Serving(Port):
    child: Child

    def wait_until_ready(self):
        wait_for("serve to be ready", lambda: self.child.check_alive() or self.is_ready(), step=0.1)

    def logged(self, event):
        """Every line must be JSON."""
        lines = map(json.loads, self.child.log.read_text().split("\n")[:-1])
        return [line for line in lines if line["event"] == event]

    def wait_for_log(self, event, count=1):
        wait_for(f"{count} of `{event}` in {self.child.log}", lambda: len(self.logged(event)) >= count, step=0.1)
        return self.logged(event)

    def send(self, number):
        self.child.popen.send_signal(number)

    def kill(self):
        self.child.popen.kill()
        self.child.popen.wait()

    def stop(self):
        self.send(signal.SIGTERM)
        return self.child.popen.wait(30)


def started(arguments, folder):
    return running(PROGRAM, list(map(str, arguments)), folder, {"PYTHONPATH": os.environ.get("PYTHONPATH", "")})


@contextmanager
def serving(arguments, port, folder, token):
    """Whatever the test, it must have no fault, keep its token to itself and stop cleanly."""
    with started(arguments, folder) as child:
        server = Serving(port, child)
        server.wait_until_ready()
        yield server
        server.send(signal.SIGCONT)
        if child.popen.returncode != -signal.SIGKILL:
            assert server.stop() == 0 and server.logged("stopped"), child.log.read_text()
        assert not server.logged("fault") and token not in child.log.read_text()
