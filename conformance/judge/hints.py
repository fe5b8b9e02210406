"""Finds the allowances under which a row that fails would pass."""

from ..claims.claim import Outputs
from ..numerics.allowances import Allowed, wider_than
from .judge import Judge
from .piecewise import judge_for


class Hints:
    """Every wrong call of the row is judged again, so a hint holds for all of them."""

    def __init__(self) -> None:
        self._left: list[Allowed] | None = None

    def rule_out(self) -> None:
        """For a fault that no arithmetic accounts for."""
        self._left = []

    def consider(self, judge: Judge, outputs: Outputs) -> None:
        """For outputs whose values are wrong."""
        if self._left is None:
            self._left = wider_than(judge.allow, judge.arguments.dtype)

        def passes(more: Allowed) -> bool:
            other = judge_for(judge.spec, judge.arguments, judge.allow | more, judge.written, judge.tolerance)
            other.guesses = False
            return not (other.assess(outputs) or other.undecided)

        # Most failures are real, and the widest set shows that at once.
        left = self._left if self._left and passes(self._left[-1]) else []
        self._left = []
        for more in left:
            if more is left[-1] or any(each <= more for each in self._left) or passes(more):
                self._left.append(more)

    @property
    def options(self) -> list[Allowed]:
        """From the narrowest. None holds another."""
        left = self._left or []
        return [each for each in left if not any(other < each for other in left)]
