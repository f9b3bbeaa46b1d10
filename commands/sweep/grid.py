"""What `--vary` means: the values of each param, and their combinations."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from ...core.diagnostics import Diagnostic, InputError, Source, Span, fail

MOST_RUNS = 1000
_EXAMPLE = "for example `--vary sample=10%,50%`"
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|(?<!\w)'[^']*'|["()\[\]{},]""")

Params = dict[str, str]  # as typed


@dataclass(frozen=True)
class Grid:
    axes: dict[str, list[str]]
    seeds: range
    policies: Sequence[str] = ()  # their labels, where several are compared

    @property
    def combinations(self) -> list[Params]:
        """The last param changes fastest."""
        return [dict(zip(self.axes, values, strict=True)) for values in product(*self.axes.values())]


def as_settings(params: Params) -> list[str]:
    return [f"{name}={value}" for name, value in params.items()]


def read_grid(
    varied: Sequence[str], settings: Sequence[str], first_seed: int, seeds: int, policies: Sequence[str] = ()
) -> Grid:
    if twice := next((each for each in policies if policies.count(each) > 1), None):
        raise fail("duplicate-key", f"the policy `{twice}` is given twice", help="`--seeds` repeats a run")
    axes: dict[str, list[str]] = {}
    fixed = {setting.partition("=")[0].strip() for setting in settings}
    for text in varied:
        whole = Span(Source("--vary", text), 0, len(text))
        name, equals, _ = text.partition("=")
        if not (equals and name.strip()):
            raise fail("syntax", "`--vary` takes `name=a,b`", whole, _EXAMPLE)
        values, name = list(_values(whole.source, len(name) + 1)), name.strip()
        if name in axes:
            raise fail("duplicate-key", f"`{name}` is varied twice", whole, "list all its values in one `--vary`")
        if name in fixed:
            raise fail("duplicate-key", f"`{name}` is both set and varied", whole, "remove its `--set`")
        if len(set(values)) < len(values):
            raise fail("duplicate-key", f"`{name}` has a value twice", whole, "`--seeds` repeats a run")
        axes[name] = values
    if not axes and seeds == 1 and len(policies) < 2:
        raise fail(
            "usage", "there is nothing to sweep over", help=f"add `--seeds`, a second `-p` or `--vary`, {_EXAMPLE}"
        )
    if (runs := prod(map(len, axes.values())) * seeds * max(len(policies), 1)) > MOST_RUNS:
        message = f"this grid has {runs:,} runs, and the limit is {MOST_RUNS:,}"
        raise fail("limit", message, help="use fewer values or seeds, or split the sweep")
    return Grid(axes, range(first_seed, first_seed + seeds), policies if len(policies) > 1 else ())


def _values(source: Source, start: int) -> Iterator[str]:
    """A comma inside brackets or quotes belongs to its value."""
    opened: list[Span] = []
    for token in _TOKEN.finditer(source.text, start):
        span = Span(source, *token.span())
        if token[0] == "," and not opened:
            yield _value(Span(source, start, span.start))
            start = span.end
        elif token[0] in ("(", "[", "{", '"'):
            opened.append(span)
        elif token[0] in (")", "]", "}") and opened:
            opened.pop()
    if opened:
        raise fail("syntax", f"`{opened[0].text}` is never closed", opened[0], "close it, and quote the whole option")
    yield _value(Span(source, start, len(source.text)))


def _value(span: Span) -> str:
    if not span.text.strip():
        raise fail("syntax", "a value is missing", span, f"write no space or end after a comma, {_EXAMPLE}")
    return span.text.strip()


def check_values(grid: Grid, load: Callable[[Sequence[str]], object]) -> None:
    """A param's range may depend on another param, so a value also passes if one of its combinations does."""

    def problems(params: Params) -> list[Diagnostic]:
        try:
            load(as_settings(params))
        except InputError as error:
            return list(error.diagnostics)
        return []

    for name, values in grid.axes.items():
        for value in values:
            found = problems({name: value})
            is_range = all(each.code == "out-of-range" for each in found)
            if found and (not is_range or all(problems(each) for each in grid.combinations if each[name] == value)):
                raise InputError(*(_as_varied(each, f"{name}={value}") for each in found))


def _as_varied(found: Diagnostic, setting: str) -> Diagnostic:
    if found.span is None or found.span.source.text != setting:
        return found
    return replace(found, span=Span(Source("--vary", setting), found.span.start, found.span.end))
