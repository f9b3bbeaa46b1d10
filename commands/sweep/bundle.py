"""Policies that can be loaded again, with other params, on a machine that lacks the user's files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ...cluster.model import Pod
from ...cluster.policies import defaults_for, load_resolved
from ...cluster.versions import KubeVersion
from ...dsl.linker.resolver import File
from ...dsl.policy import Policy
from ...engine.scheduler.measurer import measures_of
from ...inputs.profiles import Profiles, takes_setting, with_settings

K = TypeVar("K")


@dataclass(frozen=True)
class Bundle:
    by_scheduler: dict[str, File]
    settings: dict[File, Sequence[str]]  # those that each was loaded with
    cluster: KubeVersion
    measures: frozenset[str]
    lacks: frozenset[str] = frozenset()  # the varied params that only other policies of the sweep have

    def load(self, settings: Sequence[str] = ()) -> Profiles:
        def loader(file: File) -> Callable[[Sequence[str]], Policy]:
            return lambda more: load_resolved(file, [*self.settings[file], *more], defaults_for(self.cluster))

        taken = [each for each in settings if each.partition("=")[0] not in self.lacks]
        policies = with_settings({file: loader(file) for file in self.settings}, taken)
        return Profiles({scheduler: policies[file] for scheduler, file in self.by_scheduler.items()}, [], self.cluster)


def bundled(profiles: Profiles) -> Bundle:
    files = {scheduler: policy.module.file for scheduler, policy in profiles.by_scheduler.items()}
    settings = {policy.module.file: policy.settings for policy in profiles.policies}
    return Bundle(files, settings, profiles.cluster, frozenset(measures_of(profiles.policies)))


@dataclass(frozen=True)
class Lineup:
    """The policies of a sweep, by their labels. One that stands alone has none."""

    bundles: dict[str | None, Bundle]

    def policies(self, settings: Sequence[str] = ()) -> list[Policy]:
        return [policy for each in self.bundles.values() for policy in each.load(settings).policies]

    def rivals(self, label: str | None, settings: Sequence[str]) -> list[Policy]:
        """The others, if they have a measure that this one lacks."""
        lenders = (each for each in self.bundles.values() if each.measures - self.bundles[label].measures)
        return [policy for each in lenders for policy in each.load(settings).policies]

    def serves(self, pod: Pod) -> bool:
        """Whether all do, since all must place the same pods."""
        schedulers = (each.by_scheduler.keys() - {""} for each in self.bundles.values())
        return all(not names or pod.scheduler_name in names for names in schedulers)


def lined_up(loaded: Mapping[str | None, Profiles], varied: Iterable[str]) -> Lineup:
    lacking = lacked(loaded, list(varied))
    return Lineup({label: replace(bundled(each), lacks=lacking[label]) for label, each in loaded.items()})


def lacked(loaded: Mapping[K, Profiles], settings: Sequence[str]) -> dict[K, frozenset[str]]:
    """For each, the settings that only others take. One that none takes is left for loading to refuse."""
    taken = {
        label: {each for each in settings if any(takes_setting(policy, each) for policy in profiles.policies)}
        for label, profiles in loaded.items()
    }
    return {label: frozenset().union(*taken.values()) - own for label, own in taken.items()}
