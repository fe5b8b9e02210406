"""Times one case on several backends in turn, with each judged before and after."""

import statistics
import tempfile
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...backends.dtypes import DTYPES
from ...conformance.bench.looks import Looks, agreed_look
from ...conformance.bench.regression import STABLE, uncertainty
from ...conformance.judge.records import Result, Verdict
from ..workers.executor import Job, Reply
from ..workers.isolation import Worker
from ..workers.messages import Hold, Release, Roofline, Sample
from ..workers.session import Session, Target

# The rank test needs about this many samples; the most keeps saved results small.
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

    def satisfied(self, budget: float) -> bool:
        if len(self.samples) < _LEAST_SAMPLES:
            return len(self.samples) >= 3 and self.spent > _SLOW_BUDGETS * budget
        stable = self.spent > _LEAST_SHARE * budget and uncertainty(self.samples) <= STABLE
        return stable or self.spent > budget or len(self.samples) >= _MOST_SAMPLES


@dataclass
class Bench:
    session: Session
    #: The command that reproduces a failure.
    command: str
    #: Seconds of sampling for each backend, after which an unstable median is taken as it is.
    budget: float = 1.0
    cold: bool = False
    #: Send inputs and outputs back, and measure no roofline.
    show: bool = False
    _rooflines: dict[str, tuple[float, dict[int, float]]] = field(default_factory=dict)

    def _alone(self, target: Target) -> Worker:
        """This backend's worker, with every other one stopped."""
        for other in self.session.targets:
            if other is not target:
                other.worker.pause()
        target.worker.resume()
        return target.worker

    def measure(self, job: Job, only: Sequence[Target] = ()) -> list[Reply]:
        """One reply for each backend. Only a row that passed both judgements has a time."""
        targets = only or self.session.targets
        with tempfile.TemporaryDirectory(prefix="phi-run-") if len(targets) > 1 else nullcontext() as folder:
            entrants = [self._enter(target, job, Path(folder) if folder else None) for target in targets]
            self._sample(job, entrants)
            return [self._finish(entrant, job) for entrant in entrants]

    def confirmed(self, job: Job, baseline: Sequence[Result], threshold: float) -> list[Result]:
        """The rows of `measure`. One that may be slower than its baseline is measured again, in new workers."""
        looks = [Looks(reply.result, baseline, threshold) for reply in self.measure(job)]
        while doubted := [
            (target, each) for target, each in zip(self.session.targets, looks, strict=True) if each.open
        ]:
            for target, _ in doubted:
                target.worker.stop()
            replies = self.measure(job, [target for target, _ in doubted])
            for (_, each), reply in zip(doubted, replies, strict=True):
                each.rows.append(reply.result)
        return [each.kept for each in looks]

    def agreed(self, job: Job, peer: str, threshold: float) -> Sequence[Result]:
        """The rows of `measure`, repeated in new workers until their verdicts against `peer` agree."""
        looks = [[reply.result for reply in self.measure(job)]]
        while (rows := agreed_look(looks, peer, threshold)) is None:
            for target in self.session.targets:
                target.worker.stop()
            looks.append([reply.result for reply in self.measure(job)])
        return rows

    def _enter(self, target: Target, job: Job, store: Path | None) -> _Entrant:
        if skip := target.lacks(job):
            return _Entrant(target, Reply(skip))
        worker, device = self._alone(target), _memory_of(target)
        if not self.show and not target.description.simulated and device not in self._rooflines:
            self._rooflines[device] = worker.ask(Roofline(job.settings.threads))
        return _Entrant(target, worker.run(Hold(job, self.cold, store, self.show)))

    def _sample(self, job: Job, entrants: Sequence[_Entrant]) -> None:
        for entrant in (each for each in entrants if each.timed and not self.show):
            self._turn(entrant, job, warm_up=self.budget)
        while waiting := [each for each in entrants if each.timed and not each.satisfied(self.budget)]:
            # A backend that has its median goes on while it is cheap, so that all see the same stretch of time.
            along = [
                each
                for each in entrants
                if each.timed and each.spent < self.budget and len(each.samples) < _MOST_SAMPLES
            ]
            for entrant in (each for each in entrants if each in waiting or each in along):
                start = time.perf_counter()
                self._turn(entrant, job)
                entrant.spent += time.perf_counter() - start

    def _turn(self, entrant: _Entrant, job: Job, warm_up: float = 0.0) -> None:
        reply = self._alone(entrant.target).run(Sample(job, _TURN_SECONDS, warm_up))
        entrant.samples += reply.samples
        if reply.result.verdict.breaks:
            entrant.reply = replace(entrant.reply, result=reply.result)

    def _finish(self, entrant: _Entrant, job: Job) -> Reply:
        target, row = entrant.target, entrant.reply.result
        if entrant.timed:
            after = self._alone(target).run(Release(job)).result
            row = after if after.verdict.breaks else self._with_times(replace(row, timing=after.timing), entrant)
        elif row.verdict is Verdict.PASS and target.description.simulated:
            row = replace(row, message="simulated, so not timed")
        return replace(entrant.reply, result=target.labelled(job, row, self.command))

    def _with_times(self, row: Result, entrant: _Entrant) -> Result:
        assert row.timing is not None
        bandwidth, peaks = self._rooflines.get(_memory_of(entrant.target), (0.0, {}))
        double = DTYPES[row.dtype].itemsize // (2 if DTYPES[row.dtype].kind == "c" else 1) == 8
        timing = replace(
            row.timing,
            median_s=statistics.median(entrant.samples),
            samples_s=tuple(entrant.samples),
            roofline_bytes_per_s=bandwidth,
            roofline_flops_per_s=peaks.get(8 if double else 4, 0.0),
        )
        return replace(row, timing=timing)


def _memory_of(target: Target) -> str:
    return target.description.device if target.description.exclusive else "host"
