"""Decides for examples while nobody asks, since the engine catches up only when it is read."""

from contextlib import suppress
from itertools import compress, count, islice

from msgspec.structs import astuple

from ...cluster.model import Pod
from ...core.diagnostics import InputError
from ...core.memory import collect_and_settle
from ...engine.scheduler.placer import Placer

MOST_SEARCHED = 500  # of the newest pods


class Rehearsal:
    """For one world under one policy."""

    def __init__(self) -> None:
        self.is_needless = False  # a real decision has come since the last call
        self._numbering: object = None
        self._examples: list[str] = []  # the keys of the pods whose turn is still to come
        self._is_behind = False

    def follow(self, placer: Placer, has_changed: bool) -> None:
        """What was compiled for rows that are numbered anew is garbage, and nothing new is compiled yet."""
        self._is_behind |= has_changed
        if self._numbering is not placer.world.placements:
            is_first, self._numbering, self._is_behind = self._numbering is None, placer.world.placements, True
            collect_and_settle(in_full=is_first)

    def go_on(self, placer: Placer, pods: dict[str, Pod]) -> None:
        """One example at a time, since an answer may be waiting."""
        was_needless, self.is_needless = self.is_needless, False
        if self._is_behind and not self._examples:
            self._examples, self._is_behind = _examples(pods), False
        if self._examples and not was_needless and (pod := pods.get(self._examples.pop())):
            _rehearse(placer, pod)

    def run_all(self, placer: Placer, pods: dict[str, Pod]) -> None:
        for key in _examples(pods):
            _rehearse(placer, pods[key])


def _rehearse(placer: Placer, pod: Pod) -> None:
    with suppress(InputError):  # the policy may not be meant for this pod
        placer.scheduler(pod).rehearse(pod)


def _examples(pods: dict[str, Pod]) -> list[str]:
    """Each sets a field that none before it does, and so may lead to other rules."""
    seen, found = set[int](), []
    for key, pod in islice(reversed(pods.items()), MOST_SEARCHED):
        if not seen.issuperset(own := set(compress(count(), astuple(pod)))):
            seen |= own
            found.append(key)
    return found
