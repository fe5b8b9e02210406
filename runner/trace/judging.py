"""Judges the launches of a trace in their order, each on the inputs that it really had."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...backends.errors import UsageError
from ...conformance.claims.findings import Cause
from ...conformance.files.case import Case, Launch, Stored
from ...conformance.files.coverage import Coverage, Gap
from ...conformance.gate.known import Known
from ...conformance.judge.records import Result, Verdict
from ...reports.traces import STOPPED
from ..workers.executor import Job
from ..workers.messages import JudgeLaunch
from ..workers.session import Session

BACKEND = "trace"
# A case's row is that of its first launch with the last of these verdicts.
_RANKS = (Verdict.SKIP, Verdict.PASS, Verdict.XFAIL)


def in_order(cases: Sequence[Case], coverage: Coverage, only: int | None = None) -> list[tuple[Case, Launch]]:
    every = sorted(((case, launch) for case in cases for launch in case.launches), key=lambda pair: pair[1].number)
    if not every and not any(gap.case for gap in coverage.gaps):
        raise UsageError(f"{cases[0].file} has no saved values; make it with phi-run trace --values")
    chosen = [pair for pair in every if only in (None, pair[1].number)]
    if only is not None and not chosen:
        raise UsageError(f"{cases[0].file} has no values of launch {only}")
    return chosen


def absent(cases: Sequence[Case], coverage: Coverage) -> Iterator[Gap]:
    """The launches that the trace holds no values of. A case's `count` tells of them, even where no gap does."""
    yield from coverage.gaps
    explained = Counter[tuple[str, str]]()
    for gap in coverage.gaps:
        explained[gap.kernel, gap.case] += gap.launches
    for case in cases:
        if (rest := case.count - len(case.launches) - explained[case.kernel, case.name]) > 0:
            yield _gap(case, rest, "the trace has no values of them, and does not say why; make it again")


def _files(launch: Launch) -> Iterator[Path]:
    for source in (*launch.inputs.values(), *launch.outputs.values()):
        yield from (each.path for each in getattr(source, "items", [source]) if isinstance(each, Stored))


def _dtype(case: Case) -> str:
    return (case.dtypes or ["float32"])[0]


def _gap(case: Case, launches: int, reason: str) -> Gap:
    return Gap(case.kernel, launches, reason, _dtype(case), case.name)


@dataclass
class Inquiry:
    session: Session
    known: Known
    #: The command that shows one launch again.
    command: Callable[[int], str]
    #: By the number of each launch, in order.
    judged: dict[int, Result] = field(default_factory=dict)
    #: The launches that were to be judged, and were not.
    gaps: list[Gap] = field(default_factory=list)
    #: Those that a known failure with `skip` excuses.
    excused: list[Gap] = field(default_factory=list)

    def miss(self, gap: Gap) -> None:
        listed = self.known.skipped(Result(gap.kernel, gap.case, BACKEND, gap.dtype, Verdict.SKIP))
        (self.excused if listed else self.gaps).append(gap)

    def run(self, launches: Sequence[tuple[Case, Launch]], keep_going: bool, advance: Callable[[bool], None]) -> None:
        target = self.session.targets[0]
        for at, (case, launch) in enumerate(launches):
            if lost := next((path for path in _files(launch) if not path.exists()), None):
                advance(False)
                self.miss(_gap(case, 1, f"files of their values are missing from {lost.parent}"))
                continue
            job = Job(case, _dtype(case), self.session.settings)
            row = target.labelled(job, target.worker.ask(JudgeLaunch(job, launch)).result, self.command(launch.number))
            # No kernel runs here, so any other verdict is about the trace or about the judge.
            decided = row.verdict in (Verdict.PASS, Verdict.FAIL) and row.cause is not Cause.BAD_CASE
            row = self.known.applied(replace(row, backend=BACKEND, launch=launch.number))
            advance(decided and row.verdict.breaks)
            if not decided and row.cause is not Cause.LISTED:
                self.gaps.append(_gap(case, 1, row.message))
                continue
            self.judged[launch.number] = row
            if row.verdict.breaks and not keep_going:
                for later, _ in launches[at + 1 :]:
                    self.miss(_gap(later, 1, STOPPED))
                return

    def rows(self) -> Iterator[Result]:
        by_case: dict[tuple[str, ...], list[Result]] = {}
        for row in self.judged.values():
            by_case.setdefault(row.key, []).append(row)
        for rows in by_case.values():
            yield max(rows, key=lambda row: len(_RANKS) if row.verdict.breaks else _RANKS.index(row.verdict))
