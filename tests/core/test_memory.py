import subprocess
import sys

SERVER = """
import gc, weakref
from schedpolicy.core import memory

class Cycle:
    def __init__(self):
        self.own = self

memory.own_process()
memory.keep_pauses_short()
cycle = Cycle()
seen = weakref.ref(cycle)
memory.collect_and_settle(in_full=True)
del cycle
with memory.collector_paused():
    pass
memory.collect_and_settle(in_full=False)
print(seen() is None)
memory.collect_and_settle(in_full=True)
print(seen() is None)
"""


def test_what_a_server_has_settled_is_passed_over_until_a_full_collection():
    answer = subprocess.run([sys.executable, "-c", SERVER], capture_output=True, text=True, check=True)
    assert answer.stdout.split() == ["False", "True"]
