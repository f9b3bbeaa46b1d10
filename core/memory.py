"""What the whole process shares: the garbage collector, the stack and NumPy's threads."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

DEEPEST_STACK = 10_000  # frames: 25 for each level of the deepest term that is accepted

_is_own_process = _is_settled = False
_limits_before: list[int] = []  # one for each open `deep_stack`, in any thread
_limits_lock = Lock()


def own_process() -> None:
    """For the command alone. In another program's process, the collector is left as that program set it."""
    global _is_own_process
    _is_own_process = True
    gc.set_threshold(200_000, 50, 50)  # a run makes many objects and few cycles
    atexit.register(gc.freeze)  # or Python takes them all apart, one by one, before it exits
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts a spinning thread for each core, never used


def keep_pauses_short() -> None:
    """For a server, whose answers wait for the collector and for the other threads."""
    if _is_own_process:
        gc.set_threshold(5000, 4, 1000)
        sys.setswitchinterval(0.0005)


def collect_and_settle(in_full: bool) -> None:
    """For a server that has just let go of much. What is left is passed over, except by a collection `in_full`."""
    global _is_settled
    if _is_own_process:
        _is_settled = True
        if in_full:
            gc.unfreeze()
        gc.collect()
        gc.freeze()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes millions of objects and no cycles, so collecting would only cost time."""
    if not (_is_own_process and gc.isenabled()):
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if not _is_settled:  # `gc.get_freeze_count` would walk every object
            gc.freeze()
            gc.unfreeze()  # leaves them all in the oldest generation, which the next collections pass over
        gc.enable()


@contextmanager
def deep_stack() -> Iterator[None]:
    """Python's default is too shallow to walk the deepest policy. The last thread to leave puts the limit back."""
    with _limits_lock:
        _limits_before.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_limits_before[-1], DEEPEST_STACK))
    try:
        yield
    finally:
        with _limits_lock:
            sys.setrecursionlimit(_limits_before.pop())


def in_one_stack_block(work: Callable[[], None]) -> None:
    """CPython maps a block of 16 KB whenever calls outgrow the last, and unmaps it on return. A deep loop that keeps
    crossing such an edge can spend a third of its time there. This frame is so large that its block holds all the rest.
    """
    work()


in_one_stack_block.__code__ = in_one_stack_block.__code__.replace(co_stacksize=2**16)
