"""What `-p` means: a shipped name, a policy file or a native config, and which of its profiles judges a pod."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..cluster.model import Pod
from ..core.diagnostics import Diagnostic, Source, fail, quoted, suggest
from ..core.files import STDIN, read_source
from ..dsl import catalog
from ..dsl.document import is_policy_text
from ..dsl.loading import load_shipped, load_source
from ..dsl.policy import Policy

DEFAULT_POLICY = "kube.default"
SHIPPED_BY_SCHEDULER = {
    "default-scheduler": DEFAULT_POLICY,
    "koord-scheduler": "koord.load_aware",
    "volcano": "volcano.default",
}


@dataclass
class Profiles:
    """Policies by scheduler name. One under the empty name takes every pod."""

    by_scheduler: dict[str, Policy]
    warnings: list[Diagnostic] = field(default_factory=list)

    @property
    def policies(self) -> list[Policy]:
        return list(dict.fromkeys(self.by_scheduler.values()))

    def serves(self, pod: Pod) -> bool:
        return "" in self.by_scheduler or pod.scheduler_name in self.by_scheduler

    def route(self, pod: Pod) -> Policy:
        """A lone profile judges any pod that it is given."""
        if policy := self.by_scheduler.get(pod.scheduler_name):
            return policy
        if len(self.by_scheduler) > 1:
            message = f"`{pod.key}` asks for the scheduler `{pod.scheduler_name}`, and no profile has that name"
            raise fail("unknown-name", message, help=f"pick one of {quoted(self.by_scheduler)} with `--profile`")
        return self.policies[0]


def load_profiles(reference: str | Path, settings: Sequence[str] = (), profile: str | None = None) -> Profiles:
    loaded = _load(str(reference), settings)
    if profile is None:
        return loaded
    names = {name or policy.name: policy for name, policy in loaded.by_scheduler.items()}
    if profile not in names:
        raise fail("unknown-name", f"`{reference}` has no profile `{profile}`", help=suggest(profile, names))
    return Profiles({"": names[profile]}, loaded.warnings)


def default_profiles(pods: Sequence[Pod], settings: Sequence[str] = ()) -> Profiles:
    """The shipped policy for each pod's scheduler."""
    schedulers = list(dict.fromkeys(pod.scheduler_name for pod in pods)) or [""]
    names = {scheduler: SHIPPED_BY_SCHEDULER.get(scheduler, DEFAULT_POLICY) for scheduler in schedulers}
    policies = {name: load_shipped(name, settings) for name in dict.fromkeys(names.values())}
    warnings = [
        Diagnostic(
            "unknown-scheduler",
            f"no shipped policy stands for the scheduler `{scheduler}`, so `{DEFAULT_POLICY}` was assumed",
            help="give its config or a policy with `-p`",
            severity="warning",
        )
        for scheduler in schedulers
        if scheduler and scheduler not in SHIPPED_BY_SCHEDULER
    ]
    return Profiles({scheduler: policies[name] for scheduler, name in names.items()}, warnings)


def _load(reference: str, settings: Sequence[str]) -> Profiles:
    if reference in catalog.shipped():
        return Profiles({"": load_shipped(reference, settings)})
    if reference != STDIN and "/" not in reference and not Path(reference).exists():
        mend = suggest(reference, [*catalog.shipped(), *(path.name for path in Path().glob("*.*"))], 0)
        message = f"`{reference}` is neither a shipped policy nor a file"
        raise fail("unknown-name", message, help=mend or "`schedpolicy rules` lists the shipped ones")
    return load_file(read_source(reference), None if reference == STDIN else Path(reference), settings)


def load_file(source: Source, path: Path | None, settings: Sequence[str] = ()) -> Profiles:
    if not is_policy_text(source):
        from ..native.configs import translate  # it imports PyYAML, which a shipped policy does not need

        if translation := translate(source):
            texts = {
                each.scheduler_name: Source(f"{source.name} as a policy", each.text) for each in translation.profiles
            }
            return Profiles(
                {name: load_source(text, None, settings) for name, text in texts.items()}, translation.warnings
            )
    policy = load_source(source, path, settings)
    return Profiles({"": policy}, policy.warnings)
