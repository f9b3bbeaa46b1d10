"""A function for each command. Results are the documents that `-o json` prints."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, TypedDict, Unpack

from ..cluster.workloads.manifests import Manifests
from ..commands.diff import json as diff_json
from ..commands.diff.run import gather_both, run_diff
from ..commands.evaluate import json as eval_json
from ..commands.evaluate import run as evaluating
from ..commands.explain import json as explain_json
from ..commands.explain.question import question_of
from ..commands.replay import json as replay_json
from ..commands.replay.run import gather_timeline, run_replay
from ..commands.simulate import json as simulate_json
from ..commands.simulate import run as simulating
from ..commands.simulate.command import How, scenario_options
from ..commands.simulate.repack import survey_for
from ..commands.simulate.scenario import Scenario, gather_for
from ..commands.sweep import json as sweep_json
from ..commands.sweep import run as sweeping
from ..commands.sweep.command import MOST_JOBS, runner_for
from ..commands.sweep.grid import read_grid
from ..console.option_groups import manifest_options
from ..console.options import MOST_SEEDS
from ..core.diagnostics import fail, suggest
from ..report.json import as_text
from . import arguments
from .arguments import Document, Documents, Texts
from .loading import PolicyLike, SnapshotLike, call, count, input_files, labelled, options_of, policy_of

Result = dict[str, Any]
Time = datetime | str | None
Inputs = Mapping[str, Any] | None  # by name: a path, a list of dicts, a dict or a DataFrame


class Change(TypedDict, total=False):
    """The options of these names."""

    repack: bool
    without_nodes: Texts
    how: str | None
    add_nodes: Texts
    namespace: str | None
    as_new: bool
    replicas: int | str | None


def explain(
    pod: Document | None,
    snapshot: SnapshotLike,
    policy: PolicyLike | None = None,
    *,
    now: Time = None,
    seed: int = 0,
    inputs: Inputs = None,
    node: str | None = None,
) -> Result:
    """`pod` is a manifest, or a name such as `shop/web-abc` or `deploy/web`. None asks what is waiting."""
    named = [] if pod is None else [arguments.file("pod", pod, "a name, a path, text, a dict or None")]
    with call(*named, *input_files(inputs)):
        question = question_of(options_of(snapshot, policy, now, seed, inputs), named, None, False)
        given, result = question.answer(arguments.optional_text("node", node))
    return _plain(explain_json.document(result, given.warnings + result.warnings, given.version))


def simulate(
    workloads: Documents,
    snapshot: SnapshotLike,
    policy: PolicyLike | None = None,
    *,
    now: Time = None,
    seed: int = 0,
    inputs: Inputs = None,
    seeds: int = 1,
    without_each: str | None = None,
    **change: Unpack[Change],
) -> Result:
    """Places many pods in turn. With `[]` as the workloads, they are the snapshot's pending pods."""
    with call(*(named := arguments.files("workloads", workloads)), *input_files(inputs)):
        scenario, manifests = _staging(change, arguments.optional_text("without_each", without_each))
        options = replace(options_of(snapshot, policy, now, seed, inputs), manifests=manifests)
        given = gather_for(scenario, options, named)
        survey = survey_for(given, scenario, count("seeds", seeds, MOST_SEEDS), None)
        result, packing = simulating.run(given, scenario, survey)
    return _plain(simulate_json.document(result, packing, given.warnings + result.warnings, given.version))


def diff(
    workloads: Documents,
    snapshot: SnapshotLike,
    policy: PolicyLike,
    *,
    base: PolicyLike,
    now: Time = None,
    seed: int = 0,
    inputs: Inputs = None,
    seeds: int = 1,
    **change: Unpack[Change],
) -> Result:
    """Places the same pods under `base` and under `policy`, and says what changes."""
    with call(*(named := arguments.files("workloads", workloads)), *input_files(inputs)):
        scenario, manifests = _staging(change)
        options = replace(options_of(snapshot, policy_of("policy", policy), now, seed, inputs), manifests=manifests)
        given, old = gather_both(options, policy_of("base", base), named, scenario)
        result = run_diff(given, old, scenario, survey_for(given, scenario, count("seeds", seeds, MOST_SEEDS), None))
    warnings = list(dict.fromkeys(given.warnings + result.base.warnings + result.changed.warnings))
    return _plain(diff_json.document(result, None, warnings, old.version, given.version))


