"""How much of a suite a backend can run, in each dtype."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ..conformance.claims.findings import Cause
from ..conformance.gate.idle import called, is_hollow
from ..conformance.judge.records import Result, Run, Verdict
from .summary import ordered


class State(StrEnum):
    READY = "ready"
    FAILING = "failing"
    KNOWN = "with known failures"
    MISSING = "missing"
    UNJUDGED = "not judged"


@dataclass(frozen=True)
class Readiness:
    suite: str
    backend: str
    dtype: str
    #: Of the suite's kernels that are specified for the dtype.
    counts: Counter[State]

    @property
    def whole(self) -> bool:
        return self.counts[State.READY] == self.counts.total()

    @property
    def headline(self) -> str:
        others = ", ".join(f"{self.counts[each]} {each}" for each in list(State)[1:] if self.counts[each])
        return f"{self.counts[State.READY]} of {self.counts.total()} ready in {self.dtype}" + f": {others}" * bool(
            others
        )


def _state(rows: Sequence[Result]) -> State:
    if any(row.verdict.breaks for row in rows):
        return State.FAILING
    if any(row.verdict is Verdict.XFAIL or row.cause is Cause.LISTED for row in rows):
        return State.KNOWN
    if any(row.verdict is Verdict.ERROR for row in rows):
        return State.UNJUDGED
    computed = any(map(called, rows)) and not is_hollow(rows)
    return State.READY if computed and all(row.verdict is not Verdict.UNIMPLEMENTED for row in rows) else State.MISSING


def _each(run: Run) -> Iterator[Readiness]:
    rows: dict[tuple[str, str, str], list[Result]] = defaultdict(list)
    for row in run.results:
        rows[row.backend, row.kernel, row.dtype].append(row)
    for backend in dict.fromkeys(row.backend for row in run.results):
        for suite, kernels in run.environment.suites.items():
            for dtype in ordered(dtype for dtypes in kernels.values() for dtype in dtypes):
                states = (_state(rows[backend, kernel, dtype]) for kernel in kernels if dtype in kernels[kernel])
                yield Readiness(suite, backend, dtype, Counter(states))


def readiness(run: Run) -> dict[str, list[Readiness]]:
    """Under a heading for each suite and backend. A part of a run cannot tell."""
    found: dict[str, list[Readiness]] = defaultdict(list)
    for each in () if run.environment.shard or run.shortfall else _each(run):
        found[f"suite {each.suite} on {each.backend}"].append(each)
    return found
