"""What a sweep found."""

from dataclasses import dataclass, field

from ...cluster.versions import KubeVersion
from ...core.diagnostics import Diagnostic
from ...engine.results import Note, Readings
from ..replay.results import ReplaySummary
from ..simulate.results import Summary
from .grid import Params


@dataclass(frozen=True)
class Run:
    policy: str | None  # its label, where several are compared
    params: Params
    seed: int
    summary: Summary | ReplaySummary | None = None
    error: str | None = None  # why there is no summary
    measures: Readings = field(default_factory=dict)
    mean_measures: Readings = field(default_factory=dict)  # of a replay
    notes: list[Note] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    sampled: bool = False

    @property
    def axes(self) -> list[tuple[str, str]]:
        return [*([("policy", self.policy)] if self.policy else ()), *self.params.items()]

    @property
    def label(self) -> str:
        named = [self.policy, *(f"{name}={value}" for name, value in self.params.items())]
        return ", ".join(filter(None, named)) or f"seed {self.seed}"


@dataclass(frozen=True)
class Sweep:
    runs: list[Run]  # in the grid's order, with the seed changing fastest
    policies: list[str]
    is_replay: bool
    versions: list[KubeVersion]  # of Kubernetes, if it is the same in every run
    remarks: list[Note]  # about the grid
    failure: str | None = None  # the condition of `--fail-if`

    @property
    def failed(self) -> list[Run]:
        return [run for run in self.runs if run.summary is None]

    @property
    def notes(self) -> list[Note]:
        return list(dict.fromkeys([*self.remarks, *(note for run in self.runs for note in run.notes)]))

    @property
    def warnings(self) -> list[Diagnostic]:
        return list({(each.code, each.message): each for run in self.runs for each in run.warnings}.values())
