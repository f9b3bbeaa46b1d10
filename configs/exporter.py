"""A policy as a scheduler's own config. Each export is read back, and refused unless it is the same policy."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..cluster.markers import DEFAULT_SCHEDULER
from ..cluster.policies import defaults_for, load_source, version_of
from ..cluster.versions import KubeVersion
from ..core.diagnostics import Diagnostic, InputError, Source, fail, quoted
from ..dsl.loader import with_setting
from ..dsl.policy import Policy, Rule
from .common.dialects import Dialect
from .common.intent import Data, Intent, given_scheduler_name
from .common.obstacles import NO_FORMULAS, REMOVE, UNDO, Obstacles
from .common.policy_text import USUAL_NAMES, files_of, policy_name, policy_text
from .common.yaml_writing import yaml_text
from .extender.limits import overruled, refusals
from .extender.scheduler_config import second_scheduler
from .importer import Profile, translate
from .koordinator import reader, writer
from .koordinator.reader import SLO_CONTROLLER
from .kube.args_writer import scoring_strategy
from .kube.fragments import API_VERSION, KIND
from .kube.plugins import DEFAULT_PLUGINS
from .kube.reader import KUBE_SCHEDULER
from .kube.writer import profiles_of, write_profile
from .merge import ConfigFile
from .volcano.reader import SCHEDULER, VOLCANO
from .volcano.writer import take_out_extras, write_config

EXTENDER = "extender"  # a target that runs the policy itself, and so has no config to read back
_SERVE = f"`export --to {EXTENDER}` can run this line"
_MOST_EKS_RESOURCES, _LONGEST_EKS_NAME = 100, 253
_EKS_TYPES = ("LeastAllocated", "MostAllocated")
_VOLCANO_FLAGS = {
    "allocate.sample": "--percentage-nodes-to-find",
    "allocate.minimum_nodes": "--minimum-feasible-nodes",
    "allocate.minimum_sample": "--minimum-percentage-nodes-to-find",
}
_ADVICE = {
    **{
        param: f"Volcano takes this only as its flag `{flag}`: set that, and export without this line"
        for param, flag in _VOLCANO_FLAGS.items()
    },
    **dict.fromkeys(
        ("queue overcommit", "queue proportion_enqueue"),
        "only Volcano runs this, and only with `overcommit` and `proportion` in one tier",
    ),
    "volume_binding.storage_shape": "kube-scheduler takes it from 1.37: if you run that, give `--set version=1.37`",
    "score NodeResourcesAllocatable": "that plugin is in scheduler-plugins, and not in a stock scheduler",
    **dict.fromkeys(("filter LoadAwareScheduling", "score LoadAwareScheduling"), "export with `--to koordinator`"),
}


@dataclass(frozen=True)
class Target:
    title: str
    scheduler_name: str
    dialects: tuple[Dialect, ...] = ()  # those that it can be merged into
    plugins: tuple[str, ...] = ()


TARGETS = {
    "kube": Target("kube-scheduler", DEFAULT_SCHEDULER, (KUBE_SCHEDULER,), (*DEFAULT_PLUGINS,)),
    "eks": Target("EKS", DEFAULT_SCHEDULER),
    "koordinator": Target(
        "Koordinator", "koord-scheduler", (KUBE_SCHEDULER, SLO_CONTROLLER), (*DEFAULT_PLUGINS, "LoadAwareScheduling")
    ),
    "volcano": Target("Volcano", SCHEDULER, (VOLCANO,)),
}


@dataclass(frozen=True)
class Export:
    text: str  # empty if there are obstacles
    obstacles: list[Diagnostic]
    warnings: list[Diagnostic] = field(default_factory=list)


@dataclass(frozen=True)
class _Written:
    text: str
    config: str  # the same, in a form that the importer reads
    profiles: dict[str, Sequence[Rule]]  # by the name of each profile written, the rules that it has to run
    extras: Sequence[str] = ()  # what a merged file runs beyond those; `config` is without it


def obstacles(policy: Policy, target: str) -> list[Diagnostic]:
    """One for each line that the target cannot run."""
    return refusals(policy) if target == EXTENDER else export(policy, target).obstacles


def export(policy: Policy, target: str, merge: Source | None = None, profile: str | None = None) -> Export:
    """Raises InputError if `merge` cannot be used."""
    if merge and target == "eks":
        raise fail("usage", "EKS takes only the scoring strategy, so there is nothing to merge", help="omit `--merge`")
    policy = replace(policy, rules=[rule for rule in policy.rules if rule.kind != "measure"])  # they decide nothing
    version = version_of(policy)
    if merge:
        translate(merge, version)  # its own faults are reported at its own lines
    found = Obstacles(policy, TARGETS[target].title, _ADVICE)

    def write(withheld: frozenset[str]) -> _Written:
        intent = Intent(policy, withheld)
        return _write_eks(intent) if target == "eks" else _write(intent, target, merge, profile)

    written = write(frozenset())
    texts, faults = _read_back(written, policy)
    if faults:
        # The params to blame are those whose defaults would end a fault.
        blamed = set()
        for name in policy.params:
            if (other := write(frozenset([name]))).config != written.config:
                for fault in sorted(faults - _read_back(other, policy)[1]):
                    found.add_param(name, f"in the config, {fault}")
                    blamed.add(name)
        texts, faults = _read_back(written := write(frozenset(blamed)), policy)
    for fault in sorted(faults):
        found.add(f"{found.scheduler} would reject the config: {fault}", None, None)
    if faults:
        return Export("", found.found())
    warnings = []
    for name, rules in written.profiles.items():
        if name not in texts:
            raise fail("usage", f"the file to merge has no place for a profile `{name}`", help="omit `--profile`")
        read_back = _loaded(texts[name], version)
        theirs = [rule for rule in read_back.rules if name or rule.phase == "node"]
        found.compare(rules, read_back, theirs)
        warnings += _warnings(Intent(policy), TARGETS[target], read_back, name, written.extras)
    return Export("", _pointed(policy, refused)) if (refused := found.found()) else Export(written.text, [], warnings)


def _pointed(policy: Policy, refused: list[Diagnostic]) -> list[Diagnostic]:
    """Where the only mend would be to give a line up, an extender may be able to run it."""

    def is_lost(found: Diagnostic) -> bool:
        return found.help in (REMOVE, UNDO, NO_FORMULAS) or found.message.endswith("it is simulation only")

    if not any(map(is_lost, refused)) or refusals(policy):
        return refused
    scheduler = second_scheduler(policy, version_of(policy), EXTENDER, (EXTENDER, EXTENDER)).policy
    in_vain = {each.span.place for each in overruled(policy, scheduler) if each.span}
    return [
        replace(each, help=_SERVE if each.help in (REMOVE, UNDO) else f"{each.help}; {_SERVE}")
        if is_lost(each) and each.span and each.span.place not in in_vain
        else each
        for each in refused
    ]


def _loaded(text: str, version: KubeVersion) -> Policy:
    """The version says which scheduler runs the config, and is no part of it."""
    policy = load_source(Source("the export as a policy", text), defaults=defaults_for(version))
    is_alike = version_of(policy, version).number == version.number
    return policy if is_alike else with_setting(policy, f"version={version.number}")


def _read_back(written: _Written, policy: Policy) -> tuple[dict[str, str], set[str]]:
    """The policy text of each profile, or else the importer's errors."""
    try:
        translation = translate(Source("the export", written.config), version_of(policy))
    except InputError as error:
        return {}, {diagnostic.message for diagnostic in error.diagnostics}
    profiles = translation.profiles if translation else ()
    return {profile.scheduler_name: _text_beside(policy, profile) for profile in profiles}, set()


