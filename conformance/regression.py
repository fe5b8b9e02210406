"""What timing samples say: how sure the median is, and whether one set is slower than another."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from .gate import Decision, Exit
from .records import Result, Timing

#: Midway, as a ratio, between no change and the 1.5 times that must be caught.
THRESHOLD = 0.22
#: The uncertainty of the median at which sampling stops, and past which the machine is called noisy.
STABLE, NOISY = 0.02, 0.08
_SIGNIFICANT = 0.01
# NumPy kernels slowed by at most this power of the fixed loop's slowing, on a core that a neighbour shared at times.
_COMPUTE_SENSITIVITY = 0.6
# A slower row is measured the least times if those agree this closely, and the most otherwise.
_LEAST_LOOKS, _MOST_LOOKS, _AGREEING = 3, 6, 1.1


class Change(StrEnum):
    FASTER = "faster"
    SLOWER = "slower"
    SAME = "same"
    UNCLEAR = "unclear"
    #: In the baseline, but not timed now.
    MISSING = "missing"
    #: Timed now, but not in the baseline.
    NEW = "new"


@dataclass(frozen=True)
class Comparison:
    row: Result
    change: Change
    #: This row's median over the baseline's.
    ratio: float | None = None
    baseline_s: float | None = None
    drift: tuple[float, float] = (1.0, 1.0)


def uncertainty(samples: Sequence[float]) -> float:
    """Half the 95% confidence interval of the median, from order statistics, as a share of the median."""
    ordered, count = sorted(samples), len(samples)
    low = max(0, int(count / 2 - 0.98 * count**0.5))
    return (ordered[count - 1 - low] - ordered[low]) / 2 / max(ordered[count // 2], 1e-12)


def spread(samples: Sequence[float]) -> float:
    """Half the interquartile range, as a share of the median."""
    low, middle, high = np.quantile(samples, [0.25, 0.5, 0.75])
    return float((high - low) / 2 / max(middle, 1e-12))


def drift(now: Timing, before: Timing) -> tuple[float, float]:
    """The least and the most by which the machine's own pace may have multiplied a time. 1 lies between them."""
    paces = (
        (now.pace_compute_s, before.pace_compute_s, _COMPUTE_SENSITIVITY),
        (now.pace_memory_s, before.pace_memory_s, 1),
    )
    factors = [1.0, *((new / old) ** power for new, old, power in paces if new and old)]
    return min(factors), max(factors)


def change(now: Timing, before: Timing, threshold: float, drifted: tuple[float, float]) -> Change:
    """A change must pass the threshold whatever the drift, and a Mann-Whitney test. "Same" must be sure not to."""
    from scipy.stats import mannwhitneyu

    ratio = now.median_s / before.median_s
    most, least = (ratio / factor for factor in drifted)
    if max(least, 1 / most) > 1 + threshold:
        significant = mannwhitneyu(now.samples_s, before.samples_s)[1] < _SIGNIFICANT  # type: ignore
        return Change.UNCLEAR if not significant else Change.SLOWER if ratio > 1 else Change.FASTER
    doubt = float(np.hypot(uncertainty(now.samples_s), uncertainty(before.samples_s)))
    return Change.SAME if max(most, 1 / least) * (1 + doubt) <= 1 + threshold else Change.UNCLEAR


def work_of(row: Result) -> tuple[str, ...]:
    """All that identifies a timed row's work, whichever backend did it."""
    timing = row.timing
    assert timing is not None
    details = [timing.threads, timing.shapes, timing.attrs, timing.outputs, timing.cold]
    return row.kernel, row.case, row.dtype, json.dumps(details, sort_keys=True)


def _compared(row: Result, before: Result | None, threshold: float, same_run: bool = False) -> Comparison:
    if before is None or before.timing is None or row.timing is None:
        return Comparison(row, Change.NEW)
    ratio = row.timing.median_s / before.timing.median_s
    drifted = (1.0, 1.0) if same_run else drift(row.timing, before.timing)
    return Comparison(
        row, change(row.timing, before.timing, threshold, drifted), ratio, before.timing.median_s, drifted
    )


