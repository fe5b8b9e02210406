"""How often to measure a row before its speed verdict stands, and which measurement to keep.

Each look is taken in a new worker, because where a process's pages lie can change its time by 1.4 times.
"""

from collections import Counter
from collections.abc import Sequence

from ..judge.records import Result
from .regression import Change, Comparison, with_backend, with_baseline

_LEAST_LOOKS, _MOST_LOOKS = 4, 6
# So many looks within the threshold clear a row. One alone may be luck.
_CLEARING = 2
# A kernel whose looks agree this closely may not feel the machine's pace at all, so the pace cannot clear it.
_STEADY = 1.05
# A verdict against a backend stands once it has come so many times more than any other.
_LEAD = 2


def _likely_ratio(look: Comparison) -> float:
    return (look.ratio or 0) / look.drifts[-1]


class Looks:
    """The measurements of one row against a baseline."""

    def __init__(self, row: Result, baseline: Sequence[Result], threshold: float) -> None:
        self.rows, self._baseline, self._threshold = [row], baseline, threshold

    def _compared(self) -> list[Comparison]:
        """Every look, fastest first. Empty if the last has no time."""
        found = (with_baseline([row], self._baseline, self._threshold)[0] for row in self.rows)
        return sorted(found, key=_likely_ratio) if self.rows[-1].timing else []

    def _clearing(self, looks: Sequence[Comparison]) -> list[Comparison]:
        """The looks that clear the row, if enough do. A first look does so alone, within half the threshold."""
        ratios = [each.ratio or 0 for each in looks]
        if min(ratios) > 1 + self._threshold and max(ratios) <= _STEADY * min(ratios):
            return []
        first = len(looks) == 1
        within = [each for each in looks if _likely_ratio(each) <= 1 + self._threshold / (2 if first else 1)]
        return within if first or len(within) >= _CLEARING else []

    @property
    def open(self) -> bool:
        """Whether to measure once more."""
        looks = self._compared()
        if not looks or self._clearing(looks) or len(looks) >= _MOST_LOOKS:
            return False
        beyond = sum(_likely_ratio(each) > 1 + self._threshold for each in looks)
        return beyond < _LEAST_LOOKS or all(each.change is not Change.SLOWER for each in looks)

    @property
    def kept(self) -> Result:
        """The last look that clears the row, or else the fastest that the machine's pace does not explain."""
        looks = self._compared()
        if not looks:
            return self.rows[-1]
        if clearing := self._clearing(looks):
            return clearing[-1].row
        return next((each for each in looks if each.change is Change.SLOWER), looks[len(looks) // 2]).row


def agreed_look(looks: Sequence[Sequence[Result]], backend: str, threshold: float) -> Sequence[Result] | None:
    """Of interleaved measurements of all backends, the one whose verdicts stand. None while another is needed."""
    verdicts = [tuple(each.change for each in with_backend(rows, backend, threshold)) for rows in looks]
    if any(row.verdict.breaks for row in looks[-1]) or set(verdicts[-1]) <= {Change.MISSING, Change.NEW}:
        return looks[-1]
    (commonest, count), *others = Counter(verdicts).most_common(2)
    leads = count - sum(times for _, times in others) >= _LEAD
    return looks[verdicts.index(commonest)] if leads or len(looks) >= _MOST_LOOKS else None
