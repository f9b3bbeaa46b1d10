"""The changes to a workload that the API server refuses, so that no rollout would start."""

from .. import wire
from ..store import FieldError
from ..workload_model import Controller
from .running import Running


def check_may_change(now: Running, wanted: Controller, own: wire.Summary) -> None:
    """What a manifest leaves out is taken away only if there is a last applied one."""
    before, takes_away = now.controller, now.summary.applied is not None
    added, removed = {*wanted.selector} - {*before.selector}, {*before.selector} - {*wanted.selector}
    changed = {
        "selector": wanted.kind != "ReplicationController" and before.selector and (added or (removed and takes_away)),
        "podManagementPolicy": now.is_stated and before.strategy.parallel != wanted.strategy.parallel,
        "volumeClaimTemplates": now.is_stated and own.claims != now.summary.claims and (own.claims or takes_away),
    }
    for key in filter(changed.get, changed):
        message = f"`{key}` differs from that of the {wanted.kind} `{wanted.name}` that runs, and cannot be changed"
        advice = "the API server would refuse this: undo the change, or place it as another workload with `--as-new`"
        raise FieldError(("spec", key), "conflict", message, advice, at_key=True)


def check_strategy(wanted: Controller) -> None:
    strategy, is_daemon = wanted.strategy, wanted.kind == "DaemonSet"
    if strategy.type != "RollingUpdate" or wanted.kind == "StatefulSet":
        return
    surges, pauses = (int(str(one).removesuffix("%")) > 0 for one in (strategy.max_surge, strategy.max_unavailable))
    path = ("spec", "updateStrategy" if is_daemon else "strategy", "rollingUpdate")
    if not (surges or pauses):
        message = "the API server refuses a `maxSurge` and a `maxUnavailable` that are both 0"
        raise FieldError(path, "conflict", message, "raise one of them", at_key=True)
    if surges and pauses and is_daemon:
        message = "the API server refuses a DaemonSet whose `maxSurge` and `maxUnavailable` are both above 0"
        raise FieldError(path, "conflict", message, "set one of them to 0; `maxUnavailable` defaults to 1", at_key=True)
