"""Runs a job's tasks in this process or in local ones.

`multiprocessing` would run an unguarded calling script again, and its pools lose every task when one worker dies.
So each worker is a plain child process, which reads pickles on standard input and answers on standard output.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from queue import SimpleQueue
from time import monotonic
from typing import Any

SMALL_JOB_BYTES = 200_000
PATIENCE_SECONDS = 5  # what a small job may take before it is worth starting processes

Job = Callable[[Any], Any]
Answers = Iterator[tuple[int, Any]]  # each task's index with its result or `Failed`, as they finish


@dataclass(frozen=True)
class Failed:
    reason: str

    @classmethod
    def by(cls, error: Exception) -> "Failed":
        return cls(f"{type(error).__name__}: {error}")


def attempt(job: Job, task: object) -> Any:
    try:
        return job(task)
    except Exception as error:  # whatever it is, the other runs go on
        return Failed.by(error)


def run_locally(job: Job, tasks: Sequence[object], jobs: int | None = None) -> Answers:
    """Without `jobs`, there is a process for each core, once the job proves to be more than tiny."""
    payload, began = pickle.dumps(job), monotonic()
    is_small, done = jobs is None and len(payload) < SMALL_JOB_BYTES, 0
    while done < len(tasks) and (jobs == 1 or (is_small and monotonic() - began < PATIENCE_SECONDS)):
        yield done, attempt(job, tasks[done])
        done += 1
    if rest := dict(list(enumerate(tasks))[done:]):
        yield from _in_processes(payload, rest, min(jobs or os.cpu_count() or 1, len(rest)))


def _in_processes(payload: bytes, tasks: dict[int, object], count: int) -> Answers:
    workers = [_Worker(payload) for _ in range(count)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def answer(index: int) -> tuple[int, Any]:
        worker = idle.get()
        try:
            return index, worker.run(tasks[index])
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count)
    try:
        for future in as_completed([threads.submit(answer, index) for index in tasks]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.stop()


class _Worker:
    """Its process starts on demand, and again after it has died."""

    def __init__(self, payload: bytes) -> None:
        self._payload = payload
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, task: object) -> Any:
        request = pickle.dumps(task)
        if self._process is None:
            self._process, request = _start(), self._payload + request
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        try:
            requests.write(request)
            requests.flush()
            return pickle.load(answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = self.stop()
            cause = f"signal {-status}" if status < 0 else f"exit status {status}"
            return Failed(f"its worker process died ({cause})")

    def stop(self) -> int:
        process, self._process = self._process, None
        if process is None:
            return 0
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=1)  # the end of its input ends an idle worker
        process.kill()
        return process.wait()


def _start() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


def serve() -> None:
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    with redirect_stdout(sys.stderr), suppress(EOFError, KeyboardInterrupt, BrokenPipeError):
        job = pickle.load(requests)
        while True:
            pickle.dump(attempt(job, pickle.load(requests)), answers)
            answers.flush()
