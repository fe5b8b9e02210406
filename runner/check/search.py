"""Searches a kernel's valid inputs for failures, and shrinks each distinct one."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from hypothesis import HealthCheck, Phase, Verbosity, assume, given, seed, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import HypothesisException

from ...conformance.execute.findings import Cause
from ...conformance.files.case import Case, Expectation, Generated
from ...conformance.inputs.strategies import cases
from ...conformance.judge.records import Result, Verdict
from ...conformance.spec.signature import Signature

CASES_A_TURN = 60


class _OutOfTime(BaseException):
    """Not an Exception, so that Hypothesis lets it through."""


class _Failed(Exception):
    pass


def _kind(result: Result) -> tuple[Cause | None, str]:
    """What makes two failures of a kernel distinct."""
    if result.cause is Cause.ERROR:
        return result.cause, result.message.partition(":")[0]
    return result.cause, result.mismatch.output if result.mismatch else ""


@dataclass
class Search:
    """The fuzzing of one kernel on one backend, a turn at a time."""

    signature: Signature
    dtypes: Sequence[str]
    backends: Mapping[str, Expectation]
    execute: Callable[[Case], Result]
    #: By dtype, verdict and, for a skip or a known failure, the reason; and a skip's cause.
    tried: Counter[tuple[str, Verdict, str, Cause | None]] = field(default_factory=Counter)
    _seen: set[tuple[Cause | None, str]] = field(default_factory=set)

    def turn(self, seed_value: int, count: int, deadline: float, shrink_seconds: float) -> tuple[Case, Result] | None:
        """Try `count` cases before `deadline`, on the monotonic clock. Returns a new kind of failure, shrunk."""
        failures: list[tuple[Case, Result]] = []

        @seed(seed_value)
        @settings(
            max_examples=count,
            database=None,
            deadline=None,
            phases=[Phase.generate, Phase.shrink],
            report_multiple_bugs=False,
            suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
            verbosity=Verbosity.quiet,
            derandomize=False,
        )
        @given(cases(self.signature, self.dtypes))
        def attempt(case: Case) -> None:
            nonlocal deadline
            if time.monotonic() > deadline:
                raise _OutOfTime
            case = replace(case, backends=self.backends)
            result = self.execute(case)
            # A form can give invalid arguments at some sizes, such as a -1 beside an extent of 0.
            assume(result.cause is not Cause.BAD_CASE)
            if not failures:
                reason, cause = (
                    (result.message, result.cause) if result.verdict is Verdict.SKIP else (result.reason, None)
                )
                self.tried[result.dtype, result.verdict, reason, cause] += 1
            new = result.verdict.breaks and _kind(result) not in self._seen
            if new and (not failures or _kind(result) == _kind(failures[0][1])):
                deadline = deadline if failures else time.monotonic() + shrink_seconds
                failures.append((case, result))
                raise _Failed

        with tempfile.TemporaryDirectory() as home:
            # Hypothesis would otherwise leave a folder where the user stands.
            set_hypothesis_home_dir(home)
            with suppress(_OutOfTime, _Failed, HypothesisException):
                attempt()
            set_hypothesis_home_dir(None)
        if not failures:
            return None
        self._seen.add(_kind(failures[0][1]))
        return min(reversed(failures), key=lambda failure: _size(failure[0]))


def _size(case: Case) -> int:
    sources = (source for source in case.inputs.values() if isinstance(source, Generated))
    return sum(sum(source.shape or ()) + (source.nnz or 0) for source in sources)
