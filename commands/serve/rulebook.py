"""Loads the policy that is to serve, with all that it needs, and notices when its files are edited."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...cluster.markers import DEFAULT_SCHEDULER
from ...cluster.versions import KubeVersion
from ...configs.extender.limits import overruled, refusals, sampled, scheduler_name
from ...core.boundary import look_again
from ...core.diagnostics import Diagnostic, InputError, fail, quoted
from ...dsl.linker import catalog
from ...dsl.policy import Policy
from ...inputs.followed import Followed, followed
from ...inputs.profiles import DEFAULT_POLICY, Profiles, load_profiles
from ...inputs.request import Options
from .api_server import ApiError, ApiServer
from .live_inputs import UNUSED, InputData, read_inputs

Stamps = dict[str, tuple[int, int, int] | None]


@dataclass(frozen=True)
class Settings:
    options: Options
    schedulers: Sequence[str] = ()
    scheduler_config: str | None = None
    is_shadow: bool = False
    port: int = 0
    interval: float = 15  # seconds between rounds of usage and inputs


@dataclass(frozen=True)
class Rulebook:
    profiles: Profiles
    schedulers: Mapping[str, Policy]  # those whose pods it judges, each with what its own config does
    followed: Followed
    warnings: list[Diagnostic]
    files: frozenset[str]


def load_rulebook(settings: Settings, version: KubeVersion) -> Rulebook:
    """Raises InputError, also for what an extender cannot honour."""
    options = settings.options
    assert options.policy
    look_again()
    profiles = load_profiles(options.policy, options.settings, options.profile, version)
    policies, names = profiles.policies, settings.schedulers or _schedulers(profiles, settings.is_shadow)
    if refused := [each for policy in policies for each in refusals(policy)]:
        raise InputError(*refused)
    if len(policies) > 1 and (strays := [name for name in names if name not in profiles.by_scheduler]):
        raise fail("unknown-name", f"the config has no profile {quoted(strays)}", help="pick one with `--profile`")
    theirs = load_profiles(settings.scheduler_config or DEFAULT_POLICY, cluster=version).by_scheduler
    if "" not in theirs and (strays := [name for name in names if name not in theirs]):
        advice = f"name one of {quoted(theirs)} with `--scheduler`"
        raise fail("unknown-name", f"`{settings.scheduler_config}` has no profile {quoted(strays)}", help=advice)
    schedulers = {name: theirs.get(name) or theirs[""] for name in names}
    pairs = [(profiles.by_scheduler.get(name, policies[0]), schedulers[name]) for name in names]
    warnings = [*profiles.warnings, *profiles.version.warnings(), *(w for pair in pairs for w in overruled(*pair))]
    if settings.scheduler_config and not settings.is_shadow:
        warnings += [each for name, config in schedulers.items() for each in sampled(config, name)]
    if options.clusters:
        message = "the project's `cluster` is not read, since `serve` follows the live cluster alone"
        warnings.append(Diagnostic(UNUSED, message, severity="warning"))
    modules = (module for policy in policies for module in policy.module.reached if not module.shipped)
    named = {options.policy, settings.scheduler_config or DEFAULT_POLICY} - set(catalog.shipped())
    files = {module.document.source.name for module in modules} | named
    return Rulebook(profiles, schedulers, followed(policies), warnings, frozenset(files))


def checked_inputs(book: Rulebook, settings: Settings, api: ApiServer) -> InputData:
    """Raises InputError unless the cluster lets us read all that the policy needs."""
    for kind in book.followed.watched:
        try:
            if path := api.path_of(kind):
                api.get(path, limit=1)
        except ApiError as error:
            advice = "`export --to extender` prints the rights that the policy needs"
            raise fail("unreadable", f"cannot list {kind.resource}: {error}", help=advice) from None
    return read_inputs(book.followed.inputs, settings.options, api)


def stamps_of(files: Iterable[str]) -> Stamps:
    """A mounted ConfigMap is edited by pointing a link at another file."""
    return {name: _stamp(name) for name in files}


def _stamp(name: str) -> tuple[int, int, int] | None:
    try:
        found = Path(name).stat()
    except OSError:
        return None
    return found.st_ino, found.st_ctime_ns, found.st_size  # `cp -p` keeps the time of modification


def _schedulers(profiles: Profiles, is_shadow: bool) -> list[str]:
    named = [name for name in profiles.by_scheduler if name]
    return named or [DEFAULT_SCHEDULER if is_shadow else scheduler_name(profiles.policies[0])]
