"""Searches a kernel's valid inputs for failures, and shrinks each distinct one."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from ...conformance.claims.findings import Cause
from ...conformance.files.case import Case, Expectation
from ...conformance.inputs.design.calls import Call, case_of
from ...conformance.inputs.design.chance import random_call
from ...conformance.inputs.design.factors import Factor, factors_of
from ...conformance.judge.records import Result, Trivial, Verdict
from ...conformance.spec.signature import Signature
from ..search.explorer import Explorer
from ..search.finds import Seen
from .shrinking import Allowance, Shrinker, Spent, kind_of

CASES_A_TURN = 60
# A form can give invalid arguments at some sizes, such as a -1 beside an extent of 0. They are drawn again.
_DRAWS_A_CASE = 10
# Past 1024, the largest block in common use.
_SCAN = 1100


@dataclass
class Search:
    """The fuzzing of one kernel on one backend, a turn at a time. Its cases follow from the turns' seeds alone."""

    signature: Signature
    dtypes: Sequence[str]
    backends: Mapping[str, Expectation]
    execute: Callable[[Case], Result]
    #: By dtype, verdict and, for a skip or a known failure, the reason; a skip's cause; and how trivial the call was.
    tried: Counter[tuple[str, Verdict, str, Cause | None, Trivial | None]] = field(default_factory=Counter)
    #: Sees each drawn call too, and finds more from those that reach new code.
    guide: Explorer | None = None
    #: The cases that passed and were the first to run some line.
    reaching: list[Case] = field(default_factory=list)
    _guided: set[tuple[str, str]] = field(default_factory=set)
    _seen: set[tuple[Cause | None, str]] = field(default_factory=set)
    _refusal: str = ""

    @cached_property
    def _factors(self) -> Sequence[Factor]:
        return factors_of(self.signature)

    def turn(self, seed: int, count: int, deadline: float, shrink_seconds: float) -> tuple[Case, Result] | None:
        """Try `count` cases before `deadline`, on the monotonic clock. Returns a new kind of failure, shrunk."""
        chance, last = Random(f"{seed} {self.signature.name}"), self.tried.total() + count
        dtypes = sorted(self.dtypes, key=lambda name: name != "float32")
        for _ in range(count * _DRAWS_A_CASE):
            if self.tried.total() >= last or time.monotonic() > deadline:
                break
            # A case's values follow from its name.
            call, name = random_call(self.signature, self._factors, chance), f"fuzz-{chance.randrange(1000)}"
            dtype, found = dtypes[self.tried.total() % len(dtypes)], self._found()
            if found:
                call, name, dtype = found.call, found.case.name, found.dtype
            elif self.guide:
                self.guide.consider(call, dtype)
            result = self.execute(case := self._case(call, name, dtype))
            if self.guide and found and result.verdict is Verdict.PASS and found in self.guide.finds.reaching:
                self.reaching.append(case)
            if result.cause is Cause.BAD_CASE:
                self._refusal = result.message
            elif result.verdict is not Verdict.UNDECIDED:
                skip = result.verdict in (Verdict.SKIP, Verdict.ERROR)
                reason, cause = (result.message, result.cause) if skip else (result.reason, None)
                self.tried[result.dtype, result.verdict, reason, cause, result.trivial] += 1
                if result.verdict.breaks and kind_of(result) not in self._seen:
                    self._seen.add(kind_of(result))
                    return self._shrunk(call, case, result, time.monotonic() + shrink_seconds)
        return None

    def _found(self) -> Seen | None:
        """The guide's next call. Those that ran a new line come first."""
        waiting = (*self.guide.finds.reaching, *self.guide.finds.found.values()) if self.guide else ()
        found = next((each for each in waiting if (each.case.name, each.dtype) not in self._guided), None)
        self._guided.update([(found.case.name, found.dtype)] if found else [])
        return found

    def _case(self, call: Call, name: str, dtype: str) -> Case:
        case = case_of(self.signature, self._factors, call)
        attrs = {key: value for key, value in case.attrs.items() if value != self.signature.defaults[key]}
        plain = Case(case.kernel, name, case.inputs, attrs, case.outputs, backends=self.backends, dtypes=(dtype,))
        return replace(plain, input_dtypes=case.input_dtypes) if dtype in (case.dtypes or ()) else plain

    def _shrunk(self, call: Call, case: Case, result: Result, deadline: float) -> tuple[Case, Result]:
        smallest, allowance = (case, result), Allowance(calls=20_000, elements=1 << 30)

        def fails(other: Call) -> bool:
            nonlocal smallest
            if time.monotonic() > deadline:
                raise Spent
            row = allowance.paid(other, self.execute(tried := self._case(other, case.name, result.dtype)))
            if same := row.verdict.breaks and kind_of(row) == kind_of(result):
                smallest = tried, row
            return same

        with suppress(Spent):
            Shrinker(self.signature, self._factors, call, fails).shrink(_SCAN)
        return smallest

    @property
    def problem(self) -> str:
        """Why this search says nothing of the kernel, if it is at fault."""
        return "" if self.tried or not self._refusal else f"it drew no valid case: {self._refusal}"
