"""How often to measure a row, and its measurements as one result.

Each look is taken in a new worker and at another moment, because where a process's pages lie can change its time by 1.4
times, and a shared core can be slow for seconds on end.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import median

from ..judge.records import Result
from .regression import Change, Comparison

#: Replayed over 60 recorded processes on a shared machine, baselines of 3 looks gave false alarms, and those of 5 none.
BASELINE_LOOKS = 5
_LEAST_LOOKS, _MOST_LOOKS = 3, 8


@dataclass(frozen=True)
class Schedule:
    least: int = 1
    #: Gives the comparisons of one job's rows, which get more looks while these are in doubt.
    compare: Callable[[Sequence[Result]], Sequence[Comparison]] | None = None

    @property
    def usual(self) -> int:
        """The looks among which a row's time is shared."""
        return max(self.least, BASELINE_LOOKS) if self.compare else self.least

    def wants_another(self, rows: Sequence[Result], taken: int) -> bool:
        if not any(row.timing for row in rows):
            return False
        if taken < self.least:
            return True
        compared = [each for each in self.compare(rows) if each.ratio] if self.compare else []
        if not compared or taken >= _MOST_LOOKS:
            return False
        return not all(_stands(each, taken) for each in compared)


def _stands(comparison: Comparison, taken: int) -> bool:
    """A slow spell can last for several looks, so an alarm needs the most evidence."""
    if comparison.change is Change.SLOWER:
        return comparison.unanimous and taken >= BASELINE_LOOKS
    return comparison.change is not Change.UNCLEAR and taken >= (
        _LEAST_LOOKS if comparison.unanimous else BASELINE_LOOKS
    )


def pooled(earlier: Result, latest: Result) -> Result:
    """A row with one more look. One that failed in any look has failed."""
    if earlier.timing is None or latest.timing is None:
        return latest if earlier.timing else earlier
    samples, looks = earlier.timing.samples_s + latest.timing.samples_s, earlier.timing.looks + latest.timing.looks
    timing = replace(
        earlier.timing,
        median_s=median(samples),
        samples_s=samples,
        looks=looks,
        remembers=earlier.timing.remembers or latest.timing.remembers,
        pace_compute_s=median(look.loop_s for look in looks),
        pace_memory_s=median(look.copy_s for look in looks),
    )
    return replace(earlier, timing=timing)