def _text_beside(policy: Policy, profile: Profile) -> str:
    """A policy may model less of Koordinator than the importer does. The rest is then read back as named only."""
    draft, files = profile.draft, files_of(policy)
    shared = [each for each in draft.extensions if each.policy in files]
    return profile.text if shared == draft.extensions else policy_text(replace(draft, extensions=shared))


def _write_eks(intent: Intent) -> _Written:
    """The `kubeSchedulerConfig` of its API, which has NodeResourcesFit's args with fewer choices."""
    scoring = scoring_strategy(intent)
    resources = [each for each in scoring["resources"] if 0 < len(each["name"]) <= _LONGEST_EKS_NAME]
    type = scoring["type"] if scoring["type"] in _EKS_TYPES else _EKS_TYPES[0]
    args = {"scoringStrategy": {"type": type, "resources": resources[:_MOST_EKS_RESOURCES]}}
    config = _kube_config({"pluginConfig": [{"name": "NodeResourcesFit", "args": args}]})
    text = json.dumps({"nodeResourcesFit": args}, indent=2) + "\n"
    return _Written(text, yaml_text(config), {DEFAULT_SCHEDULER: intent.policy.rules})


def _kube_config(profile: Data) -> Data:
    return {"apiVersion": API_VERSION, "kind": KIND, "profiles": [profile]}


