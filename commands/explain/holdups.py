"""Why a pod waits, where no policy has a say: its kubelet, its gates, or a scheduler that is absent or unknown."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cached_property

from ...cluster.admission.creator import as_named
from ...cluster.model import Pod, Snapshot
from ...cluster.statuses import INITIALIZING
from ...cluster.workloads.shortfalls import node_trouble
from ...core.times import show_age
from ...engine.results import Note, RootCause
from ...report.terminal import shortened

PATIENCE = 60  # seconds, within which a scheduler that runs has tried a new pod
NOT_SAVED = "Pod.waiting_reason"
_NOT_PULLED = "cannot pull the image {image}"
_STATES = {
    "ErrImagePull": _NOT_PULLED,
    "ImagePullBackOff": _NOT_PULLED,
    "ErrImageNeverPull": "may not pull the image {image}, which its node lacks",
    "InvalidImageName": "has the malformed image name {image}",
    "CreateContainerConfigError": "cannot be configured, as when a Secret or ConfigMap is missing",
    "CrashLoopBackOff": "keeps failing",
    "ContainerCreating": "is still being created",
    INITIALIZING: "has not finished",
}


def is_unstarted(pod: Pod) -> bool:
    return bool(pod.node_name and pod.waiting) and not pod.terminating


def is_being_set_up(pod: Pod) -> bool:
    """No container of it has been tried, so its volumes may not be mounted yet."""
    return is_unstarted(pod) and bool(
        pod.waiting and (pod.waiting.reason == "ContainerCreating" or not pod.waiting.container)
    )


def is_unbound(pod: Pod) -> bool:
    return not (pod.node_name or pod.terminating)


class Holdups:
    def __init__(self, snapshot: Snapshot, now: int, serves: Callable[[Pod], bool]) -> None:
        """`serves` tells whether a policy stands for a pod's scheduler."""
        self._snapshot, self._now, self._serves = snapshot, now, serves

    def is_judged(self, pod: Pod) -> bool:
        return is_unbound(pod) and not (pod.unread or pod.gates) and self._serves(pod)

    def untried(self, pod: Pod) -> RootCause:
        """Of a pod that has no node, and is not judged."""
        if pod.gates:
            gates = f"gates {', '.join(pod.gates)} are" if pod.gates[1:] else f"gate {pod.gates[0]} is"
            return RootCause("SchedulingGates", f"No scheduler tries it until its scheduling {gates} removed.")
        if silence := self.silence(pod):
            return silence
        if pod.unread:
            rule, text = "Unknown", f"It was not evaluated, because {pod.unread}."
        else:
            rule, text = "schedulerName", f"No policy stands for its scheduler {pod.scheduler_name}; -p gives one."
        return RootCause(rule, " ".join(filter(None, (text, scheduler_word(pod)))))

    def silence(self, pod: Pod) -> RootCause | None:
        """If its scheduler has touched neither it nor any later pod. A dump that was written by hand shows nothing."""
        name, created = pod.scheduler_name, pod.created_at
        if pod.scheduler_reason is not None or pod.gates or pod.nominated_node or not is_unbound(pod):
            return None
        if created is None or self._now - created < PATIENCE or self._last_acts.get(name, 0) > created:
            return None
        if self._serves(pod) and not self._has_verdicts:
            return None
        text = (
            f"Its scheduler {name} does not seem to run: it has not tried the pod in {show_age(self._now - created)}."
        )
        others = [] if self._serves(pod) or name in self._last_acts else [*self._last_acts, "default-scheduler"]
        meant = get_close_matches(name, [each for each in others if each != name], n=1, cutoff=0.85)
        return RootCause("schedulerName", text + "".join(f" Did you mean {each}?" for each in meant))

    def unstarted(self, pod: Pod, notes: Sequence[Note]) -> RootCause:
        assert pod.waiting
        reason, container, is_init, image = pod.waiting
        if trouble := node_trouble(self._snapshot, pod.node_name):
            return RootCause(reason or "kubelet", f"Not started: its node {pod.node_name} {trouble}.")
        if as_named(pod, self._snapshot).pinned_to:
            text = "its nodeName goes past the scheduler, so its WaitForFirstConsumer claim is never bound"
            return RootCause("nodeName", f"Not started: {text}.")
        if foreseen := [note.text.removesuffix(".") for note in notes if note.level == "warning"]:
            return RootCause(reason or "kubelet", f"Not started{f' ({reason})' * bool(reason)}: {foreseen[0]}.")
        if not reason:
            lack = "this snapshot did not save why" if NOT_SAVED in pod.unsaved else "its kubelet has given no reason"
            return RootCause("kubelet", f"Not started: it has a node, and {lack}.")
        who = f"the {'init ' * is_init}container {container}" if container else "its first init container"
        state = _STATES.get(reason, "has not started") if container else "is still being created"
        return RootCause(reason, f"Not started: {who} {state.format(image=image)} ({reason}).")

    @cached_property
    def _has_verdicts(self) -> bool:
        """Whether a pod that was tried would show it."""
        is_live = self._snapshot.coverage.server_version is not None
        return is_live or any(pod.scheduler_reason is not None for pod in self._snapshot.pods)

    @cached_property
    def _last_acts(self) -> dict[str, int]:
        """By scheduler: a time at or after which it bound or refused a pod. A kubelet marks a static pod itself."""
        found: dict[str, int] = {}
        for pod in self._snapshot.pods:
            is_refused = pod.scheduler_reason is not None and not pod.gates
            if not pod.static and (moment := pod.created_at if is_refused else pod.scheduled_at):
                found[pod.scheduler_name] = max(found.get(pod.scheduler_name, 0), moment)
        return found


def scheduler_word(pod: Pod) -> str:
    said = (pod.scheduler_message or "").partition(" preemption: ")[0].strip().rstrip(".,")
    return said and f"Its scheduler last said: {shortened(said, 300)}."
