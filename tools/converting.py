"""From a native config to policy text, and back."""

from collections.abc import Sequence
from dataclasses import replace

from ..core.diagnostics import Diagnostic, fail, quoted, suggest
from ..core.files import STDIN, read_source
from ..native.configs import joined_text, translate
from ..native.exporting import TARGETS, Export, export
from ..native.koordinator_config import NAME as SLO_CONTROLLER
from .policies import load_profiles
from .project import FILE_NAME, find_project


def import_config(path: str, profile: str | None) -> tuple[str, list[Diagnostic]]:
    """The policy text, and the warnings about the config."""
    source = read_source(path)
    if not (translation := translate(source)):
        mend = f"give a KubeSchedulerConfiguration, a Volcano config, a ConfigMap that holds one, or {SLO_CONTROLLER}"
        raise fail("wrong-type", f"`{source.name}` holds no scheduler config", help=mend)
    if profile is None and (text := joined_text(translation.profiles)):
        return text, translation.warnings
    texts = {each.scheduler_name or SLO_CONTROLLER: each.text for each in translation.profiles}
    return texts[_chosen(source.name, list(texts), profile)], translation.warnings


def export_policy(
    reference: str, target: str | None, settings: Sequence[str], merge: str | None, profile: str | None
) -> Export:
    if not (target := target or find_project().target):
        mend = f"give `--to` with one of {quoted(TARGETS)}, or set `target` in {FILE_NAME}"
        raise fail("usage", "there is no target to export to", help=mend)
    if reference == merge == STDIN:
        raise fail("usage", "standard input can be read only once", help="give a file to `--merge`")
    loaded = load_profiles(reference, settings)
    names = {name or SLO_CONTROLLER: name for name in loaded.by_scheduler}
    name = names[_chosen(reference, list(names), profile if len(names) > 1 else None)]
    written_as = name if len(names) > 1 else profile or name
    result = export(loaded.by_scheduler[name], target, read_source(merge) if merge else None, written_as or None)
    return replace(result, warnings=loaded.warnings + result.warnings)


def _chosen(file: str, names: list[str], profile: str | None) -> str:
    if profile is None and len(names) > 1:
        raise fail("usage", f"`{file}` has several profiles", help=f"pick one of {quoted(names)} with `--profile`")
    if profile is not None and profile not in names:
        raise fail("unknown-name", f"`{file}` has no profile `{profile}`", help=suggest(profile, names))
    return profile or names[0]