def _write(intent: Intent, target: str, merge: Source | None, profile: str | None) -> _Written:
    file, rules = ConfigFile(merge, intent.version), intent.policy.rules
    if merge and not any(map(file.configs, TARGETS[target].dialects)):
        raise fail("usage", f"`{merge.name}` holds no config of {TARGETS[target].title}", help="check `--to`")
    capacity = [rule for rule in rules if rule.phase == "node"] if target == "koordinator" else []
    if all(rule.kind == "note" for rule in capacity):
        capacity = []
    profiles: dict[str, Sequence[Rule]] = {}
    scheduling = [rule for rule in rules if rule not in capacity]
    if target == "volcano":
        with file.editing(VOLCANO, {"actions": ""}) as config:
            write_config(config, intent)
        text = file.text
        with file.editing(VOLCANO, {}) as config:
            extras = take_out_extras(config, intent)
        own = [rule for rule in scheduling if not (rule.kind == "note" and rule.name.replace("_", "-") in extras)]
        return _Written(text, file.text, {SCHEDULER: own}, extras)
    if not capacity or any(not rule.is_standard or rule.changed_at for rule in scheduling):
        profiles[_write_profile(file, intent, TARGETS[target], profile)] = scheduling
    if capacity:
        with file.editing(SLO_CONTROLLER, writer.empty_config_map()) as config:
            writer.write_config_map(config, intent)
        profiles[""] = capacity
    return _Written(file.text, file.text, profiles)


def _write_profile(file: ConfigFile, intent: Intent, target: Target, profile: str | None) -> str:
    policy = intent.policy
    imported = _imported_name(policy)
    name = profile or imported or target.scheduler_name
    with file.editing(KUBE_SCHEDULER, _kube_config({"schedulerName": name})) as config:
        names = list(profiles_of(config))
        if not profile and imported not in names:
            alike = [each for each in names if policy_name(each) in (policy.name, policy.name.replace("_", "-"))]
            alike = alike or ([name] if name in names else names)
            if len(alike) > 1:
                message = f"no profile of the file to merge is named `{name}`"
                raise fail("usage", message, help=f"with `--profile`, pick one of {quoted(names)}, or name a new one")
            name = alike[0]
        write_profile(config, name, intent, target.plugins)
    return name


def _imported_name(policy: Policy) -> str | None:
    """A policy's own name is only a label: as a scheduler's name, it would leave pods pending."""
    if (given := given_scheduler_name(policy)) is not None:
        return given
    return policy.name if policy.name in USUAL_NAMES else None


def _warnings(
    intent: Intent, target: Target, read_back: Policy, profile: str, extras: Sequence[str]
) -> list[Diagnostic]:
    """What the config does beyond what the policy's answers show."""
    found = []
    if profile and target.plugins:
        by_note = {
            name: [block for block in plugin.every_block if block.startswith("note ")]
            for name, plugin in DEFAULT_PLUGINS.items()
        }
        if off := [name for name, notes in by_note.items() if notes and not intent.runs(notes)]:
            notes = dict.fromkeys(note for name in off for note in by_note[name])
            found.append((f"this config switches off {quoted(off)}", f"to keep them, keep {quoted(notes)}"))
    if not profile and intent.changed(reader.BASE, "suppress.be_host_applications"):
        found.append(("a policy does not say where host applications run", "check the `cgroupPath` of each"))
    kept = [rule for rule in read_back.of_kind("note") if not rule.block.module.shipped]
    if names := [name for name in (*extras, *(rule.name for rule in kept)) if f"note {name}" not in intent.blocks]:
        found.append((f"the merged file also runs {quoted(names)}", "the policy's answers do not allow for that"))
    return [Diagnostic("beyond-policy", message, None, advice, "warning") for message, advice in found]
