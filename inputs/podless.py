"""Asks Volcano's policy about the PodGroups that have no pods yet."""

from collections.abc import Sequence

from msgspec import Struct

from ..cluster.kinds.schedulers.volcano_groups import scheduler_names
from ..cluster.model import Pod, Snapshot
from ..cluster.workloads.shortfalls import Shortfall
from ..core.diagnostics import Diagnostic
from ..engine.fixes.admission import admission_fix
from ..engine.results import Note
from ..engine.scheduler.placer import Placer
from ..engine.scheduler.podless_groups import podless, shortfalls_of
from ..engine.scheduler.turns import has_jobs
from ..engine.scheduler.unread_kinds import undumped_jobs
from .profiles import Profiles, default_profiles


class Podless(Struct):
    found: list[Shortfall] = []
    notes: list[Note] = []
    warnings: list[Diagnostic] = []


def stand_ins(snapshot: Snapshot) -> list[Pod]:
    """A pod of Volcano's, if some group waits for its pods. It has that scheduler's policy loaded."""
    return [Pod("", "", scheduler_name=scheduler_names(snapshot.coverage)[0])] if podless(snapshot) else []


def podless_in(snapshot: Snapshot, named: Profiles | None, settings: Sequence[str], now: int | None) -> Podless:
    """`named` is what `-p` gave."""
    if not (groups := podless(snapshot)):
        return Podless()
    (model,) = stand_ins(snapshot)
    profiles = named or default_profiles([model], settings, snapshot)
    if not ((profiles.serves(model) or len(profiles.by_scheduler) == 1) and has_jobs(profiles.route(model))):
        what = "the admission of PodGroups that have no pods yet, since the policy has no queues"
        return Podless(notes=[Note("not_evaluated", what)])
    found = list(shortfalls_of(groups, Placer(snapshot, (), profiles.route, now), model, admission_fix))
    notes = [*profiles.origins(with_assumed=True), *undumped_jobs(snapshot)]
    return Podless(found, notes, profiles.warnings)
