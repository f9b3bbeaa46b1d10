"""When a feed counts as in step, on a clock that its watches move."""

from types import SimpleNamespace

import pytest
from msgspec import Raw

from schedpolicy.cluster.kinds.node import NODES
from schedpolicy.cluster.model import Snapshot
from schedpolicy.commands.serve import feed
from schedpolicy.commands.serve.api_server import ApiError, Notice, Page, _Position
from schedpolicy.commands.serve.changes import Converter
from schedpolicy.commands.serve.mirror import Mirror
from schedpolicy.commands.serve.telemetry import Telemetry

EVENT = Notice("MODIFIED", Raw(b'{"metadata": {"name": "a", "resourceVersion": "2"}}'))
BROKEN = None

# The seconds that the list takes; then for each watch, the seconds that it takes and its events.
# For each watch and one more: the seconds that are asked of it, and whether the feed is in step as it starts.
CASES = {
    "quiet": (0, [(10, 0), (10, 0)], [(10, True)] * 3),
    "busy": (0, [(10, 2000)], [(10, True), (10, True)]),
    "a long list is old by its end": (20, [(1, 5)], [(1, False), (10, True)]),
    "a break": (0, [BROKEN, (1, 5)], [(10, True), (1, False), (10, True)]),
    "a backlog": (0, [BROKEN, (1, 2000), (1, 5)], [(10, True), (1, False), (1, False), (10, True)]),
    "a watch that is cut short proves nothing": (0, [BROKEN, (0, 0)], [(10, True), (1, False), (1, False)]),
    "events that are read late are old": (0, [(40, 40), (1, 0)], [(10, True), (1, False), (10, True)]),
}


@pytest.mark.parametrize(("listing", "watches", "expected"), CASES.values(), ids=CASES)
def test_a_feed_is_in_step_only_as_of_a_whole_list_or_watch(listing, watches, expected, monkeypatch):
    clock, coming, seen = SimpleNamespace(now=0), list(watches), []
    monkeypatch.setattr(feed, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(feed, "FIRST_PAUSE", 0)

    def pages(path):
        clock.now += listing
        yield Page(_Position("1"))

    def watch(path, version, seconds):
        seen.append((seconds, not nodes.trouble()))
        if not coming:
            return nodes.stopped.set()
        if (step := coming.pop(0)) is BROKEN:
            raise ApiError(0, "connection reset")
        clock.now += step[0]
        yield [EVENT] * step[1]

    api = SimpleNamespace(path_of=lambda kind: "/api/v1/nodes", pages=pages, watch=watch)
    nodes = feed.Feed(NODES, api, Mirror(Snapshot(), None), Converter(Snapshot(), frozenset()), Telemetry())
    nodes.run()
    assert seen == expected
