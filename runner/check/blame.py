"""Makes sure that damage which one case does to a worker is never blamed on a later one."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...conformance.execute.findings import Cause
from ...conformance.judge.records import Result, Verdict
from ..workers.executor import Job
from ..workers.isolation import Worker
from ..workers.messages import Check

# A new worker costs up to seconds. So of one kernel's failures with one cause, these many cases are tried alone, and
# later ones only if a case that passed before now fails too.
_TRIED_ALONE = 2
# For a crash that comes from another thread, or from the allocator, a moment after its cause.
_SETTLE_SECONDS = 0.1


class Lane:
    """Runs jobs on one worker. `expected` says which failures are known, and so need no second look."""

    def __init__(self, worker: Worker, expected: Callable[[Job, Result], bool]) -> None:
        self.worker, self._expected = worker, expected
        self._confirmed: dict[tuple[str, Cause | None], set[str]] = defaultdict(set)
        self._canary: Job | None = None

    def _attempt(self, job: Job) -> Result:
        return self.worker.run(Check(job)).result

    def check(self, job: Job) -> list[tuple[Job, Result]]:
        """The job's result, then a new one for an earlier job if that turns out to have done damage."""
        history = self.worker.history
        earlier = len(history)
        result = self._attempt(job)
        if result.verdict is Verdict.PASS and result.cause is None:
            self._canary = job
        if not result.verdict.breaks or not earlier or not self._doubtful(job, result):
            return [(job, result)]
        self.worker.stop()
        alone = self._attempt(job)
        if alone.verdict.breaks:
            self._confirmed[result.kernel, result.cause].add(job.case.name)
            return [(job, alone)]
        culprit = self._culprit(history[:earlier], job)
        self.worker.stop()
        if culprit is None:
            note = "it passed when run again in a new worker, and no one earlier case brings the fault back"
            return [(job, replace(result, message=f"{result.message}; {note}", flaky=True))]
        own = self._attempt(culprit)
        self.worker.stop()
        if not own.verdict.breaks:
            victim = f"{job.case.kernel} {job.case.name} in {job.dtype}, which passes alone,"
            message = f"right itself, but it damaged its process: {victim} then ended with: {result.message}"
            own = replace(own, verdict=result.verdict, cause=result.cause, message=message, detail=result.detail)
        return [(job, alone), (culprit, own)]

    def _doubtful(self, job: Job, result: Result) -> bool:
        if result.cause in (Cause.BAD_CASE, Cause.MEMORY) or result.flaky or self._expected(job, result):
            return False
        confirmed = self._confirmed[result.kernel, result.cause]
        if result.verdict is Verdict.CRASH or (job.case.name not in confirmed and len(confirmed) < _TRIED_ALONE):
            return True
        return bool(self.worker.history and self._canary and self._attempt(self._canary).verdict.breaks)

    def _culprit(self, suspects: Sequence[Job], victim: Job) -> Job | None:
        """Bisect for one job after which the victim fails. It replays the worker's history about twice at most."""
        while len(suspects) > 1:
            half = len(suspects) // 2
            suspects = suspects[half:] if self._harms(suspects[half:], victim) else suspects[:half]
        return suspects[0] if all(self._harms(suspects, victim) for _ in range(2)) else None

    def _harms(self, jobs: Sequence[Job], victim: Job) -> bool:
        self.worker.stop()
        for job in jobs:
            if self._attempt(job).verdict is Verdict.CRASH:
                return True
        time.sleep(_SETTLE_SECONDS)
        return self._attempt(victim).verdict.breaks
