"""Searches a kernel's valid inputs for failures, and shrinks each distinct one."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from hypothesis import HealthCheck, Phase, Verbosity, given, reject, seed, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import HypothesisException, Unsatisfiable
from hypothesis.strategies import SearchStrategy

from ...backends.errors import UsageError
from ...conformance.execute.findings import Cause
from ...conformance.files.case import Case, Expectation, Generated
from ...conformance.inputs.strategies import Drawn, cases
from ...conformance.judge.records import Result, Trivial, Verdict
from ...conformance.spec.signature import Signature
from .shrinking import shrink

CASES_A_TURN = 60
# Of the time to shrink. Hypothesis simplifies the form, the values and the attributes; the rest goes to the extents.
_HYPOTHESIS_SHARE = 0.3


class _OutOfTime(BaseException):
    """Not an Exception, so that Hypothesis lets it through."""


class _Failed(Exception):
    pass


def _kind(result: Result) -> tuple[Cause | None, str]:
    """What makes two failures of a kernel distinct."""
    if result.cause is Cause.ERROR:
        return result.cause, "".join(result.diagnosis[:1])
    return result.cause, result.mismatch.output if result.mismatch else ""


@dataclass
class Search:
    """The fuzzing of one kernel on one backend, a turn at a time."""

    signature: Signature
    dtypes: Sequence[str]
    backends: Mapping[str, Expectation]
    execute: Callable[[Case], Result]
    #: By dtype, verdict and, for a skip or a known failure, the reason; a skip's cause; and how trivial the call was.
    tried: Counter[tuple[str, Verdict, str, Cause | None, Trivial | None]] = field(default_factory=Counter)
    #: Why the search could not run, after which it takes no more turns.
    error: str = ""
    _seen: set[tuple[Cause | None, str]] = field(default_factory=set)
    _refusal: str = ""

    def turn(self, seed_value: int, count: int, deadline: float, shrink_seconds: float) -> tuple[Case, Result] | None:
        """Try `count` cases before `deadline`, on the monotonic clock. Returns a new kind of failure, shrunk."""
        if self.error:
            return None
        failures: list[tuple[Drawn, Result]] = []

        def run(case: Case) -> Result:
            if time.monotonic() > deadline:
                raise _OutOfTime
            return self.execute(case)

        def wanted(result: Result) -> bool:
            new = result.verdict.breaks and _kind(result) not in self._seen
            return new and (not failures or _kind(result) == _kind(failures[0][1]))

        def attempt(drawn: Drawn) -> None:
            nonlocal deadline
            drawn = replace(drawn, case=replace(drawn.case, backends=self.backends))
            result = run(drawn.case)
            # A form can give invalid arguments at some sizes, such as a -1 beside an extent of 0.
            if result.cause is Cause.BAD_CASE:
                self._refusal = result.message
                reject()
            if result.verdict is Verdict.UNDECIDED:
                reject()
            if not failures:
                skip = result.verdict in (Verdict.SKIP, Verdict.ERROR)
                reason, cause = (result.message, result.cause) if skip else (result.reason, None)
                self.tried[result.dtype, result.verdict, reason, cause, result.trivial] += 1
            if wanted(result):
                deadline = deadline if failures else time.monotonic() + shrink_seconds * _HYPOTHESIS_SHARE
                failures.append((drawn, result))
                raise _Failed

        try:
            _explore(attempt, cases(self.signature, self.dtypes), seed_value, count)
        except _OutOfTime:
            pass
        except UsageError:
            raise
        except Exception as error:
            # A failure that comes and goes ends in one of Hypothesis's own errors, and is a failure all the same.
            found = failures and isinstance(error, _Failed | HypothesisException)
            if not found and not (isinstance(error, Unsatisfiable) and self._refusal):
                self.error = f"{type(error).__name__}: {error}"
        if not failures:
            return None
        drawn, result = min(reversed(failures), key=lambda failure: _size(failure[0].case))
        smallest = drawn.case, result

        def fails(case: Case) -> bool:
            nonlocal smallest
            if found := wanted(result := run(case)):
                smallest = case, result
            return found

        deadline += shrink_seconds * (1 - _HYPOTHESIS_SHARE)
        with suppress(_OutOfTime):
            shrink(self.signature, drawn, fails)
        self._seen.add(_kind(result))
        return smallest

    @property
    def problem(self) -> str:
        """Why this search says nothing of the kernel, if it is at fault."""
        return self.error or ("" if self.tried or not self._refusal else f"it drew no valid case: {self._refusal}")


def _explore(attempt: Callable[[Drawn], None], strategy: SearchStrategy[Drawn], seed_value: int, count: int) -> None:
    chosen = settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
        verbosity=Verbosity.quiet,
        derandomize=False,
    )
    with tempfile.TemporaryDirectory() as home:
        # Hypothesis would otherwise leave a folder where the user stands.
        set_hypothesis_home_dir(home)
        try:
            seed(seed_value)(chosen(given(strategy)(attempt)))()
        finally:
            set_hypothesis_home_dir(None)


def _size(case: Case) -> int:
    sources = (source for source in case.inputs.values() if isinstance(source, Generated))
    return sum(sum(source.shape or ()) + (source.nnz or 0) for source in sources)
