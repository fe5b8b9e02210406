"""Times one case on several backends in turn, with each judged before and after."""

import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...conformance.bench.looks import Schedule, pooled
from ...conformance.bench.regression import STABLE, uncertainty
from ...conformance.files.case import EVERY_CASE
from ...conformance.gate.known import Known
from ...conformance.judge.records import Result, Timing, Verdict
from ..workers.executor import Job, Reply
from ..workers.isolation import Worker
from ..workers.messages import Hold, Release, Sample
from ..workers.session import Session, Target

# Of a row, over its looks. The most keeps saved results small.
_LEAST_SAMPLES, _MOST_SAMPLES = 9, 400
# A backend's turn is short, so that a slow spell of the machine falls on all of them.
_TURN_SECONDS = 0.01
# Sampling goes on for at least this share of the budget, so that one quiet or busy moment does not decide.
_LEAST_SHARE = 0.4
# A kernel so slow that the least samples would take this many budgets gets three.
_SLOW_BUDGETS = 10


@dataclass(eq=False)
class _Entrant:
    target: Target
    reply: Reply
    samples: list[float] = field(default_factory=list)
    spent: float = 0.0

    @property
    def timed(self) -> bool:
        return self.reply.result.verdict is Verdict.PASS and self.reply.result.timing is not None

    def satisfied(self, budget: float, looks: int) -> bool:
        if len(self.samples) < max(3, _LEAST_SAMPLES / looks):
            return len(self.samples) >= 3 and self.spent > _SLOW_BUDGETS * budget
        stable = self.spent > _LEAST_SHARE * budget and uncertainty(self.samples) <= STABLE
        return stable or not self.has_room(budget, looks)

    def has_room(self, budget: float, looks: int) -> bool:
        return self.spent < budget and len(self.samples) < _MOST_SAMPLES / looks


@dataclass
class Bench:
    session: Session
    #: The command that reproduces a failure.
    command: str
    #: Seconds of sampling for each row, shared among its looks, after which an unstable median is taken as it is.
    budget: float = 1.0
    cold: bool = False
    #: Send inputs and outputs back, and measure no roofline.
    show: bool = False
    schedule: Schedule = field(default_factory=Schedule)
    #: Only its skips of whole rows apply.
    known: Known = field(default_factory=lambda: Known(()))
    #: The rows of each job that `run` has reached, which an interrupted run still reports.
    rows: list[list[Result]] = field(default_factory=list)

    def run(
        self, jobs: Sequence[Job], progress: Callable[[int], AbstractContextManager[Callable[[bool], None]]]
    ) -> None:
        """Take a look at every job, then another in new workers at those that want one, and so on."""
        pending, taken = list(range(len(jobs))), 0
        while pending:
            with progress(len(pending)) as advance:
                for at in pending:
                    if taken:
                        self.rows[at] = self._look_again(jobs[at], self.rows[at], taken)
                    else:
                        self.rows.append([reply.result for reply in self.measure(jobs[at])])
                    advance(any(row.verdict.breaks for row in self.rows[at]))
            taken += 1
            pending = [at for at in pending if self.schedule.wants_another(self.rows[at], taken)]
            for target in self.session.targets:
                target.worker.stop()

    def _look_again(self, job: Job, rows: Sequence[Result], look: int) -> list[Result]:
        timed = [target for target, row in zip(self.session.targets, rows, strict=True) if row.timing]
        replies = iter(self.measure(job, timed, look))
        return [pooled(row, next(replies).result) if row.timing else row for row in rows]

    def _alone(self, target: Target) -> Worker:
        """This backend's worker, with every other one stopped."""
        for other in self.session.targets:
            if other is not target:
                other.worker.pause()
        target.worker.resume()
        return target.worker

    def measure(self, job: Job, only: Sequence[Target] = (), look: int = 0) -> list[Reply]:
        """One look at each backend, or at `only` some. Only a row that passed twice has a time."""
        targets = only or self.session.targets
        rooflines: dict[str, Timing] | None = None if look or self.show else {}
        with tempfile.TemporaryDirectory(prefix="phi-run-") if len(targets) > 1 else nullcontext() as folder:
            entrants = [self._enter(target, job, Path(folder) if folder else None, look) for target in targets]
            self._sample(job, entrants)
            return [self._finish(entrant, job, rooflines) for entrant in entrants]

    def _enter(self, target: Target, job: Job, store: Path | None, look: int) -> _Entrant:
        lacking = target.lacks(job)
        whole = lacking and self.known.skipped(replace(lacking, case=EVERY_CASE))
        if skip := whole or self.known.skipped(target.outline(job)) or lacking:
            return _Entrant(target, Reply(skip))
        return _Entrant(target, self._alone(target).run(Hold(job, self.cold, store, self.show, look)))

    def _sample(self, job: Job, entrants: Sequence[_Entrant]) -> None:
        looks = self.schedule.usual
        budget = self.budget / looks
        for entrant in (each for each in entrants if each.timed and not self.show):
            self._turn(entrant, job, warm_up=budget)
        while waiting := [each for each in entrants if each.timed and not each.satisfied(budget, looks)]:
            # A backend that has its median goes on while it is cheap, so that all see the same stretch of time.
            for entrant in [each for each in entrants if each in waiting or each.has_room(budget, looks)]:
                if entrant.timed:
                    start = time.perf_counter()
                    self._turn(entrant, job)
                    entrant.spent += time.perf_counter() - start

    def _turn(self, entrant: _Entrant, job: Job, warm_up: float = 0.0) -> None:
        reply = self._alone(entrant.target).run(Sample(job, _TURN_SECONDS, warm_up))
        entrant.samples += reply.samples
        if reply.result.verdict is not Verdict.PASS:
            entrant.reply = replace(entrant.reply, result=reply.result)

    def _finish(self, entrant: _Entrant, job: Job, rooflines: dict[str, Timing] | None) -> Reply:
        """Backends on one device share a roofline: `rooflines` has the first timing on each, or is None for none."""
        target, row = entrant.target, entrant.reply.result
        if entrant.timed:
            device = target.description.device if target.description.exclusive else "host"
            after = self._alone(target).run(Release(job, rooflines is not None and device not in rooflines)).result
            row = after if after.verdict is not Verdict.PASS else replace(row, timing=after.timing)
            if row.timing and rooflines is not None:
                row = replace(row, timing=_under(rooflines.setdefault(device, row.timing), row.timing))
        elif row.verdict is Verdict.PASS and target.description.simulated:
            row = replace(row, message="simulated, so not timed")
        return replace(entrant.reply, result=target.labelled(job, row, self.command))


def _under(roof: Timing, timing: Timing) -> Timing:
    return replace(
        timing, roofline_bytes_per_s=roof.roofline_bytes_per_s, roofline_flops_per_s=roof.roofline_flops_per_s
    )
