"""From a scheduler config to policy text, and back."""

from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...configs.exporter import EXTENDER, TARGETS, Export, export
from ...configs.importer import joined_text, translate
from ...configs.koordinator.reader import NAME as SLO_CONTROLLER
from ...configs.merge import with_line_ends_of
from ...core.diagnostics import Diagnostic, Source, fail, quoted, suggest
from ...core.files import LARGEST_SOURCE, STDIN, decode, name_of, read_bytes, read_source, with_plain_newlines
from ...inputs.profiles import load_profiles, only_version
from ...inputs.project import FILE_NAME, find_project
from .extender.run import Deployment, manifests, stanza


def import_config(path: str, profile: str | None, settings: Sequence[str]) -> tuple[str, list[Diagnostic]]:
    """The policy text, and the warnings about the config."""
    source, version = read_source(path), only_version(settings, find_project().version)
    if not (translation := translate(source, version)):
        advice = f"give a KubeSchedulerConfiguration, a Volcano config, a file that holds one, or {SLO_CONTROLLER}"
        raise fail("wrong-type", f"`{source.name}` holds no scheduler config", help=advice)
    warnings = [*translation.warnings, *version.warnings()]
    if profile is None and (text := joined_text(translation.profiles)):
        return text, warnings
    texts = {each.scheduler_name or SLO_CONTROLLER: each.text for each in translation.profiles}
    return texts[_chosen(source.name, list(texts), profile)], warnings


def export_policy(
    reference: str,
    target: str | None,
    settings: Sequence[str],
    merge: str | None,
    profile: str | None,
    deployment: Deployment,
) -> Export:
    project = find_project()
    if not (target := target or project.target):
        advice = f"give `--to` with one of {quoted([*TARGETS, EXTENDER])}, or set `target` in {FILE_NAME}"
        raise fail("usage", "there is no target to export to", help=advice)
    if reference == merge == STDIN:
        raise fail("usage", "standard input can be read only once", help="give a file to `--merge`")
    if deployment.flags and (merge or target != EXTENDER):
        advice = "a merged config deploys nothing, so omit one of them" if merge else f"give `--to {EXTENDER}`"
        other = "--merge" if merge else f"--to {target}"
        raise fail("usage", f"`{deployment.flags[0]}` does not go with `{other}`", help=advice)
    loaded = load_profiles(reference, settings, cluster=project.version)
    names = {name or SLO_CONTROLLER: name for name in loaded.by_scheduler}
    name = names[_chosen(reference, list(names), profile if len(names) > 1 else None)]
    written_as = name if len(names) > 1 else profile or name
    policy = loaded.by_scheduler[name]
    if target != EXTENDER:
        write = partial(export, policy, target, profile=written_as or None)
        result = _merged(write, merge) if merge else write()
    elif merge:
        result = _merged(partial(stanza, policy, reference, project, profile), merge)
    else:
        result = manifests(policy, reference, project, profile if len(names) == 1 else None, deployment)
    return replace(result, warnings=[*loaded.warnings, *loaded.version.warnings(), *result.warnings])


def _merged(write: Callable[[Source], Export], path: str) -> Export:
    data = read_bytes(path, LARGEST_SOURCE)
    original = decode(data, name_of(path))
    result = write(Source(name_of(path), with_plain_newlines(original)))
    mark = "\ufeff" if result.text and data.startswith(BOM_UTF8) else ""
    return replace(result, text=mark + with_line_ends_of(original, result.text))


def _chosen(file: str, names: list[str], profile: str | None) -> str:
    if profile is None and len(names) > 1:
        raise fail("usage", f"`{file}` has several profiles", help=f"pick one of {quoted(names)} with `--profile`")
    if profile is not None and profile not in names:
        raise fail("unknown-name", f"`{file}` has no profile `{profile}`", help=suggest(profile, names))
    return profile or names[0]
