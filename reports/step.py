"""Where a traced step's time goes: each timed row, weighted by its count of launches."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..conformance.judge.records import Run
from .summary import duration


@dataclass(frozen=True)
class Step:
    heading: Sequence[str]
    #: A row for each kernel, the costliest first, and then the total.
    rows: Sequence[Sequence[str]]
    notes: Sequence[str]


def step(run: Run) -> Step | None:
    """The first backend is the one in use. Another takes its place wherever it has a time."""
    counted = [row for row in run.results if row.count]
    timed = {row.backend for row in counted if row.timing}
    backends = [each for each in dict.fromkeys([*run.environment.devices, *sorted(timed)]) if each in timed]
    if not backends:
        return None
    first, *others = backends
    times = {row.key: row.count * row.timing.median_s for row in counted if row.timing}
    spent: dict[str, dict[str, float]] = {each: defaultdict(float) for each in backends}
    launches, lacking = Counter[str](), Counter[str]()
    for row in (row for row in counted if row.backend == first):
        if row.timing is None:
            lacking[first] += row.count
            continue
        launches[row.kernel] += row.count
        for each in backends:
            key = each, *row.key[1:]
            spent[each][row.kernel] += times.get(key, times[row.key])
            lacking[each] += row.count * (key not in times)
    total = sum(spent[first].values())

    def cells(title: str, kernels: Sequence[str]) -> list[str]:
        own, *rest = (sum(spent[each][kernel] for kernel in kernels) for each in backends)
        savings = (cell for time in rest for cell in (duration(time), _signed(own - time)))
        return [
            title,
            f"{sum(launches[kernel] for kernel in kernels):,}",
            duration(own),
            f"{own / total:.1%}",
            *savings,
        ]

    notes = [f"the traced launches take {duration(total)} on {first}, in kernels alone"]
    notes += [f"that leaves out {lacking[first]:,} launches, which have no time there"] * bool(lacking[first])
    for each in others:
        saved = total - sum(spent[each].values())
        kept = f"; {lacking[each]:,} launches have no time there, and stay on {first}" * bool(lacking[each])
        verb = "save" if saved >= 0 else "add"
        notes.append(f"{each} would {verb} {duration(abs(saved))} ({abs(saved) / total:.0%}){kept}")
    kernels = sorted(launches, key=spent[first].__getitem__, reverse=True)
    heading = ["kernel", "launches", first, "share", *(cell for each in others for cell in (each, "saves"))]
    return Step(heading, [*(cells(kernel, [kernel]) for kernel in kernels), cells("total", kernels)], notes)


def _signed(seconds: float) -> str:
    return f"{'-' * (seconds < 0)}{duration(abs(seconds))}" if seconds else ""
