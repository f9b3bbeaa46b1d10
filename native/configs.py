"""A scheduler's own config, as policy text."""

from dataclasses import dataclass

from ..core.diagnostics import Diagnostic, InputError, Label, Source
from .drafts import Draft
from .finding import find_configs
from .koordinator_config import SLO_CONTROLLER
from .kube_config import KUBE_SCHEDULER
from .values import shown
from .volcano_config import VOLCANO
from .writing import policy_text

DIALECTS = (KUBE_SCHEDULER, SLO_CONTROLLER, VOLCANO)


@dataclass(frozen=True)
class Profile:
    scheduler_name: str
    text: str


@dataclass(frozen=True)
class Translation:
    profiles: list[Profile]
    warnings: list[Diagnostic]


def translate(source: Source) -> Translation | None:
    """None if the file holds no native config. Raises InputError with every error in it."""
    if source.name.endswith(".policy"):
        return None
    found: list[Diagnostic] = []
    drafts = [draft for dialect, config in find_configs(source, DIALECTS, found) for draft in dialect.read(config)]
    found += _repeated_names(drafts)
    # A YAML alias brings one place up more than once.
    found = sorted(dict.fromkeys(found), key=lambda diagnostic: diagnostic.span.start if diagnostic.span else 0)
    if errors := [diagnostic for diagnostic in found if diagnostic.severity == "error"]:
        raise InputError(*errors)
    if not drafts:
        return None
    return Translation([Profile(draft.scheduler_name, policy_text(draft)) for draft in drafts], found)


def _repeated_names(drafts: list[Draft]) -> list[Diagnostic]:
    first = {draft.scheduler_name: draft for draft in reversed(drafts)}
    return [
        Diagnostic(
            "duplicate-key",
            f"two profiles are named {shown(draft.scheduler_name)}",
            draft.span,
            "give each its own `schedulerName`",
            labels=(Label(first[draft.scheduler_name].span, "the first"),),
        )
        for draft in drafts
        if draft.scheduler_name and first[draft.scheduler_name] is not draft
    ]
