"""One loaded backend that can run, judge and time cases. It lives in a worker, or in process for `--jobs 0`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.device import Traffic
from ...backends.discovery import load_backend
from ...backends.errors import Misspecified, UsageError
from ...backends.protocol import Backend
from ...backends.scouting.sights import take_sight
from ...conformance.bench.timing import Stopwatch
from ...conformance.claims.findings import Cause, Finding, Sign
from ...conformance.execute.heap import keep_all_memory, keep_freed_memory
from ...conformance.execute.loading import Description, check_backend, describe, specs_for
from ...conformance.execute.subject import Watch
from ...conformance.files.bits import Bits
from ...conformance.files.case import CannotHold, Case, DoesNotFit, Generated, Launch, Listed, Series, Stored
from ...conformance.gate.idle import called
from ...conformance.inputs.design.calls import Call, bulk_of
from ...conformance.inputs.design.covering import design
from ...conformance.inputs.probes.sweeps import sweepable
from ...conformance.judge.accuracy import Accuracy, Errors, measure
from ...conformance.judge.dump import judge_dump, judge_launch
from ...conformance.judge.handover import handovers
from ...conformance.judge.ledger import NO_ORDERS, Fault, Ledger, Reached
from ...conformance.judge.overflow import Overflow
from ...conformance.judge.private import partners
from ...conformance.judge.profile import bands_of, profiled
from ...conformance.judge.records import Failure, Orders, Result, Timing, Trivial, Verdict
from ...conformance.judge.sweep import Sweep
from ...conformance.judge.trial import Outcome, Settings, Trial
from ...conformance.judge.trivial import triviality
from ...conformance.numerics.allowances import Allowed, flag_text
from ...conformance.spec.definition import Definition
from ...reports.findings import diagnosis, message
from .apart import in_a_fork
from .faults import unexpected
from .glimpses import Glimpse, glimpse
from .sources import installed_sources, own_sources
from .variables import mentioned_variables

# `bench` gives every probe to a workload up to this size, and one guarded call to a larger one.
_PROBED_BYTES = 4 << 20


@dataclass(frozen=True)
class Job:
    case: Case
    dtype: str
    settings: Settings
    #: Other dtypes that must get the same input values.
    shared: Sequence[str] = ()
    orders: Orders = NO_ORDERS

    def row(self, backend: str, outcome: Outcome, **fields: Any) -> Result:
        finding = outcome.finding or Finding.of(Cause.VALUES, Sign.TOLD, outcome.message)
        return Result(
            *(self.case.kernel, self.case.name, backend, self.dtype, outcome.verdict, message(finding)),
            cause=outcome.finding and finding.cause,
            mismatch=finding.mismatch,
            detail=outcome.detail,
            unguarded=outcome.unguarded,
            count=self.case.count,
            flaky=finding.flaky,
            picture=finding.picture,
            diagnosis=diagnosis(finding) if outcome.verdict.breaks else (),
            passes_with=tuple(map(flag_text, outcome.passes_with)),
            failures=tuple(map(_failure, outcome.faults)),
            **fields,
        )


def _failure(fault: Fault) -> Failure:
    found = fault.finding
    what = found.cause, message(found), fault.output, fault.facts, fault.error, fault.kinds
    return Failure(*what, found.mismatch, diagnosis(found), found.taints)


def _with_calls(row: Result, ledger: Ledger, case: Case) -> Result:
    left = bool(ledger.forbidden or (case.series and any(each.final for each in row.failures)))
    return replace(row, met=tuple(sorted(ledger.met)), calls_left=left, calls=tuple(ledger.surveyed))


@dataclass(frozen=True, eq=False)
class Reply:
    result: Result
    #: The process may be damaged.
    taints: bool = False
    arguments: Mapping[str, Any] = field(default_factory=dict)
    outputs: Mapping[str, Any] = field(default_factory=dict)
    errors: Mapping[str, Errors] = field(default_factory=dict)
    #: The one input of a pointwise kernel, beside its `errors`.
    input: np.ndarray | None = None
    accuracies: Sequence[Accuracy] = ()
    samples: Sequence[float] = ()
    #: The outputs are random, or a choice of the kernel's, so that a right kernel may give others.
    chosen: bool = False
    #: The code that is loaded, after a kernel's first real call.
    sources: Mapping[str, str] = field(default_factory=dict)
    glimpse: Glimpse | None = None
    #: The facts of the first call that was left for a process of its own.
    withheld: Mapping[str, Any] = field(default_factory=dict)
    #: The exit status of a fork that gave no row.
    died: int | None = None


def _unrecovered(case: Case) -> Outcome:
    return Outcome(Verdict.SKIP, message=f"the trace could not read {', '.join(case.unrecovered)}; add it to `attrs`")


class Executor:
    """Each method that takes a Job answers with a Reply. With no backend name it can still judge dumps."""

    def __init__(self, name: str | None, watch: Watch = nullcontext) -> None:
        self._backend = load_backend(name) if name else Backend("dump")
        self._specs = specs_for(self._backend)
        check_backend(self._backend, self._specs)
        self._kin = cache(self._find_kin)
        self._flag, self._watch = name or "", watch
        #: The kernels that have done real work, and so have loaded their code.
        self._computed: set[str] = set()
        self._held: tuple[Result, Stopwatch] | None = None
        #: What a scout has seen so far.
        self.loading = take_sight()

    def variables(self) -> frozenset[str]:
        return mentioned_variables(self._flag, self._backend)

    def sources(self) -> dict[str, str]:
        return own_sources(self._flag) | installed_sources(self._backend)

    def describe(self) -> Description:
        return describe(self._backend, self._specs)

    def design(self, kernel: str) -> tuple[Call, ...]:
        return design(self._specs[kernel])

    def _find_kin(self, kernel: str) -> tuple[Definition | None, Sequence[Definition]]:
        around = self._specs.around(kernel)
        return partners(around).get(kernel), handovers(around).get(kernel, ())

    def _allow(self, job: Job) -> Allowed:
        return job.settings.of(self._backend, job.case.kernel, job.dtype).allow

    def _row(self, job: Job, outcome: Outcome, nbytes: int = 0) -> Reply:
        declared = flag_text(self._allow(job) - job.settings.allow)
        row = job.row(
            self._backend.name, outcome, case_bytes=nbytes if outcome.verdict.breaks else 0, declared=declared
        )
        return Reply(row, bool(outcome.finding and outcome.finding.taints))

    def _attempt(
        self,
        job: Job,
        thorough_bytes: float,
        store: Path | None = None,
        lost: Outcome | None = None,
        backend: Backend | None = None,
    ) -> tuple[Trial | None, Reply]:
        case, trial = job.case, None
        if case.unrecovered:
            return None, self._row(job, _unrecovered(case))
        try:
            kind = Sweep if any(isinstance(source, Bits) for source in case.inputs.values()) else Trial
            kind = Overflow if case.series is Series.OVERFLOW else kind
            how = self._watch, job.shared, store, job.orders, *self._kin(case.kernel)
            trial = kind(backend or self._backend, self._specs[case.kernel], case, job.dtype, job.settings, *how)
            outcome = trial.run(thorough=trial.arguments.nbytes <= thorough_bytes)
            if outcome.verdict is Verdict.SKIP and not outcome.finding:
                outcome = replace(outcome, finding=Finding.of(Cause.DECLINED, Sign.TOLD, outcome.message))
        except Reached:
            assert trial is not None and lost is not None and lost.finding is not None
            outcome = replace(lost, faults=trial.ledger.faults(lost.finding))
        except Misspecified as error:
            outcome = Outcome(Verdict.ERROR, Finding.of(Cause.INTERNAL, Sign.TOLD, str(error)))
        except (UsageError, DoesNotFit) as error:
            if isinstance(error, DoesNotFit):
                outcome = Outcome(Verdict.SKIP, Finding.of(Cause.NO_ROOM, Sign.TOLD, str(error)))
            elif isinstance(error, CannotHold) and case.dtypes is None:
                outcome = Outcome(Verdict.SKIP, message=str(error))
            else:
                where = f"{case.file}:{case.line}: case {case.name}: " if case.file else ""
                outcome = Outcome(Verdict.FAIL, Finding.of(Cause.BAD_CASE, Sign.TOLD, f"{where}{error}"))
        reply = self._row(job, outcome, trial.arguments.nbytes if trial else 0)
        if trial:
            reply = replace(reply, result=_with_calls(reply.result, trial.ledger, case), withheld=trial.ledger.withheld)
        if trial and trial.pair and not trial.pair.scratch:
            reply = replace(reply, result=replace(reply.result, paired=True))
        if trial and outcome.verdict in (Verdict.PASS, Verdict.SKIP):
            refused = outcome.verdict is Verdict.PASS and trial.outputs is None and not isinstance(trial, Overflow)
            trivial = Trivial.INVALID if refused else triviality(trial.arguments, trial.spec.signature.input_names)
            reply = replace(reply, result=replace(reply.result, trivial=trivial))
        if isinstance(trial, Sweep):
            reply = replace(reply, result=profiled(reply.result, trial.bands, trial.inputs.size))
        return trial, reply

    def failed(self, job: Job, error: Exception) -> Reply:
        """For an exception that no method expected."""
        return self._row(job, unexpected(error))

    def check(self, job: Job) -> Reply:
        keep_freed_memory()
        reply = self._in_every_way(job)
        if job.case.kernel in self._computed or reply.result.trivial or not called(reply.result):
            return reply
        self._computed.add(job.case.kernel)
        return replace(reply, sources=own_sources(self._flag))

    def apart(self, job: Job, check: Callable[[], Reply]) -> Reply:
        """Without a fork to throw away, this process is the one."""
        if not self._backend.survives_fork:
            return replace(check(), taints=True)
        answer = in_a_fork(check)
        if isinstance(answer, int):
            return replace(self._row(job, Outcome(Verdict.CRASH)), died=answer)
        return replace(answer, taints=False)

    def recall(self, job: Job, lost: Outcome, call: int) -> Reply:
        """The row of a job whose worker was lost in this call, with its facts. Only the calls before it are made."""
        return self._in_every_way(replace(job, orders=replace(job.orders, lost_at=call)), lost)

    def _in_every_way(self, job: Job, lost: Outcome | None = None) -> Reply:
        """The row of the first way that fails. A kernel that Paddle may run in several ways is right in all."""
        trial, first = self._attempt(job, np.inf, lost=lost)
        for words, kernels in self._backend.ways.items():
            if first.result.verdict.breaks or not trial or (job.case.kernel, job.dtype) not in kernels:
                continue
            other = copy(self._backend)
            other.kernels = self._backend.kernels | kernels
            job = replace(job, orders=replace(job.orders, lost_at=max(job.orders.lost_at - trial.ledger.made, 0)))
            trial, reply = self._attempt(job, np.inf, lost=lost, backend=other)
            if (row := reply.result).verdict.breaks or row.verdict is Verdict.ERROR:
                failures = tuple(replace(each, message=f"{each.message}; {words}") for each in row.failures)
                return replace(reply, result=replace(row, message=f"{row.message}; {words}", failures=failures))
        return first

    def look(self, job: Job, most: int) -> Reply:
        spec, reply = self._specs[job.case.kernel], self._row(job, Outcome(Verdict.SKIP))
        entries = (each.nnz or 0 for each in job.case.inputs.values() if isinstance(each, Generated))
        if (bulk := bulk_of(spec, job.case)) is None or (elements := max([bulk.elements, *entries])) > most:
            return reply
        try:
            trial = Trial(self._backend, spec, job.case, job.dtype, job.settings, self._watch, orders=job.orders)
        except (UsageError, DoesNotFit):
            return reply
        return replace(reply, glimpse=glimpse(trial, elements * all(bulk.dense)))

    def count(self, job: Job) -> dict[str, Traffic]:
        """The traffic of one call, on a device that has a monitor."""
        assert self._backend.device.monitor
        with self._backend.device.monitor.counted() as lines:
            _, reply = self._attempt(replace(job, case=replace(job.case, repeat=1)), -1)
        if reply.result.verdict is not Verdict.PASS:
            raise UsageError(f"the call could not be counted: {reply.result.message}")
        return lines

    def compare(self, job: Job) -> Reply:
        """One call, with the error of each element."""
        keep_freed_memory()
        trial, reply = self._attempt(job, -1)
        if trial is None or trial.judge is None or trial.outputs is None:
            return reply
        errors = {name: errors for name, (_, errors) in measure(trial.judge, trial.outputs).items()}
        if not sweepable(trial.spec.signature, job.dtype):
            return replace(reply, errors=errors)
        x = trial.arguments.values[trial.spec.signature.input_names[0]]
        with np.errstate(all="ignore"):
            row = reply.result if reply.result.bands else profiled(reply.result, bands_of(x, errors.values()), x.size)
        return replace(reply, result=row, errors=errors, input=x)

    def judge(self, job: Job, dumped: Mapping[str, Stored | Listed]) -> Reply:
        keep_freed_memory()
        outcome, accuracies = judge_dump(self._specs[job.case.kernel], job.case, dumped, job.dtype, self._allow(job))
        return replace(self._row(job, outcome), accuracies=accuracies)

    def judge_launch(self, job: Job, launch: Launch) -> Reply:
        keep_freed_memory()
        if job.case.unrecovered:
            return self._row(job, _unrecovered(job.case))
        try:
            outcome = judge_launch(self._specs[job.case.kernel], job.case, launch, job.dtype, self._allow(job))
        except (DoesNotFit, UsageError) as error:
            outcome = Outcome(Verdict.SKIP, message=str(error))
        return self._row(job, outcome)

    def hold(self, job: Job, cold: bool, store: Path | None, show: bool, look: int) -> Reply:
        """Judge the case and, if it passes, keep it ready to be timed. `show` sends the tensors back too."""
        from ...conformance.bench.workloads import cost, shapes_of

        keep_all_memory()
        self._held = None
        trial, reply = self._attempt(job, np.inf if show else -1 if look else _PROBED_BYTES, store)
        if trial is not None and show:
            chosen = bool(trial.judge and trial.outputs and trial.judge.leaves_a_choice)
            reply = replace(reply, arguments=trial.arguments.values, outputs=trial.outputs or {}, chosen=chosen)
        if (
            trial is None
            or trial.judge is None
            or reply.result.verdict is not Verdict.PASS
            or self._backend.device.simulated
        ):
            return reply
        signature, values = trial.spec.signature, trial.arguments.values
        attrs = {
            name: list(values[name]) if isinstance(values[name], tuple) else values[name] for name in signature.attrs
        }
        work = (
            shapes_of(values, signature.input_names),
            attrs,
            trial.arguments.wanted,
            cold,
            *cost(trial.judge, signature),
        )
        row = replace(reply.result, timing=Timing(0.0, (), job.settings.threads, *work))
        try:
            stopwatch = Stopwatch(trial, cold, look)
        except Exception as error:
            return self._raised_while_timed(job, error)
        if stopwatch.shirked:
            failed = self._row(job, Outcome(Verdict.FAIL, stopwatch.shirked))
            return replace(reply, result=failed.result, taints=failed.taints)
        self._held = row, stopwatch
        return replace(reply, result=row)

    def sample(self, job: Job, seconds: float, warm_up: float = 0.0) -> Reply:
        assert self._held is not None
        try:
            self._held[1].page_in(warm_up)
            return Reply(self._held[0], samples=self._held[1].samples(seconds))
        except Exception as error:
            return self._raised_while_timed(job, error)

    def release(self, job: Job, with_roofline: bool) -> Reply:
        """Judge the timed calls, and their time."""
        assert self._held is not None
        (row, stopwatch), self._held = self._held, None
        try:
            assert row.timing is not None
            timing = stopwatch.measured(row.timing, with_roofline)
            finding = stopwatch.fault(timing)
        except Exception as error:
            return self._raised_while_timed(job, error)
        if finding is None:
            return Reply(replace(row, timing=timing))
        return self._row(job, Outcome(Verdict.FAIL, finding))

    def _raised_while_timed(self, job: Job, error: Exception) -> Reply:
        return self._row(job, unexpected(error, "while being timed"))
