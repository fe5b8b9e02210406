"""How much of a suite a backend can run, in each dtype."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    dtype: str
    #: Of the suite's kernels that are specified for the dtype, less those that Paddle gives every plugin.
    counts: Counter[State]

    @property
    def whole(self) -> bool:
        return self.counts[State.READY] == self.counts.total()

    @property
    def score(self) -> str:
        return f"{self.counts[State.READY]} of {self.counts.total()}"

    @property
    def fraction(self) -> str:
        return f"{self.counts[State.READY]}/{self.counts.total()}"

    @property
    def others(self) -> str:
        return ", ".join(f"{self.counts[each]} {each}" for each in list(State)[1:] if self.counts[each])

    @property
    def headline(self) -> str:
        return f"{self.score} ready in {self.dtype}" + f": {self.others}" * bool(self.others)


@dataclass(frozen=True)
class Grid:
    """One backend's readiness, by suite and then by dtype."""

    backend: str
    dtypes: Sequence[str]
    suites: Mapping[str, Mapping[str, Readiness]]


def _state(rows: Sequence[Result]) -> State:
    if any(row.verdict.breaks for row in rows):
        return State.FAILING
    if any(row.verdict is Verdict.XFAIL or row.cause is Cause.LISTED for row in rows):
        return State.KNOWN
    if any(row.verdict is Verdict.ERROR for row in rows):
        return State.UNJUDGED
    computed = any(map(called, rows)) and not is_hollow(rows)
    return State.READY if computed and all(row.verdict is not Verdict.UNIMPLEMENTED for row in rows) else State.MISSING


def _suites(run: Run, backend: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each suite and dtype of which the run knows every kernel's state, with those kernels."""
    environment = run.environment
    mine = [each for each in environment.selected if each.backend == backend]
    borrowed = {(name, dtype) for each in mine for name, dtypes in each.borrowed.items() for dtype in dtypes.split()}

    def to_write(kernels: Iterable[str], dtype: str) -> list[str]:
        return [kernel for kernel in kernels if (kernel, dtype) not in borrowed]

    for suite, kernels in environment.suites.items():
        for dtype in ordered(dtype for dtypes in kernels.values() for dtype in dtypes):
            yield suite, dtype, to_write((kernel for kernel in kernels if dtype in kernels[kernel]), dtype)
    whole = [each for each in mine if each.unfiltered and not each.files]
    for suite, texts in environment.unnamed_suites.items():
        for dtype in () if suite in environment.suites else ordered(" ".join(texts.values()).split()):
            members = to_write((kernel for kernel in texts if dtype in texts[kernel].split()), dtype)
            # A kernel with no rows is missing only if the backend does not register it.
            if any(all(dtype not in each.left.get(kernel, "").split() for kernel in members) for each in whole):
                yield suite, dtype, members


def readiness(run: Run) -> Iterator[Grid]:
    """A part of a run cannot tell."""
    if run.environment.shard or run.shortfall:
        return
    rows: dict[tuple[str, str, str], list[Result]] = defaultdict(list)
    for row in run.results:
        rows[row.backend, row.kernel, row.dtype].append(row)
    for backend in dict.fromkeys(row.backend for row in run.results):
        suites: dict[str, dict[str, Readiness]] = defaultdict(dict)
        for suite, dtype, kernels in (each for each in _suites(run, backend) if each[2]):
            suites[suite][dtype] = Readiness(dtype, Counter(_state(rows[backend, name, dtype]) for name in kernels))
        if suites:
            yield Grid(backend, ordered(dtype for cells in suites.values() for dtype in cells), dict(suites))
