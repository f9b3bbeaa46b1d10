"""What a profile asks for, in the terms of the shipped policies."""

from dataclasses import dataclass, field, replace

from ...core.diagnostics import Span

Settings = dict[str, object]  # by a param's qualified name; None keeps the default


class Percent(int):
    """A setting that is written with `%`."""


class Seconds(int):
    """A setting that is written as a duration."""


@dataclass(frozen=True)
class Unmodelled:
    """Something that bears on decisions and is not modelled."""

    name: str
    text: str
    resources: tuple[str, ...] = ()  # if any, it concerns only the pods that request one of them
    about: str | None = None


@dataclass(frozen=True)
class Extension:
    """A shipped policy that models more of a scheduler. A policy that is exported need not have it."""

    policy: str
    plugins: tuple[str, ...] = ()  # those that are otherwise named as not evaluated
    settings: Settings = field(default_factory=dict)
    overrides: dict[str, dict[str, int]] = field(default_factory=dict)
    blocks: tuple[str, ...] = ()  # those that it runs, though their own plugin is off
    switched_off: set[str] = field(default_factory=set)
    notes: list[Unmodelled] = field(default_factory=list)


@dataclass
class Draft:
    """It may repeat defaults: the writer leaves them out."""

    scheduler_name: str
    span: Span
    base: str  # the shipped policy that stands for the scheduler's defaults
    policies: list[str] = field(default_factory=list)  # those that it needs, with their filters in running order
    switched_off: set[str] = field(default_factory=set)  # blocks, as `drop` names them
    settings: Settings = field(default_factory=dict)
    overrides: dict[str, dict[str, int]] = field(default_factory=dict)  # by block, then by key
    notes: list[Unmodelled] = field(default_factory=list)
    version: str | None = None  # of the Kubernetes that its scheduler is built from, if not the cluster's
    is_profile: bool = False  # of a kube-scheduler, whose config chooses the name
    extensions: list[Extension] = field(default_factory=list)

    def extended(self) -> "Draft":
        draft = replace(self, extensions=[])
        for each in self.extensions:
            draft = replace(
                draft,
                policies=[*draft.policies, each.policy],
                switched_off=draft.switched_off.difference(each.blocks) | each.switched_off,
                settings=draft.settings | each.settings,
                overrides=draft.overrides | each.overrides,
                notes=[note for note in draft.notes if note.name not in each.plugins] + each.notes,
            )
        return draft
