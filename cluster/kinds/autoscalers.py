"""HorizontalPodAutoscalers, as far as to tell who owns a workload's count."""

from typing import NamedTuple

from ..model import Snapshot
from ..wire import Count, Object, Part
from ..workload_model import Controller
from .kind import Kind


class Target(Part, frozen=True):
    kind: str = ""
    name: str = ""


class AutoscalerSpec(Part, frozen=True):
    scale_target_ref: Target = Target()
    min_replicas: Count = 1
    max_replicas: Count = 1


class HorizontalPodAutoscaler(Object, frozen=True):
    spec: AutoscalerSpec = AutoscalerSpec()


class Autoscaler(NamedTuple):
    kind: str  # of its target
    name: str
    least: int
    most: int


def _autoscaler(written: HorizontalPodAutoscaler) -> Autoscaler:
    spec = written.spec
    return Autoscaler(spec.scale_target_ref.kind, spec.scale_target_ref.name, spec.min_replicas, spec.max_replicas)


AUTOSCALERS = Kind("autoscaling", "v2", "horizontalpodautoscalers", HorizontalPodAutoscaler, _autoscaler)
KINDS = (AUTOSCALERS,)


def autoscaler_of(snapshot: Snapshot, target: Controller) -> Autoscaler | None:
    near = AUTOSCALERS.by_name(snapshot, target.namespace).values()
    return next((one for one in near if (one.kind, one.name) == (target.kind, target.name)), None)
