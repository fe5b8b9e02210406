"""What timing samples say: how sure the median is, and whether one set is slower than another."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..judge.gate import Decision, Exit
from ..judge.records import Result, Timing

#: Midway, as a ratio, between no change and the 1.5 times that must be caught.
THRESHOLD = 0.22
#: The uncertainty of the median at which sampling stops, and past which the machine is called noisy.
STABLE, NOISY = 0.02, 0.08
_SIGNIFICANT = 0.01
# Kernels slowed by about these powers of the fixed jobs' slowing, on cores that neighbours shared at times.
_COMPUTE_SENSITIVITY, _MEMORY_SENSITIVITY = 0.55, 0.7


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
    drifts: Sequence[float] = (1.0,)


def uncertainty(samples: Sequence[float]) -> float:
    """Half the 95% confidence interval of the median, from order statistics, as a share of the median."""
    ordered, count = sorted(samples), len(samples)
    low = max(0, int(count / 2 - 0.98 * count**0.5))
    return (ordered[count - 1 - low] - ordered[low]) / 2 / max(ordered[count // 2], 1e-12)


def spread(samples: Sequence[float]) -> float:
    """Half the interquartile range, as a share of the median."""
    low, middle, high = np.quantile(samples, [0.25, 0.5, 0.75])
    return float((high - low) / 2 / max(middle, 1e-12))


def drifts(now: Timing, before: Timing) -> list[float]:
    """By how much the machine's own pace may have multiplied a time: not at all, as the loop, or as the copy.

    The last is the likeliest, since the copy is timed only beside kernels that stream through memory.
    """
    paces = (
        (now.pace_compute_s, before.pace_compute_s, _COMPUTE_SENSITIVITY),
        (now.pace_memory_s, before.pace_memory_s, _MEMORY_SENSITIVITY),
    )
    return [1.0, *((new / old) ** power for new, old, power in paces if new and old)]


def change(now: Timing, before: Timing, threshold: float, drifted: Sequence[float]) -> Change:
    """A change must pass the threshold whatever the drift, and a Mann-Whitney test. "Same" must be sure not to."""
    from scipy.stats import mannwhitneyu

    ratio = now.median_s / before.median_s
    most, least = ratio / min(drifted), ratio / max(drifted)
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
    drifted = [1.0] if same_run else drifts(row.timing, before.timing)
    return Comparison(
        row, change(row.timing, before.timing, threshold, drifted), ratio, before.timing.median_s, drifted
    )


def with_baseline(rows: Sequence[Result], baseline: Sequence[Result], threshold: float) -> list[Comparison]:
    saved = {(row.backend, *work_of(row)): row for row in baseline if row.timing}
    found = [_compared(row, saved.pop((row.backend, *work_of(row)), None), threshold) for row in rows if row.timing]
    return found + [Comparison(row, Change.MISSING) for row in saved.values()]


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