def with_baseline(rows: Sequence[Result], baseline: Sequence[Result], threshold: float) -> list[Comparison]:
    saved = {(row.backend, *work_of(row)): row for row in baseline if row.timing}
    found = [_compared(row, saved.pop((row.backend, *work_of(row)), None), threshold) for row in rows if row.timing]
    return found + [Comparison(row, Change.MISSING) for row in saved.values()]


class Looks:
    """The measurements of one row against a baseline. One that clears it is final, since noise only adds time."""

    def __init__(self, row: Result, baseline: Sequence[Result], threshold: float) -> None:
        self.rows, self._baseline, self._threshold = [row], baseline, threshold

    def _suspect(self) -> list[Comparison]:
        """Every look, or none if the last one is not in doubt."""
        if not self._baseline or not self.rows[-1].timing:
            return []
        found = [with_baseline([row], self._baseline, self._threshold)[0] for row in self.rows]
        return found if (found[-1].ratio or 0) / found[-1].drift[0] > 1 + self._threshold else []

    @property
    def open(self) -> bool:
        """Whether to measure once more."""
        looks = self._suspect()
        if len(looks) < _LEAST_LOOKS:
            return bool(looks)
        ratios = [each.ratio or 1 for each in looks]
        settled = max(ratios) <= _AGREEING * min(ratios) and any(each.change is Change.SLOWER for each in looks)
        return not settled and len(looks) < _MOST_LOOKS

    @property
    def kept(self) -> Result:
        """The fastest look. If none came within the threshold, one that the machine's pace does not explain."""
        looks = sorted(self._suspect(), key=lambda each: each.ratio or 0)
        if looks and (looks[0].ratio or 0) > 1 + self._threshold:
            return next((each for each in looks if each.change is Change.SLOWER), looks[0]).row
        return looks[0].row if looks else self.rows[-1]


def with_backend(rows: Sequence[Result], backend: str, threshold: float) -> list[Comparison]:
    theirs = {work_of(row): row for row in rows if row.timing and row.backend == backend}
    mine = [row for row in rows if row.timing and row.backend != backend]
    matched = {work_of(row) for row in mine}
    found = [_compared(row, theirs.get(work_of(row)), threshold, same_run=True) for row in mine]
    return found + [Comparison(row, Change.MISSING) for work, row in theirs.items() if work not in matched]


def decide_speed(decision: Decision, comparisons: Sequence[Comparison], strict: bool) -> Decision:
    """The gate's decision once the comparisons count too."""
    if decision.exit is not Exit.HOLDS:
        return decision
    counts = Counter(each.change for each in comparisons)
    if set(counts) <= {Change.MISSING, Change.NEW}:
        reason = "nothing was comparable: rows must agree in kernel, case, backend, dtype, shapes, threads and cache"
        return Decision(Exit.WRONG_REQUEST, (reason,))
    breaking = (Change.SLOWER, Change.UNCLEAR, Change.MISSING, Change.NEW) if strict else (Change.SLOWER,)
    reasons = tuple(f"{each}: {counts[each]} of {len(comparisons)} rows" for each in breaking if counts[each])
    return Decision(Exit.BREAKS, reasons) if reasons else decision


def fastest_other(rows: Sequence[Result]) -> dict[int, tuple[str, float]]:
    """By position: the fastest other backend on the same work, and its time over this row's."""
    groups: dict[tuple[str, ...], list[tuple[int, str, float]]] = {}
    for at, row in enumerate(rows):
        if row.timing:
            groups.setdefault(work_of(row), []).append((at, row.backend, row.timing.median_s))
    found = {}
    for group in groups.values():
        for at, backend, seconds in group:
            if others := [(time, name) for _, name, time in group if name != backend]:
                found[at] = min(others)[1], min(others)[0] / seconds
    return found


def roofline_share(timing: Timing) -> float | None:
    """The time that memory or arithmetic alone would need, whichever is longer, over the time taken."""
    limits = ((timing.bytes, timing.roofline_bytes_per_s), (timing.flops, timing.roofline_flops_per_s))
    least = [amount / rate for amount, rate in limits if rate]
    return max(least) / timing.median_s if least else None
