"""Plots as inline SVG. Only this module imports the `html` extra."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import isnan

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..engine.results import Allocation
from .terminal import printable, shortened

WIDTH, LONGEST_LABEL, MOST_LABELLED = 9.6, 44, 12
BLUE, GREY = "#0072b2", "#9aa3ad"
_STYLE = {
    "svg.hashsalt": "schedpolicy",  # the same ids every time
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e8ebee",
    "legend.frameon": False,
}
Curve = tuple[Sequence[float], Sequence[float]]


@contextmanager
def _figure(height: float) -> Iterator[Figure]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure((WIDTH, height), layout="constrained")


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return text.getvalue()[text.getvalue().index("<svg") :]


def _plain(text: str) -> str:
    return shortened(printable(text), LONGEST_LABEL)


def _ticks(values: Sequence[float]) -> MaxNLocator:
    return MaxNLocator(4, integer=all(isinstance(value, int) for value in values), min_n_ticks=1)


def allocation_plot(before: Mapping[str, Allocation], after: Mapping[str, Allocation], names: Sequence[str]) -> str:
    with _figure(2.8 * -(-len(names) // 2)) as figure:
        for index, name in enumerate(names, 1):
            axes = figure.add_subplot(-(-len(names) // 2), 2, index)
            for allocation, side, shift, colour in ((before, "base", 0.3, GREY), (after, "new", 0.7, BLUE)):
                counts = allocation[name].histogram
                step = 100 / len(counts)
                middles = [(number + shift) * step for number in range(len(counts))]
                axes.bar(middles, counts, 0.4 * step, color=colour, label=side)
            axes.set(title=_plain(name), xlabel="% of the node requested", ylabel="nodes", xticks=range(0, 101, 10))
            axes.yaxis.set_major_locator(_ticks([0]))
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
        return _svg(figure)


def time_plot(panels: Mapping[str, Mapping[str, Curve]], unit: str) -> str:
    """A panel for each title. A value holds until the next one."""
    with _figure(0.5 + 1.9 * len(panels)) as figure:
        column = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
        for axes, (title, curves) in zip(column, panels.items(), strict=True):
            lines = [
                axes.step(*curve, where="post", linestyle=("-", "--", "-.", ":")[index % 4], clip_on=False)[0]
                for index, curve in enumerate(curves.values())
            ]
            axes.legend(lines, list(map(_plain, curves)), loc="upper left", bbox_to_anchor=(1, 1))
            values = [value for _, each in curves.values() for value in each if not isnan(value)]
            axes.set(title=_plain(title), ylim=(min([0, *values]), 1.08 * (max([0, *values]) or 1)))
            axes.yaxis.set_major_locator(_ticks(values))
        column[-1].set_xlabel(f"{unit} from the start")
        return _svg(figure)


def rows_plot(labels: Sequence[str], measures: Mapping[str, Sequence[float]]) -> str:
    """A panel for each measure, and a dot for each run. Runs with one label share a row."""
    rows = list(dict.fromkeys(labels))
    with _figure(0.9 + 0.28 * len(rows)) as figure:
        panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
        for axes, (title, values) in zip(panels, measures.items(), strict=True):
            axes.plot(values, list(map(rows.index, labels)), "o", color=BLUE, alpha=0.75)
            axes.set(title=_plain(title), xmargin=0.15)
            axes.xaxis.set_major_locator(_ticks(values))
        panels[0].set_yticks(range(len(rows)), list(map(_plain, rows)))
        panels[0].set_ylim(len(rows) - 0.5, -0.5)
        return _svg(figure)


def trade_off_plot(labels: Sequence[str], measures: Mapping[str, Sequence[float]]) -> str:
    """One measure against another, with a dot for each run."""
    (across, xs), (up, ys) = measures.items()
    with _figure(3.6) as figure:
        axes = figure.add_subplot(xlabel=_plain(across), ylabel=_plain(up))
        by_point: dict[tuple[float, float], list[str]] = {}
        for label, point in zip(labels, zip(xs, ys, strict=True), strict=True):
            if not any(map(isnan, point)):
                by_point.setdefault(point, []).append(label)
        if len(by_point) > MOST_LABELLED:
            axes.plot(xs, ys, "o", color=BLUE, alpha=0.6)
        else:
            _keyed_points(axes, by_point)
        axes.margins(0.1)
        axes.xaxis.set_major_locator(_ticks(xs))
        axes.yaxis.set_major_locator(_ticks(ys))
        return _svg(figure)


def _keyed_points(axes: Axes, by_point: Mapping[tuple[float, float], list[str]]) -> None:
    """A legend, since labels beside near points would overlap."""
    markers = [axes.plot(*point, "osD^vPX"[index % 7], markersize=8)[0] for index, point in enumerate(by_point)]
    groups = [list(dict.fromkeys(labels)) for labels in by_point.values()]
    names = [_plain(first) + (f" and {len(rest)} more" if rest else "") for first, *rest in groups]
    axes.legend(markers, names, loc="upper left", bbox_to_anchor=(1, 1))
