"""What timing samples say: how sure the median is, and whether one set is slower than another."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product

import numpy as np

from ..gate.gate import Decision, Exit
from ..judge.records import Result, Timing

#: Midway, as a ratio, between no change and the 1.5 times that must be caught.
THRESHOLD = 0.22
#: The uncertainty of the median at which sampling stops, and past which the machine is called noisy.
STABLE, NOISY = 0.02, 0.08
# Looks whose arithmetic yardsticks differ by less than this met the machine in the same state.
_ALIKE = 0.1
# Fewer uncontended looks than this decide nothing, unless they are all there are.
_DECIDING_LOOKS = 3
# An unclear row that is this many times slower cannot pass. A shared core alone slowed a loop 1.7 times.
_SUSPECT = 3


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
    baseline_looks: int = 0
    #: The ratio once the machine's own change of speed is taken out. None if too many looks were contended.
    adjusted: float | None = None
    #: Every pair of looks gives this verdict.
    unanimous: bool = False
    #: A missing row that this run tried, and got no time for.
    lost: bool = False


def uncertainty(samples: Sequence[float]) -> float:
    """Half the 95% confidence interval of the median, from order statistics, as a share of the median."""
    ordered, count = sorted(samples), len(samples)
    low = max(0, int(count / 2 - 0.98 * count**0.5))
    return (ordered[count - 1 - low] - ordered[low]) / 2 / max(ordered[count // 2], 1e-12)


def spread(samples: Sequence[float]) -> float:
    """Half the interquartile range, as a share of the median."""
    low, middle, high = np.quantile(samples, [0.25, 0.5, 0.75])
    return float((high - low) / 2 / max(middle, 1e-12))


def _looks(timing: Timing, uncontended: bool = False) -> list[np.ndarray]:
    """For each look: the kernel's median, then each yardstick's."""
    looks, counts = timing.looks, [look.samples for look in timing.looks]
    if sum(counts) != len(timing.samples_s) or min(counts) < 1:
        # Release 0.1 saved one look, with two of the yardsticks.
        return [np.array([timing.median_s, timing.pace_compute_s, 0, timing.pace_memory_s])]
    shares = np.split(np.array(timing.samples_s), np.cumsum(counts)[:-1])
    kept = [
        np.array([np.median(share), look.loop_s, look.vector_s, look.copy_s])
        for look, share in zip(looks, shares, strict=True)
        if not (uncontended and look.contended)
    ]
    return kept if len(kept) >= min(len(looks), _DECIDING_LOOKS) else []


def _most_alike(changes: np.ndarray) -> np.ndarray:
    """The pairs of looks, at least half, between which the machine changed least, and so need the least adjusting."""
    distances = np.abs(changes[:, 1:3]).max(axis=1, initial=0)
    return changes[distances <= max(np.median(distances), _ALIKE)]


def _change(low: float, high: float, readings: Sequence[float], limit: float) -> Change:
    """From logarithms of ratios: a range of the adjusted ones, and the median by each yardstick alone and by none.

    Which yardstick a kernel follows is not known, so no one of them may explain a change away, or hide a large one.
    """
    if low > limit and min(readings) > limit / 2:
        return Change.SLOWER
    if high < -limit and max(readings) < -limit / 2:
        return Change.FASTER
    return Change.SAME if max(high, -low) <= limit and max(map(abs, readings)) <= 1.5 * limit else Change.UNCLEAR


def work_of(row: Result) -> tuple[str, ...]:
    """All that identifies a timed row's work, whichever backend did it."""
    timing = row.timing
    assert timing is not None
    details = [timing.threads, timing.shapes, timing.attrs, timing.outputs, timing.cold]
    return row.kernel, row.case, row.dtype, json.dumps(details, sort_keys=True)


def _compared(row: Result, before: Result | None, threshold: float, same_run: bool = False) -> Comparison:
    if before is None or before.timing is None or row.timing is None:
        return Comparison(row, Change.NEW)
    now, then = row.timing, before.timing
    unclear = Comparison(row, Change.UNCLEAR, now.median_s / then.median_s, then.median_s, len(_looks(then)))
    # Backends that took turns in one look met the same machine. Against a baseline, every look meets every other.
    mine, theirs = (_looks(timing, uncontended=not same_run) for timing in (now, then))
    pairs = np.array(list(zip(mine, theirs, strict=False) if same_run else product(mine, theirs)))
    if not len(pairs):
        return unclear
    measured = ((pairs > 0) & np.isfinite(pairs)).all(axis=(0, 1))
    changes = np.log(pairs[:, 0, measured] / pairs[:, 1, measured])
    ratios, *drifts = changes[:, :1].T if same_run else _most_alike(changes).T
    readings = [float(np.median(ratios - drift)) for drift in (0, *drifts)]
    least, low, middle, high, most = np.quantile(ratios - np.mean(drifts or [0], axis=0), [0, 0.25, 0.5, 0.75, 1])
    if len(ratios) == 1:
        doubt = np.log1p(np.hypot(uncertainty(now.samples_s), uncertainty(then.samples_s)))
        low, high = low - doubt, high + doubt
    limit = np.log1p(threshold)
    change = _change(low, high, readings, limit)
    unanimous = change is not Change.UNCLEAR and change is _change(least, most, readings, limit)
    return replace(unclear, change=change, adjusted=float(np.exp(middle)), unanimous=unanimous)


def with_baseline(rows: Sequence[Result], baseline: Sequence[Result], threshold: float) -> list[Comparison]:
    saved = {(row.backend, *work_of(row)): row for row in baseline if row.timing}
    found = [_compared(row, saved.pop((row.backend, *work_of(row)), None), threshold) for row in rows if row.timing]
    untimed = {row.key for row in rows if not row.timing}
    return found + [Comparison(row, Change.MISSING, lost=row.key in untimed) for row in saved.values()]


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
    if lost := [" ".join(filter(None, each.row.key)) for each in comparisons if each.lost]:
        return Decision(Exit.BREAKS, (f"{len(lost)} of the baseline's rows no longer get a time, such as {lost[0]}",))
    if set(counts) <= {Change.MISSING, Change.NEW}:
        reason = "nothing was comparable: rows must agree in kernel, case, backend, dtype, shapes, threads and cache"
        return Decision(Exit.WRONG_REQUEST, (reason,))
    breaking = (Change.SLOWER, Change.UNCLEAR, Change.MISSING, Change.NEW) if strict else (Change.SLOWER,)
    reasons = tuple(f"{each}: {counts[each]} of {len(comparisons)} rows" for each in breaking if counts[each])
    if reasons:
        return Decision(Exit.BREAKS, reasons)
    if suspect := sum(map(_is_suspect, comparisons)):
        why = f"{suspect} unclear rows took over {_SUSPECT} times the baseline's time in every sample; measure again"
        return Decision(Exit.WRONG_REQUEST, (why,))
    return decision


def _is_suspect(each: Comparison) -> bool:
    now, before = each.row.timing, each.baseline_s
    return bool(each.change is Change.UNCLEAR and now and before and min(now.samples_s) > _SUSPECT * before)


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