def sweep(
    workloads: Documents,
    snapshot: SnapshotLike,
    policy: PolicyLike | list[PolicyLike] | None = None,
    *,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seeds: int = 1,
    replay: Any = (),
    jobs: int | None = None,
    dask: str | None = None,
    with_secrets: bool = False,
    now: Time = None,
    seed: int = 0,
    inputs: Inputs = None,
    **change: Unpack[Change],
) -> Result:
    """A run for each policy of a list, each combination of `vary`, and each seed. `replay` is a timeline."""
    named, timelines = arguments.files("workloads", workloads), arguments.timelines("replay", replay)
    with call(*named, *timelines, *input_files(inputs)):
        scenario, manifests = _staging(change)
        compared = labelled(policy) if isinstance(policy, list | tuple) and policy else {}
        options = options_of(snapshot, next(iter(compared.values()), policy), now, seed, inputs)
        grid = read_grid(list(arguments.varied(vary)), (), options.seed, count("seeds", seeds, MOST_SEEDS), [*compared])
        processes = None if jobs is None else count("jobs", jobs, MOST_JOBS)
        given, result = sweeping.run(
            replace(options, manifests=manifests),
            named,
            scenario,
            timelines,
            grid,
            runner_for(processes, arguments.optional_text("dask", dask)),
            is_remote=dask is not None,
            with_secrets=arguments.flag("with_secrets", with_secrets),
            loaded=compared if grid.policies else None,
        )
    return _plain(sweep_json.document(result, given.warnings + result.warnings, given.version))


def replay(
    timeline: Any, snapshot: SnapshotLike, policy: PolicyLike | None = None, *, seed: int = 0, inputs: Inputs = None
) -> Result:
    """Runs a timeline: a path, text, a dict, a DataFrame with a row for each pod, or a list of those."""
    with call(*(named := arguments.timelines("timeline", timeline)), *input_files(inputs)):
        given, events = gather_timeline(options_of(snapshot, policy, None, seed, inputs), named)
        result = run_replay(given.snapshot, events, given.profiles, given.seed)
    return _plain(replay_json.document(result, given.warnings + result.warnings, given.version))


def eval(
    expression: str,
    snapshot: SnapshotLike,
    policy: PolicyLike | None = None,
    *,
    pod: Document | None = None,
    node: str | None = None,
    now: Time = None,
    seed: int = 0,
    inputs: Inputs = None,
) -> Result:
    """It may use the policy's definitions. If it reads `node`, it has a result for every node."""
    subject = None if pod is None else arguments.file("pod", pod, "a name, a path, text or a dict")
    with call(*filter(None, [subject]), *input_files(inputs)):
        options = replace(options_of(snapshot, policy, now, seed, inputs), manifests=Manifests())
        source, name = arguments.text("expression", expression), arguments.optional_text("node", node)
        return _plain(eval_json.document(evaluating.run(options, source, subject, name)))


def _staging(change: Change, without_each: str | None = None) -> tuple[Scenario, Manifests]:
    for key in sorted(change.keys() - Change.__optional_keys__):
        advice = suggest(key, [*Change.__optional_keys__, "now", "seed", "seeds", "inputs"], most_listed=0)
        raise TypeError(
            f"there is no argument `{key}`; {advice or 'a param is changed with `load_policy(params=...)`'}"
        )
    how, replicas = arguments.optional_text("how", change.get("how")), change.get("replicas")
    if how is not None and how not in list(How):
        raise fail("usage", f"`how` cannot be `{how}`", help=suggest(how, [each.value for each in How]))
    scenario = scenario_options(
        arguments.flag("repack", change.get("repack", False)),
        arguments.texts("without_nodes", change.get("without_nodes", ())),
        without_each,
        How(how) if how else None,
        arguments.texts("add_nodes", change.get("add_nodes", ())),
    )
    return scenario, manifest_options(
        arguments.optional_text("namespace", change.get("namespace")),
        arguments.flag("as_new", change.get("as_new", False)),
        replicas if isinstance(replicas, str | None) else str(arguments.whole("replicas", replicas)),
    )


def _plain(document: object) -> Result:
    plain: Result = json.loads(as_text(document))
    return plain
