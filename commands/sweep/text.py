"""A sweep's table, as text and CSV."""

from collections.abc import Iterator

from msgspec.structs import asdict
from rich.text import Text

from ...engine.results import Reading
from ...report.csv import as_csv
from ...report.explanation import note_lines, policy_fact, sampled_line
from ...report.findings import BAD, GOOD, Remark
from ...report.measures import shown
from ...report.terminal import Part, counted, failure_lines, fitted, heading, left_out, line, shortened, table
from .results import Run, Sweep

LONGEST_VALUE, MOST_REASONS = 40, 5
FAILED = "failed"


def figures(run: Run) -> dict[str, Reading]:
    """Its measures and the plain numbers of its summary, by their columns in CSV. Only a measure's has a dot."""
    fields = asdict(run.summary) if run.summary else {}
    return {
        **{f"mean_measures.{name}": each for name, each in run.mean_measures.items()},
        **{f"measures.{name}": each for name, each in run.measures.items()},
        **{name: Reading(value) for name, value in fields.items() if isinstance(value, int | float)},
    }


def columns(sweep: Sweep) -> list[str]:
    return list(dict.fromkeys(name for run in sweep.runs for name in figures(run)))


def changing_columns(sweep: Sweep) -> list[str]:
    rows = [figures(run) for run in sweep.runs if run.summary]
    return [name for name in columns(sweep) if len({row.get(name) for row in rows}) > 1]


def title(column: str) -> str:
    group, dot, name = column.partition(".")
    return "mean " * (group == "mean_measures") + name if dot else column.replace("_", " ")


def sweep_lines(sweep: Sweep, source: str, width: int) -> Iterator[Text]:
    yield from fitted(_heading(sweep, source, width), width)
    yield line()
    yield from _table(sweep)
    yield from fitted(_footing(sweep, width), width)


def headline(sweep: Sweep) -> tuple[str, str]:
    """With its tone."""
    failed, runs = len(sweep.failed), counted(len(sweep.runs), "run")
    return (f"{failed:,} of {runs} failed", BAD) if failed else (runs, GOOD)


def facts(sweep: Sweep) -> list[str]:
    return ["replay" if sweep.is_replay else "simulate", policy_fact(sweep.policies)]


def _heading(sweep: Sweep, source: str, width: int) -> Iterator[Text]:
    answer, tone = headline(sweep)
    yield from heading((answer, f"bold {tone}"), [*facts(sweep), source], width)
    yield from caveat_lines(sweep, width)


def caveat_lines(sweep: Sweep, width: int) -> Iterator[Text]:
    yield from failure_lines(sweep.failure)
    yield from note_lines(sweep.notes, width)
    if sampled := sum(run.sampled for run in sweep.runs):
        yield sampled_line(f" in {counted(sampled, 'run')}")


def run_rows(sweep: Sweep) -> list[list[str]]:
    """Headings, and a row for each run. Figures that are the same in every run are left out, so that it fits."""
    changing, has_seeds = changing_columns(sweep), len({run.seed for run in sweep.runs}) > 1
    rows = [[*(name for name, _ in sweep.runs[0].axes), *["seed"] * has_seeds, *map(title, changing)]]
    for run in sweep.runs:
        found = figures(run)
        results = [_shown(name, found[name]) for name in changing] if run.summary else [FAILED]
        rows.append([*(value for _, value in run.axes), *[str(run.seed)] * has_seeds, *results])
    return rows


def constants(sweep: Sweep) -> list[Remark]:
    changing, first = changing_columns(sweep), next((figures(run) for run in sweep.runs if run.summary), {})
    same = ", ".join(f"{title(name)} {_shown(name, value)}" for name, value in first.items() if name not in changing)
    return [Remark("In every run that finished" if sweep.failed else "In every run", same)] if same else []


def failures(sweep: Sweep) -> list[tuple[str, str]]:
    """Which runs, and why."""
    by_reason: dict[str, list[Run]] = {}
    for run in sweep.failed:
        by_reason.setdefault(run.error or "", []).append(run)
    return [(first.label + f" and {len(rest):,} more" * bool(rest), why) for why, (first, *rest) in by_reason.items()]


def _table(sweep: Sweep) -> list[Text]:
    (headings, *runs), params = run_rows(sweep), len(sweep.runs[0].axes)
    rows: list[list[Part]] = [[(head, "dim") for head in headings]]
    for run in runs:
        values = [(shortened(value, LONGEST_VALUE), "cyan") for value in run[:params]]
        rows.append([*values, *((each, "bold red" * (each == FAILED)) for each in run[params:])])
    return table(rows, right=range(params, len(headings)))


def _footing(sweep: Sweep, width: int) -> Iterator[Text]:
    for same in constants(sweep):
        yield from (line(), line((f"  {same.heading}: ", "dim"), same.text))
    failed = failures(sweep)
    yield from [line()] * bool(failed)
    for which, reason in failed[:MOST_REASONS]:
        yield line("  ", (FAILED, "bold red"), f" {which}: {shortened(reason, 3 * width)}")
    yield from left_out(len(failed), MOST_REASONS, "reason")


def _shown(column: str, figure: Reading) -> str:
    if "." in column:
        return shown(figure)
    return f"{figure.value:,}" if isinstance(figure.value, int) else f"{figure.value:,.2f}"


def sweep_csv(sweep: Sweep) -> str:
    first, names = sweep.runs[0], sorted(columns(sweep), key=lambda name: "." in name)
    rows: list[list[object]] = [
        [*["policy"] * bool(first.policy), *(f"params.{name}" for name in first.params), "seed", *names, "error"]
    ]
    for run in sweep.runs:
        found = figures(run)
        results = (found[name].value if name in found else None for name in names)
        rows.append([*(value for _, value in run.axes), run.seed, *results, run.error])
    return as_csv(rows)
