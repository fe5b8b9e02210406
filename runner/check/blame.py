"""Makes sure that damage which one case does to a worker is never blamed on a later one."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...conformance.claims.findings import Cause
from ...conformance.judge.records import Result, Verdict
from ..workers.executor import Job
from ..workers.isolation import Worker
from ..workers.messages import Check

# A new worker costs up to seconds. So of one kernel's failures with one cause, these many cases are tried alone, and
# later ones only if a case that passed before now fails too.
_TRIED_ALONE = 2
# For a crash that comes from another thread, or from the allocator, a moment after its cause.
_SETTLE_SECONDS = 0.1

Confirmed = dict[tuple[str, Cause | None], set[str]]


@dataclass(frozen=True)
class Checked:
    job: Job
    result: Result
    #: What brings a failure back in a new worker: one job, or two in order. Empty where only the whole run is known to.
    replay: Sequence[Job]


class Lane:
    """Runs jobs on one worker. `expected` says which failures are known, and so need no second look.

    `confirmed` has the cases that failed alone, by kernel and cause. A backend's lanes share it.
    """

    def __init__(self, worker: Worker, expected: Callable[[Job, Result], bool], confirmed: Confirmed) -> None:
        self.worker, self._expected, self._confirmed = worker, expected, confirmed
        self._canary: Job | None = None

    def _attempt(self, job: Job) -> Result:
        return self.worker.run(Check(job)).result

    def check(self, job: Job) -> list[Checked]:
        """The job's result, then a new one for an earlier job if that turns out to have done damage."""
        history = self.worker.history
        earlier = len(history)
        result = self._attempt(job)
        if result.verdict is Verdict.PASS and result.cause is None:
            self._canary = job
        if result.flaky and earlier:
            # Wrong in the first call alone, it may have met what the case before left behind.
            return [Checked(job, result, [history[earlier - 1], job])]
        if not result.verdict.breaks or not earlier or not self._doubtful(job, result):
            return [Checked(job, result, [job])]
        self.worker.stop()
        alone = self._attempt(job)
        if alone.verdict.breaks:
            self._confirmed.setdefault((result.kernel, result.cause), set()).add(job.case.name)
            return [Checked(job, alone, [job])]
        culprit = culprit_of(self.worker, history[:earlier], job)
        self.worker.stop()
        if culprit is None:
            note = "it passed when run again in a new worker, and no one earlier case brings the fault back"
            return [Checked(job, replace(result, message=f"{result.message}; {note}", flaky=True), [])]
        own = self._attempt(culprit)
        self.worker.stop()
        replay = [culprit] if own.verdict.breaks else [culprit, job]
        if not own.verdict.breaks:
            victim = f"{job.case.kernel} {job.case.name} in {job.dtype}, which passes alone,"
            message = f"right itself, but it damaged its process: {victim} then ended with: {result.message}"
            own = replace(own, verdict=result.verdict, cause=result.cause, message=message, detail=result.detail)
        return [Checked(job, alone, [job]), Checked(culprit, own, replay)]

    def _doubtful(self, job: Job, result: Result) -> bool:
        if result.cause is Cause.BAD_CASE or self._expected(job, result):
            return False
        confirmed = self._confirmed.get((result.kernel, result.cause), ())
        if result.verdict is Verdict.CRASH or (job.case.name not in confirmed and len(confirmed) < _TRIED_ALONE):
            return True
        return bool(self.worker.history and self._canary and self._attempt(self._canary).verdict.breaks)


def culprit_of(worker: Worker, suspects: Sequence[Job], victim: Job) -> Job | None:
    """Bisect for one job after which the victim fails. It replays the worker's history about twice at most."""
    while len(suspects) > 1:
        half = len(suspects) // 2
        suspects = suspects[half:] if _harms(worker, suspects[half:], victim) else suspects[:half]
    return suspects[0] if suspects and all(_harms(worker, suspects, victim) for _ in range(2)) else None


def _harms(worker: Worker, jobs: Sequence[Job], victim: Job) -> bool:
    worker.stop()
    for job in jobs:
        if worker.run(Check(job)).result.verdict is Verdict.CRASH:
            return True
    time.sleep(_SETTLE_SECONDS)
    return worker.run(Check(victim)).result.verdict.breaks
