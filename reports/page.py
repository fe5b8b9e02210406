"""One self-contained HTML page, with no script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from pathlib import Path

import jinja2

from ..conformance.bench.regression import Comparison
from ..conformance.gate.gate import Decision
from ..conformance.judge.records import Run
from . import coverage, profiles, progress, speed, summary
from .readiness import State, readiness
from .step import step

_WIDTH, _HEIGHT = 560, 240
# The kernels of one cause that are in view before a click, in a run of many.
_LISTED = 12
# Plots of error against input, at about 2 kB a curve. Those that are wrong somewhere come first.
_PROFILES = 100


@dataclass(frozen=True)
class Plot:
    """Log-log curves of time against bytes, in pixels from the top left."""

    curves: Mapping[str, Sequence[tuple[float, float, str]]]
    x_ticks: Sequence[tuple[float, str]]
    y_ticks: Sequence[tuple[float, str]]


def _plot(curves: Mapping[str, Sequence[tuple[int, float]]]) -> Plot:
    sizes, times = zip(*((max(size, 1), time) for points in curves.values() for size, time in points), strict=True)
    xs, ys = (range(floor(log10(min(values))), ceil(log10(max(values)) + 1e-9) + 1) for values in (sizes, times))

    def x(size: float) -> float:
        return round((log10(max(size, 1)) - xs[0]) / (len(xs) - 1) * _WIDTH, 1)

    def y(time: float) -> float:
        return round(_HEIGHT - (log10(time) - ys[0]) / (len(ys) - 1) * _HEIGHT, 1)

    return Plot(
        {
            name: [(x(size), y(time), summary.duration(time)) for size, time in points]
            for name, points in curves.items()
        },
        [(x(10**power), f"{10 ** (power % 3)} {('B', 'kB', 'MB', 'GB', 'TB')[min(power // 3, 4)]}") for power in xs],
        [(y(10.0**power), summary.duration(10.0**power)) for power in ys],
    )


def _error_x(column: float) -> int:
    return round((column + 0.5) / (profiles.NAN_COLUMN + 1) * _WIDTH)


def _error_y(ulps: float) -> int:
    return round(_HEIGHT * (1 - profiles.height(ulps) / (len(profiles.LEVELS) - 1)))


def to_html(run: Run, decision: Decision, comparisons: Sequence[Comparison] = ()) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        finalize=lambda value: value if hasattr(value, "__html__") else summary.printable(value),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html.jinja").render(
        run=run,
        decision=decision,
        summary=summary,
        matrices=zip(summary.matrices(run), summary.matrices(run, fold=False), strict=True),
        readiness=readiness(run),
        states=State,
        coverage=coverage,
        progress=progress,
        listed=_LISTED,
        speed=speed,
        step=step(run),
        comparisons=comparisons,
        plots={title: _plot(curves) for title, curves in speed.sweeps(run.results).items()},
        backends=list(dict.fromkeys(row.backend for row in run.results)),
        profiles=profiles,
        errors=sorted(profiles.profiles(run.results).items(), key=lambda item: not any(p.wrong for p in item[1])),
        plotted=_PROFILES,
        error_x=_error_x,
        error_y=_error_y,
        width=_WIDTH,
        height=_HEIGHT,
    )
