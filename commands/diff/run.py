"""Places the same pods under two policies, and says what changes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import Struct
from msgspec.structs import replace as replace_fields

from ...cluster.admission.creator import POD_LEVEL_DROPPED, POD_LEVEL_SINCE
from ...cluster.versions import KubeVersion
from ...configs.common import comparison
from ...core.diagnostics import Diagnostic
from ...dsl.linker import catalog
from ...engine.controllers.scheduling import Progress, quietly
from ...engine.results import Note
from ...engine.scheduler.measurer import measures_of
from ...inputs.profiles import Profiles, narrowed, opened
from ...inputs.request import (
    Inputs,
    Options,
    calls_field,
    check_standard_input,
    forget_unless_read,
    gather,
    with_project,
)
from ..simulate.layout import Packing
from ..simulate.repack import Outcome, Survey, packing_of
from ..simulate.results import Simulation
from ..simulate.run import Tally, in_order, later_orders
from ..simulate.scenario import Scenario, for_scenario, stage
from .causes import Blamer, Move
from .endings import ending_changes


class Counts(Struct, frozen=True):
    changed: int
    moved: int
    no_longer_fit: int
    newly_fit: int


class Comparison(Struct, frozen=True):
    """Both sides' figures in one arrival order."""

    seed: int
    counts: Counts
    base: Outcome
    changed: Outcome


class Diff(Struct, frozen=True):
    base: Simulation
    changed: Simulation
    changes: list[Move]  # in the order of their turns
    counts: Counts
    by_cause: list[tuple[str, str | None, int]]  # kind, rule and pods; the commonest first, and `earlier` last
    base_packing: Packing | None
    packing: Packing | None
    orders: list[Comparison]  # the fields above are for the first


def gather_both(
    options: Options, base: str | Profiles, arguments: Sequence[str], scenario: Scenario
) -> tuple[Inputs, Profiles]:
    """The inputs, with the new policy, and the base policy. A pending pod is placed only if both serve it."""
    options = with_project(options, arguments)
    name = base if isinstance(base, str) else "the base"
    check_standard_input(*options.clusters, *arguments, options.policy, name)
    profile, reference = options.profile, options.policy or name
    before = opened(base) if isinstance(base, str) else base.on
    after = options.profiles.on if options.profiles else opened(reference, options.settings)

    def changed(cluster: KubeVersion) -> Profiles:
        old, new = before(cluster), after(cluster)
        is_for_base = not any(new.by_scheduler) and profile in old.by_scheduler  # only the base is a config
        return new if is_for_base else narrowed(new, reference, profile)

    options = replace(options, reads_more=base not in catalog.shipped() if isinstance(base, str) else True)
    inputs = gather(for_scenario(options, scenario), arguments, scenario.takes_pending, changed)
    old = before(inputs.profiles.cluster)
    forget_unless_read(inputs.snapshot, replace(options, reads_more=calls_field(old)), inputs.profiles)
    if len(old.by_scheduler) > 1 or profile in old.by_scheduler:
        old = narrowed(old, name, profile)
    served = [each for each in inputs.workloads if arguments or profile or all(map(old.serves, each.pods))]
    mismatches = old.mismatches([pod for each in served for pod in each.pods])
    warnings = list(dict.fromkeys([*old.warnings, *old.version.warnings(), *mismatches, *inputs.warnings]))
    warnings = inputs.snapshot.inputs.revised(warnings, [*old.policies, *inputs.profiles.policies])
    if arguments and _is_admitted_apart(inputs, old):
        message = "only one side's API server keeps a pod's own `resources`, and both have the pods of the new side"
        advice = "compare two runs of `simulate`, each with its own `--set version`"
        warnings.append(Diagnostic("not-evaluated", message, help=advice, severity="warning"))
    if left_out := len(inputs.workloads) - len(served):
        message = f"{left_out} pending pods ask for schedulers that the base lacks, and were left out"
        warnings.append(Diagnostic("other-scheduler", message, help="`--profile` judges them all", severity="warning"))
    return replace(inputs, workloads=served, warnings=warnings), old


def _is_admitted_apart(inputs: Inputs, base: Profiles) -> bool:
    before = base.version if base.version.origin == "policy" else base.cluster
    if before.since(POD_LEVEL_SINCE) == inputs.snapshot.version.since(POD_LEVEL_SINCE):
        return False
    new = (pod for pod in inputs.pods if pod.created_at is None)
    return any(POD_LEVEL_DROPPED in pod.remarks or (pod.request_parts and pod.request_parts.pod_level) for pod in new)


def run_diff(
    inputs: Inputs, base: Profiles, scenario: Scenario, survey: Survey | None, progress: Progress = quietly
) -> Diff:
    """`inputs` has the new policy. Both runs get the same cluster and the same arrival orders."""
    staged = stage(inputs, scenario, lambda pod: base.serves(pod) and inputs.profiles.serves(pod))
    as_before = replace(staged, inputs=replace(staged.inputs, profiles=base), rivals=inputs.profiles.policies)
    staged = replace(staged, rivals=base.policies)
    old, old_outcome = in_order(as_before, survey, inputs.seed, Tally(), progress)
    blamer = Blamer(old.placements, base.route)
    new, outcome = in_order(staged, survey, inputs.seed, blamer, progress)
    if not survey and ending_changes(old.ending, new.ending).answer:  # only then is it worth knowing how sure each is
        reviewed = [in_order(each, None, inputs.seed, Tally(), progress, scenario)[0] for each in (as_before, staged)]
        old, new = replace_fields(old, ending=reviewed[0].ending), replace_fields(new, ending=reviewed[1].ending)
    new.notes.extend(_unlike_measures(base, inputs.profiles))
    changes = list(blamer.changes(new.placements))
    causes = Counter((c.cause.kind, None if c.cause.kind == "earlier" else c.cause.rule) for c in changes)
    by_cause = sorted(((*cause, n) for cause, n in causes.most_common()), key=lambda each: each[0] == "earlier")
    orders = [Comparison(inputs.seed, _counts(old, new), old_outcome, outcome)]
    later = zip(later_orders(as_before, survey, progress), later_orders(staged, survey, progress), strict=True)
    for (before, old_outcome), (after, outcome) in later:
        orders.append(Comparison(inputs.seed + len(orders), _counts(before, after), old_outcome, outcome))
    packings = packing_of(survey, [each.base for each in orders]), packing_of(survey, [each.changed for each in orders])
    return Diff(old, new, changes, orders[0].counts, by_cause, *packings, orders)


def _unlike_measures(base: Profiles, changed: Profiles) -> Iterator[Note]:
    old, new = measures_of(base.policies), measures_of(changed.policies)
    for name, (policy, rule) in new.items():
        if name in old and comparison.Comparison(policy, old[name][0]).changed_keys(rule, old[name][1]):
            yield Note("info", f"The two policies compute the measure {name} differently, and each side has its own.")


def _counts(old: Simulation, new: Simulation) -> Counts:
    """A pod that only one run came to create has no node in the other."""
    before, after = ({each.pod: each.node for each in run.placements} for run in (old, new))
    moves = [(before.get(pod), after.get(pod)) for pod in before | after if before.get(pod) != after.get(pod)]
    lost, gained = sum(to is None for _, to in moves), sum(origin is None for origin, _ in moves)
    return Counts(len(moves), len(moves) - lost - gained, lost, gained)
