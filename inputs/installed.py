"""The policies of the Volcano and Koordinator schedulers of a cluster: their own configs, or else stock ones."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from ..cluster.coverage import FORBIDDEN, KOORDINATOR, VOLCANO, Coverage, Installation
from ..cluster.sources.installations import CONFIG_MAP, USUAL
from ..cluster.versions import KubeVersion
from ..core.diagnostics import Diagnostic, InputError, Source, Span, quoted

STOCK = {VOLCANO: "volcano.stock", KOORDINATOR: "koord.stock"}
_BUILT_IN = "volcano.default"
_PARAMS = {
    "--percentage-nodes-to-find": ("allocate.sample", "%", 0),
    "--minimum-feasible-nodes": ("allocate.minimum_nodes", "", 1),
    "--minimum-percentage-nodes-to-find": ("allocate.minimum_sample", "%", 0),
}
_GIVE = "give its config with `-p`"


class Running(Struct, frozen=True):
    """What stands for one scheduler."""

    policy: str | Source  # a shipped one's name, or text
    origin: str  # the rest of a sentence that begins with the scheduler's name
    is_assumed: bool = False
    warnings: tuple[Diagnostic, ...] = ()


def running_in(coverage: Coverage) -> dict[str, Running]:
    """By scheduler name. The usual names are always there."""
    return _running(coverage.installed, coverage.version, coverage.unread.get(CONFIG_MAP, ""))


@lru_cache(maxsize=4)
def _running(installed: tuple[Installation, ...], version: KubeVersion, unread: str) -> dict[str, Running]:
    candidates: dict[str, list[tuple[Installation, Running]]] = {}
    for each in installed:
        for name, running in _read(each, version, unread):
            candidates.setdefault(name, []).append((each, running))
    usual = {name: _stock(each, unread) for each in USUAL.values() for name in each.names}
    for name, found in candidates.items():
        is_clear = len({(each.config, each.numbers) for each, _ in found}) == 1
        usual[name] = found[0][1] if is_clear else _undecided(name, [each for each, _ in found])
    return usual


def _read(installed: Installation, version: KubeVersion, unread: str) -> Iterator[tuple[str, Running]]:
    if installed.config is None:
        by_name = dict.fromkeys(installed.names, _stock(installed, installed.unread or unread))
    elif installed.product == VOLCANO and not installed.config.strip():
        by_name = dict.fromkeys(installed.names, Running(_BUILT_IN, "runs its built-in config, since it is given none"))
    else:
        by_name = _translated(installed, version)
    return ((name, _with_flags(running, installed)) for name, running in by_name.items())


def _translated(installed: Installation, version: KubeVersion) -> dict[str, Running]:
    from ..configs.importer import translate  # it imports PyYAML, which a shipped policy does not need

    source = Source(f"ConfigMap {installed.config_map}", installed.config or "", installed.is_private)
    try:
        translation = translate(source, version)
    except InputError as error:
        first = error.diagnostics[0]
        return dict.fromkeys(installed.names, _stock(installed, first.message, first.span, first.help))
    is_volcano = installed.product == VOLCANO
    profiles = [each for each in (translation.profiles if translation else ()) if each.draft.is_profile != is_volcano]
    if not (translation and profiles):
        return dict.fromkeys(installed.names, _stock(installed, "it holds no config of that scheduler"))
    origin, warnings = f"runs the config in the ConfigMap {installed.config_map}", tuple(translation.warnings)
    return {
        name: Running(profile.source, origin, warnings=warnings)
        for profile in profiles
        for name in (installed.names if is_volcano else [profile.scheduler_name])
    }


def _stock(installed: Installation, why: str, span: Span | None = None, advice: str | None = None) -> Running:
    """Without a `why`, nobody tried to read the config."""
    policy, where = STOCK[installed.product], f" in the ConfigMap `{installed.config_map}`" * bool(installed.config_map)
    message = f"the config of {quoted(installed.names)}{where} was not used, so `{policy}` was assumed: {why}"
    advice = f"ask for the right to `get` that ConfigMap, or {_GIVE}" if why == FORBIDDEN else advice or _GIVE
    warnings = (Diagnostic("unread-config", message, span, advice, "warning"),) if why else ()
    return Running(policy, f"is {policy}, as its Helm chart installs it", True, warnings)


def _undecided(name: str, candidates: Sequence[Installation]) -> Running:
    places = quoted(dict.fromkeys(each.config_map or "no ConfigMap" for each in candidates))
    why = f"the cluster shows more than one that differ, in {places}"
    return _stock(Installation(candidates[0].product, (name,)), why)


def _with_flags(running: Running, installed: Installation) -> Running:
    if installed.unmodelled:
        message = f"not evaluated: {quoted(installed.unmodelled)}, with which {quoted(installed.names)} runs"
        warning = Diagnostic("unread-config", message, help="write what it does as a policy", severity="warning")
        running = replace(running, warnings=(*running.warnings, warning))
    known = [(*_PARAMS[flag], number) for flag, number in installed.numbers if flag in _PARAMS]
    if not (lines := [f"set {param} = {max(number, least)}{unit}\n" for param, unit, least, number in known]):
        return running
    base = running.policy
    source = Source(base, f"policy volcano\nextends {base}\n") if isinstance(base, str) else base
    return replace(running, policy=Source(source.name, source.text + "".join(lines), source.is_private))
