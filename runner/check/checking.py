"""Runs selected cases on every backend of a session, several workers at a time."""

import threading
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...backends.errors import UsageError
from ...conformance.files.case import LARGE, Case
from ...conformance.gate.known import Known
from ...conformance.inputs.probes.sweeps import is_chunk
from ...conformance.inputs.suite import Rows
from ...conformance.judge.records import Result
from ...reports.journal import Journal
from ..workers.executor import Job
from ..workers.isolation import Stopped
from ..workers.messages import Check, Describe
from ..workers.process import cores
from ..workers.session import Session, Target
from .beyond import beyond_known_crashes
from .blame import Checked, Confirmed, Lane
from .cards import Cards
from .narrowing import narrowed
from .reproducing import Replay

# A worker takes about as long to start as these many rows take to run.
_ROWS_A_WORKER = 150
_ROWS_A_CHUNK = 20
_MOST_WORKERS = 8
#: The jobs of each case.
Queue = deque[list[Job]]


@dataclass
class Checker:
    session: Session
    known: Known
    replay: Replay
    #: None chooses by the cores, the device and the amount of work.
    jobs: int | None = None
    fail_fast: bool = False
    #: Called with each new row, from any thread.
    progress: Callable[[Result], None] = lambda row: None
    #: What has finished, also after an interruption. `run` passes over the rows that it is given.
    rows: dict[tuple[str, ...], Result] = field(default_factory=dict)
    journal: Journal | None = None
    #: The code that the kernels have loaded.
    sources: dict[str, str] = field(default_factory=dict)
    #: What befell the run's cards.
    warnings: list[str] = field(default_factory=list)
    _confirmed: dict[str, Confirmed] = field(default_factory=dict)
    _halt: threading.Event = field(default_factory=threading.Event)

    def run(self, planned: Mapping[Target, Rows], found: Callable[[Target], Iterable[Rows]] = lambda _: []) -> None:
        """`found` gives more rows, as they come, for after a backend's planned ones."""
        done = set(self.rows)
        for target, rows in planned.items():
            if target.cards:
                self._spread(target, self._queue(target, rows, done))
            else:
                later = (self._queue(target, each, done) for each in found(target))
                self._drain(target, self._queue(target, rows, done), later)
                # So that only one worker holds the device.
                target.worker.stop()
                self._narrow(target, done)
            target.worker.stop()

    def _queue(self, target: Target, rows: Rows, done: Collection[tuple[str, ...]]) -> Queue:
        queue: Queue = deque()
        for case, dtypes in rows:
            jobs = [Job(case, dtype, self.session.settings) for dtype in dtypes if target.key(case, dtype) not in done]
            if jobs := [job for job in jobs if not self._settled(target, job)]:
                queue.append(jobs)
        return queue

    def lane(self, target: Target, first: bool = True, flag: str = "") -> Lane:
        def expected(job: Job, row: Result) -> bool:
            return self.known.expects(target.labelled(job, row))

        confirmed = self._confirmed.setdefault(flag or target.label, {})
        return Lane(target.worker if first else self.session.open(flag or target.flag), expected, confirmed)

    def check(self, target: Target, lane: Lane, job: Job) -> list[Result]:
        """The job's row, then that of an earlier job if its verdict has changed."""
        if row := self._settled(target, job):
            return [row]
        return self._checked(target, lane, job)

    def _checked(self, target: Target, lane: Lane, job: Job) -> list[Result]:
        job = replace(job, orders=self.known.orders(target.outline(job))) if self.known.instructs else job
        return [self._record(target, lane, each) for each in lane.check(job)]

    def _narrow(self, target: Target, done: Collection[tuple[str, ...]]) -> None:
        """Adds to the failures of this run what they depend on. No verdict changes."""
        rows = [row for key, row in self.rows.items() if row.backend == target.label and key not in done]
        if not any(row.verdict.breaks for row in rows):
            return
        worker, signatures = (
            self.session.open(target.flag),
            self.session.signatures,
        )
        registered = target.description.kernels
        dtypes = {
            name: [each for each in signatures[name].dtypes if (name, each) in registered]
            for name in {row.kernel for row in rows}
        }

        def execute(case: Case, dtype: str) -> Result:
            job = Job(case, dtype, self.session.settings)
            job = replace(job, orders=self.known.orders(outline := target.outline(job)))
            return self.known.skipped(outline) or self.known.applied(
                target.labelled(job, worker.run(Check(job)).result)
            )

        for row in narrowed(rows, signatures, dtypes, execute):
            self._keep(row)
        worker.stop()

    def _settled(self, target: Target, job: Job) -> Result | None:
        """The row of a job that must not run, or cannot."""
        row = target.lacks(job)
        if self.known.skips:
            row = self.known.skipped(row or target.outline(job)) or row
        return row and self._keep(row)

    def _record(self, target: Target, lane: Lane, checked: Checked) -> Result:
        job, row = checked.job, target.labelled(checked.job, checked.result)
        if row.verdict.breaks:
            flag = lane.worker.name or target.flag
            # Without the list, the row would show a known failure first, or make a call that must not be made.
            listed = bool(job.orders.skips) or any(entries for *_, entries in self.known.excuses(row))
            row = target.labelled(job, row, self.replay.command(checked.replay, flag, job.settings, listed))
        self.sources |= {name: each for name, each in lane.worker.sources.items() if name not in self.sources}
        return self._keep(self.known.applied(beyond_known_crashes(self.known, lane.worker, job, row)))

    def _keep(self, row: Result) -> Result:
        if row.key not in self.rows:
            self.progress(row)
        self.rows[row.key] = row
        if self.journal:
            self.journal.add(row, self.sources.copy())
        if self.fail_fast and row.verdict.breaks:
            self._halt.set()
        return row

    def _width(self, target: Target, queue: Queue) -> int:
        if self.jobs is not None:
            return max(1, min(self.jobs, len(queue)))
        # Each large case measures the free memory as if it were alone.
        if target.description.exclusive or any(LARGE in jobs[0].case.tags for jobs in queue):
            return 1
        rows = sum(len(jobs) * (_ROWS_A_CHUNK if is_chunk(jobs[0].case) else 1) for jobs in queue)
        return min(cores(), _MOST_WORKERS, 1 + rows // _ROWS_A_WORKER)

    def _drain(self, target: Target, queue: Queue, later: Iterator[Queue]) -> None:
        lanes = [self.lane(target, first=at == 0) for at in range(self._width(target, queue))]

        def work(at: int) -> None:
            # From both ends, so that two workers seldom compile the same kernel.
            take = queue.pop if at % 2 else queue.popleft
            with suppress(Stopped):
                while jobs := _next(take):
                    for job in jobs:
                        if self._halt.is_set():
                            return
                        self._checked(target, lanes[at], job)

        _together(work, lanes)
        while not self._halt.is_set() and (more := next(later, None)) is not None:
            queue.extend(more)
            _together(work, lanes)
        for lane in lanes[1:]:
            lane.worker.close()

    def _spread(self, target: Target, queue: Queue) -> None:
        """A worker on each card. One that dies leaves its work to the others."""
        lanes = [self.lane(target, first=at == 0, flag=flag) for at, flag in enumerate(target.cards)]
        cards = Cards({flag: lane.worker for flag, lane in zip(target.cards, lanes, strict=True)})
        for lane in lanes:
            lane.worker.start()
        # A card that is not there is a wrong request.
        for lane in lanes:
            lane.worker.ask(Describe())

        def work(at: int) -> None:
            flag = target.cards[at]
            with suppress(Stopped):
                while flag not in cards.dead and not self._halt.is_set() and (jobs := _next(queue.popleft)):
                    if jobs[1:]:
                        queue.appendleft(jobs[1:])
                    try:
                        row = self._checked(target, lanes[at], jobs[0])[0]
                    except UsageError as error:
                        cards.dead[flag] = str(error).partition("\n")[0]
                        queue.appendleft(jobs[:1])
                    else:
                        self._keep(cards.note(flag, jobs[0], row))

        while queue and len(cards.dead) < len(lanes) and not self._halt.is_set():
            _together(work, lanes)
        for row in cards.compared(
            list(self.rows.values()), lambda job, row: self.known.expects(target.labelled(job, row))
        ):
            self._keep(row)
        self.warnings += cards.notes()
        for lane in lanes[1:]:
            lane.worker.close()


def _together(work: Callable[[int], None], lanes: Sequence[Lane]) -> None:
    """`work` for each lane's number. If one raises, the others' workers are closed, so that they end too."""
    if len(lanes) == 1:
        work(0)
        return
    with ThreadPoolExecutor(len(lanes)) as pool:
        try:
            for future in wait([pool.submit(work, at) for at in range(len(lanes))], return_when=FIRST_EXCEPTION).done:
                future.result()
        except BaseException:
            for lane in lanes:
                lane.worker.close()
            raise


def _next(take: Callable[[], list[Job]]) -> list[Job]:
    try:
        return take()
    except IndexError:
        return []
