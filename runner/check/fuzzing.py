"""Fuzzes the backends of a session, and writes each failure as a case file."""

import itertools
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ...backends.errors import OUR_ERROR
from ...conformance.claims.findings import Cause
from ...conformance.files.case import EVERY_CASE, Case
from ...conformance.files.casefile import case_text, cases_text
from ...conformance.gate.known import Known
from ...conformance.inputs.instances import usual_dtype
from ...conformance.inputs.suite import refusals, require_work, shipped_cases, written_cases
from ...conformance.judge.records import Result, Verdict
from ...reports.files import write_atomically
from ..search.explorer import Explorer
from ..search.scout import Scout, has_source, holds_a_device
from ..workers.executor import Job
from ..workers.messages import Check
from ..workers.session import Session, Target
from .blame import culprit_of
from .plan import Plan
from .reproducing import check_command, job_command
from .search import CASES_A_TURN, Search

_LEAST_SHRINK_SECONDS = 10
_RACE_CALLS = 200
# Whose turn it is, how many cases it may draw, and its deadline.
_Turn = tuple[Target, Search, int, float]


@dataclass
class Fuzzer:
    """The session's seed is that of the values, and must be `check`'s default, so that a file replays with no flags."""

    session: Session
    known: Known
    folder: Path
    #: The command line, for a failure that only the same search brings back.
    command: str
    guided: bool = False
    failures: list[Result] = field(default_factory=list)
    #: For the Environment.
    required: dict[str, dict[str, tuple[str, ...]]] = field(default_factory=dict)
    _lacking: list[Result] = field(default_factory=list)
    #: For each case that failed in this turn, what its worker had run before.
    _histories: dict[Case, Sequence[Job]] = field(default_factory=dict)
    _searches: list[tuple[Target, Search]] = field(default_factory=list)

    def run(self, plan: Plan, dtypes: Sequence[str], seconds: float, cases: int | None, seed: int) -> None:
        """With `cases`, each search draws that many, and shrinks what it finds, however long that takes."""
        signatures = self.session.signatures
        chosen = {name: [d for d in signatures[name].dtypes if d in dtypes or not dtypes] for name in plan.reached}
        require_work(plan.scope.globs, [name for name in chosen if chosen[name]])
        self.required = plan.required([Case(name, EVERY_CASE) for name in chosen if chosen[name]], dtypes)
        for target, kernels in plan.kernels.items():
            for name in kernels:
                if usable := [dtype for dtype in chosen[name] if (name, dtype) in target.description.kernels]:
                    backends = refusals(written_cases(signatures[name], signatures))
                    search = Search(signatures[name], usable, backends, partial(self._execute, target))
                    self._searches.append((target, search))
                lacking = [dtype for dtype in chosen[name] if dtype not in usable]
                if not (dtypes and name in self.required[target.label]):
                    lacking = [usual_dtype(lacking)] if lacking and not usable and not plan.scope.default else []
                for dtype in lacking:
                    row = target.lacks(Job(Case(name, EVERY_CASE), dtype, self.session.settings))
                    self._lacking += [self.known.applied(row)] if row else []
        watched = (each for each in plan.kernels if self.guided and has_source(each.flag) and not holds_a_device(each))
        scouts = {target: Scout(self.session, target, self.known) for target in watched}
        turns = self._timed_turns(seconds) if cases is None else self._counted_turns(cases)
        shrink_seconds = max(_LEAST_SHRINK_SECONDS, seconds / 3) if cases is None else math.inf
        for turn, (target, search, count, deadline) in enumerate(turns):
            if search.guide is None and target in scouts:
                search.guide = self._guide(scouts[target], search)
            if failure := search.turn(seed * 1_000_003 + turn, count, deadline, shrink_seconds):
                self._keep(target, *failure)
            self._histories.clear()

    def _guide(self, scout: Scout, search: Search) -> Explorer:
        """It knows what `check`'s own cases reach, so that only a call which goes further is new."""
        name = search.signature.name
        cases = shipped_cases([name], self.session.signatures)
        return scout.explorer(name, [(case, [d for d in search.dtypes if d in (case.dtypes or [d])]) for case in cases])

    def save_reaching(self) -> Iterator[Path]:
        """A case file for each kernel, of the calls that passed and ran new lines."""
        for target, search in (each for each in self._searches if each[1].reaching):
            path = self._free_path(f"{search.signature.name}-reached")
            comment = f"{target.label}: each of these ran a line that no earlier call had"
            self.folder.mkdir(parents=True, exist_ok=True)
            cases = [replace(case, name=f"{case.name},{case.dtypes[0]}") for case in search.reaching if case.dtypes]
            write_atomically(path, cases_text(cases, self.folder, [comment]).encode())
            yield path

    def _free_path(self, stem: str) -> Path:
        return next(p for n in itertools.count(1) if not (p := self.folder / f"{stem}-{n}.yaml").exists())

    def _timed_turns(self, seconds: float) -> Iterator[_Turn]:
        deadline = time.monotonic() + seconds
        for turn, (target, search) in enumerate(itertools.cycle(self._searches)):
            now = time.monotonic()
            if now > deadline:
                return
            # Every kernel gets a first turn, however slow the others are.
            share = (deadline - now) / max(1, len(self._searches) - turn)
            yield target, search, CASES_A_TURN, now + share

    def _counted_turns(self, cases: int) -> Iterator[_Turn]:
        for left in range(cases, 0, -CASES_A_TURN):
            for target, search in self._searches:
                yield target, search, min(left, CASES_A_TURN), math.inf

    def _job(self, case: Case) -> Job:
        assert case.dtypes is not None
        return Job(case, case.dtypes[0], self.session.settings)

    def _execute(self, target: Target, case: Case) -> Result:
        job, history = self._job(case), target.worker.history
        outline = target.outline(job)
        listed, job = self.known.skipped(outline), replace(job, orders=self.known.orders(outline))
        row = listed or self.known.applied(target.labelled(job, target.worker.run(Check(job)).result))
        if row.verdict.breaks:
            self._histories[case] = history[:-1]
        return row

    def _keep(self, target: Target, case: Case, row: Result) -> None:
        """Write what fails in a new worker, as it will have to under `check`: the case, and any that it must follow."""
        history, alone = self._histories[case], False
        for replayed in (case, replace(case, repeat=_RACE_CALLS))[row.flaky :]:
            target.worker.stop()
            if alone := (again := self._execute(target, replayed)).verdict.breaks:
                case, row = replayed, again
                break
        culprit = None if alone else culprit_of(target.worker, history, self._job(case))
        target.worker.stop()
        path = self._free_path(f"{case.kernel}-{row.cause}")
        command = job_command(self._job(replace(case, file=path)), target.flag)
        if culprit:
            # The name sorts before the other, which is the order in which `check` reads a folder.
            before = path.with_stem(f"{path.stem}-before")
            self._write(before, culprit.case, f"{path.name} fails only after this case")
            row = replace(row, message=f"{row.message}; only after the case in {before}")
            command = check_command([before, path], target.flag, [("--jobs", 1)], self.session.settings)
        elif not alone:
            row = replace(row, message=f"{row.message}; it did not fail again in a new worker", flaky=True)
            command = self.command
        self._write(path, case, f"{target.label}: {row.message}"[:400])
        self.failures.append(replace(row, file=str(path), command=target.variables + command))

    def _write(self, path: Path, case: Case, comment: str) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path, case_text(case, self.folder, comment).encode())

    def rows(self) -> Iterator[Result]:
        """The failures, and one row for the other cases of each kernel and dtype."""
        yield from self.failures
        yield from self._lacking
        for target, search in self._searches:
            row = partial(Result, search.signature.name, backend=target.label, simulated=target.description.simulated)
            for at, ((dtype, verdict, reason, cause, trivial), count) in enumerate(search.tried.items()):
                if not verdict.breaks:
                    name = f"fuzz group {at + 1} ({count} tried)"
                    message, listed = ("", reason) if verdict is Verdict.XFAIL else (reason, "")
                    group = row(name, dtype=dtype, verdict=verdict, message=message, reason=listed, cause=cause)
                    yield replace(group, trivial=trivial)
            if search.problem:
                message = f"{OUR_ERROR}: the search of {search.signature.name} could not run: {search.problem}"
                yield row("fuzz", dtype=search.dtypes[0], verdict=Verdict.ERROR, message=message, cause=Cause.INTERNAL)
            reached = {dtype for dtype, *_ in search.tried}
            for dtype in search.dtypes:
                if dtype not in reached:
                    message = "the search ended before it drew this dtype"
                    yield row("fuzz (0 tried)", dtype=dtype, verdict=Verdict.SKIP, message=message)

    @property
    def tried(self) -> int:
        return sum(search.tried.total() for _, search in self._searches)
