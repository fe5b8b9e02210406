"""Judges the launches of a trace in their order, each on the inputs that it really had."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...backends.errors import UsageError
from ...conformance.files.case import Case, Launch
from ...conformance.judge.known import Known
from ...conformance.judge.records import Result, Verdict
from ..workers.executor import Job
from ..workers.messages import JudgeLaunch
from ..workers.session import Session

BACKEND = "trace"
# A case's row is that of its first launch with the last of these verdicts.
_RANKS = (Verdict.SKIP, Verdict.PASS, Verdict.XFAIL)


def in_order(cases: Sequence[Case], only: int | None = None) -> list[tuple[Case, Launch]]:
    every = sorted(((case, launch) for case in cases for launch in case.launches), key=lambda pair: pair[1].number)
    if not every:
        raise UsageError(f"{cases[0].file} has no saved values; make it with phi-run trace --values")
    if chosen := [pair for pair in every if only in (None, pair[1].number)]:
        return chosen
    raise UsageError(f"{cases[0].file} has no values of launch {only}")


@dataclass
class Inquiry:
    session: Session
    known: Known
    #: The command that shows one launch again.
    command: Callable[[int], str]
    #: By the number of each launch, in order.
    judged: dict[int, Result] = field(default_factory=dict)

    def run(self, launches: Sequence[tuple[Case, Launch]], keep_going: bool, advance: Callable[[bool], None]) -> None:
        target = self.session.targets[0]
        for case, launch in launches:
            job = Job(case, (case.dtypes or ["float32"])[0], self.session.settings)
            row = target.labelled(job, target.worker.ask(JudgeLaunch(job, launch)).result, self.command(launch.number))
            row = self.judged[launch.number] = self.known.applied(replace(row, backend=BACKEND, launch=launch.number))
            advance(row.verdict.breaks)
            if row.verdict.breaks and not keep_going:
                return

    def rows(self) -> Iterator[Result]:
        by_case: dict[tuple[str, ...], list[Result]] = {}
        for row in self.judged.values():
            by_case.setdefault(row.key, []).append(row)
        for rows in by_case.values():
            yield max(rows, key=lambda row: len(_RANKS) if row.verdict.breaks else _RANKS.index(row.verdict))
