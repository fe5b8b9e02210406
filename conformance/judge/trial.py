"""One case, on one kernel, in one dtype: the calls that it takes and the verdict that they earn."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...backends.errors import InvalidArgument, Unimplemented, Unsupported, UsageError, foreign_traceback
from ...backends.protocol import Backend
from ..execute.arena import POISONS
from ..execute.callers import together
from ..execute.findings import Cause, Clue, Finding, Sign
from ..execute.subject import USUAL, Call, KernelRaised, Placement, Subject, Watch, kernel_of
from ..files.case import Case, Expectation, Refusal, Series
from ..inputs.arguments import LEAN_BYTES, Binder
from ..inputs.sources import load, slots
from ..spec.definition import Definition
from ..spec.precision import Allowance, Origin
from .explanation import explained, identical
from .judge import Judge
from .piecewise import judge_for
from .randomness import repeatability
from .records import Verdict
from .series import Step, Steps

# Neither poison keeps step with a fault that comes on every second or third call.
_POISON_ORDER = (0, 1, 1, 0, 0)
# A larger step that fails is not called again, since each diagnosis may take seconds.
_EXPLAINED_BYTES = 1 << 20
_ERRORS = {Refusal.INVALID_ARGUMENT: InvalidArgument, Refusal.UNIMPLEMENTED: Unimplemented}


@dataclass(frozen=True)
class Settings:
    """What a run chooses, the same for each of its cases."""

    seed: int = 0
    threads: int = 1
    allow: frozenset[Allowance] = frozenset()


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    finding: Finding | None = None
    message: str = ""
    detail: str = ""
    unguarded: tuple[str, ...] = ()


def verdict_of(finding: Finding | None) -> Verdict:
    return Verdict.PASS if finding is None else Verdict.UNDECIDED if finding.cause is Cause.UNDECIDED else Verdict.FAIL


@dataclass
class Trial:
    """After `run`, `judge` and `outputs` hold the case's own arguments and what the kernel made of them.

    For a sweep they hold its last call, which is the one that failed.
    """

    backend: Backend
    spec: Definition
    case: Case
    dtype: str
    settings: Settings
    watch: Watch = nullcontext
    #: Other dtypes that must hold the same input values.
    shared: Sequence[str] = ()
    #: A folder through which trials of the same case and dtype share one reference.
    store: Path | None = None
    judge: Judge | None = field(default=None, init=False)
    outputs: Mapping[str, Any] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._binder = Binder(self.spec, self.case, self.dtype, self.settings.seed, self.shared, self.backend.device)
        self.arguments = self._binder.first()
        self.kernel = kernel_of(self.backend, self.spec.signature, self.dtype)
        self._subject = Subject(self.backend, self.spec.signature, self.settings.threads, self.watch)
        self._unguarded: dict[str, None] = {}
        self._detail = ""

    def run(self, thorough: bool = True) -> Outcome:
        """Raises UsageError where the case itself is wrong. Unless `thorough`, the kernel is called once."""
        refusal = self.arguments.shapes if isinstance(self.arguments.shapes, InvalidArgument) else None
        expect = self.case.expect
        if refusal and self.case.generated:
            expect = Expectation(error=Refusal.INVALID_ARGUMENT)
        if expect.error is not Refusal.INVALID_ARGUMENT:
            expect = self.case.backends.get(self.backend.name, expect)
        if refusal and expect.error is not Refusal.INVALID_ARGUMENT:
            hint = "; if that is the point, write `expect: {error: invalid_argument}`" if self.case.file else ""
            raise UsageError(f"invalid arguments: {refusal}{hint}")
        if refusal and not self.backend.validates:
            outcome = self._raised(refusal, expect)
            return (
                outcome
                if outcome.finding
                else replace(outcome, finding=Finding.of(Cause.REFUSED, Sign.TOLD, outcome.message))
            )
        try:
            if expect.error:
                self._subject.call(self.arguments, POISONS[0])
                why = refusal or expect.message
                wanted = f"{_ERRORS[expect.error].__name__}{f' ({why})' if why else ''}"
                finding = Finding.of(Cause.ERROR, Sign.RETURNED, taints=bool(refusal)).noting(
                    Clue(Sign.MUST_RAISE, wanted)
                )
            else:
                finding = self._first_fault(expect, thorough and self.arguments.nbytes <= LEAN_BYTES)
        except KernelRaised as raised:
            assert raised.__cause__ is not None
            return self._raised(raised.__cause__, expect)
        except Unsupported as error:
            # From the device, which cannot hold an input.
            return self._raised(error, expect)
        return Outcome(verdict_of(finding), finding, "", self._detail, tuple(self._unguarded))

    def _raised(self, error: BaseException, expect: Expectation) -> Outcome:
        if isinstance(error, Unsupported):
            return Outcome(Verdict.SKIP, message=str(error) or "unsupported")
        if isinstance(error, Unimplemented) and not expect.error and self.backend.refuses_like:
            expect = self.case.backends.get(self.backend.refuses_like, expect)
        raised = Finding.of(Cause.ERROR, Sign.RAISED, type(error).__name__, str(error).strip().partition("\n")[0][:400])
        instead = self.case.backends.get(self.backend.name)
        # A framework that lacks the kernel may say so before it looks at the arguments.
        either = expect.error is Refusal.INVALID_ARGUMENT and self.backend.validates and instead is not None
        for each in (expect, instead) if either else (expect,):
            if each and each.error and isinstance(error, _ERRORS[each.error]):
                if each.message not in str(error):
                    return Outcome(Verdict.FAIL, raised.noting(Clue(Sign.LACKS_TEXT, each.message)))
                return Outcome(
                    Verdict.UNIMPLEMENTED if isinstance(error, Unimplemented) else Verdict.PASS, None, str(error)
                )
        if isinstance(error, SystemExit):
            finding = Finding.of(Cause.CRASH, Sign.EXITED, error.code, taints=True)
            return Outcome(Verdict.CRASH, finding, detail=foreign_traceback(error))
        must = [Clue(Sign.MUST_RAISE, _ERRORS[expect.error].__name__)] if expect.error else []
        finding = replace(raised.noting(*must), taints=self._device_is_broken())
        return Outcome(Verdict.FAIL, finding, detail=foreign_traceback(error))

    def _device_is_broken(self) -> bool:
        try:
            self.backend.device.synchronize()
        except Exception:
            return True
        return False

    def _first_fault(self, expect: Expectation, thorough: bool) -> Finding | None:
        outputs = {each.name: each for each in self.spec.signature.outputs}
        written = {
            name: load(source, name, [self.arguments.dtypes[output]])  # type: ignore
            for output, whole in expect.outputs.items()
            for name, source in slots(outputs[output], whole)
        }
        judge = self.judge = judge_for(
            self.spec, self.arguments, self.settings.allow, written, self.case.tolerance, self.store
        )
        if not thorough:
            return self._repeat(judge, 1, explain=self.arguments.nbytes <= LEAN_BYTES) or judge.undecided
        steps = Steps(self.backend, self.spec, self.case, self.arguments, self.settings.seed)
        if self.case.series is Series.CALLERS:
            return self._callers(steps, expect)
        if self.case.sweep:
            return self._walk(steps, expect) or self._repeatability()
        varies = self._binder.varies and not expect.outputs
        # The call on new values meets the other poison, so a probe, of which there are thousands, needs no repeat.
        least = 1 if varies and self.case.generated else 2 if varies else 5
        runs = 2 - varies if self.backend.device.simulated else max(least, self.case.repeat)
        if finding := self._repeat(judge, runs):
            return finding
        undecided = judge.undecided
        if varies:
            again = judge_for(self.spec, self._binder.second(), self.settings.allow)
            if finding := self._repeat(again, 1, stale=self.outputs, start=1):
                return finding
            undecided = again.undecided and undecided
        return self._repeatability() or self._walk(steps, expect) or undecided

    def _repeatability(self) -> Finding | None:
        assert self.judge is not None
        return repeatability(self.judge, self.outputs or {}, lambda each: self._subject.call(each, POISONS[1]).outputs)

    def _walk(self, steps: Iterable[Step], expect: Expectation) -> Finding | None:
        """The first fault in these calls. If the kernel declines some of a sweep's, the rest are still made."""
        judge, right, declined = self.judge, self.outputs, None
        assert judge is not None
        for turn, step in enumerate(steps):
            if step.arguments is not judge.arguments:
                judge, right = Judge(self.spec, step.arguments, self.settings.allow), None
                if self.case.sweep:
                    self.judge, self.arguments, self.outputs = judge, step.arguments, None
            if step.primer:
                with suppress(KernelRaised, Unsupported):
                    if (damage := self._subject.call(step.primer, POISONS[0]).finding) and damage.taints:
                        return damage.noting(*step.clues)
            try:
                call = self._call(judge, turn, right, step.placement)
                again = step.arguments.nbytes <= _EXPLAINED_BYTES
                finding = call.finding and self._explained(judge, [call], turn, step.placement, None, again)
                right = call.outputs
            except (KernelRaised, Unsupported) as raised:
                error = (raised.__cause__ if isinstance(raised, KernelRaised) else None) or raised
                finding = None if step.excuses(error) else self._raised(error, expect).finding
                declined = declined or (raised if self.case.sweep and not step.excuses(error) else None)
                self._detail = foreign_traceback(error) if finding else ""
            if finding:
                if not finding.taints:
                    held = self.judge, self.arguments, self.outputs, self._detail
                    with suppress(KernelRaised, Unsupported):
                        if narrowed := self._walk(step.narrower, expect):
                            return narrowed
                    self.judge, self.arguments, self.outputs, self._detail = held
                return finding.noting(*step.clues)
        if declined:
            raise declined
        return None

    def _callers(self, steps: Steps, expect: Expectation) -> Finding | None:
        alone = list(steps)
        if finding := self._walk(alone, expect):
            return finding
        judges = [Judge(self.spec, step.arguments, self.settings.allow) for step in alone]
        try:
            with self.watch():
                calls = together(self.backend, self.spec.signature, [step.arguments for step in alone])
            findings = (call.finding or judges[at].assess(call.outputs or {}) for at, call in calls)
            finding = next(filter(None, findings), None)
        except KernelRaised as raised:
            finding = self._raised(raised.__cause__ or raised, expect).finding
        return finding and finding.noting(Clue(Sign.CONCURRENT))

    def _call(
        self, judge: Judge, turn: int, right: Mapping[str, Any] | None = None, placement: Placement = USUAL
    ) -> Call:
        """`right` are outputs that have passed."""
        call = self._subject.call(judge.arguments, POISONS[_POISON_ORDER[turn % len(_POISON_ORDER)]], placement)
        self._unguarded |= dict.fromkeys(call.unguarded)
        if judge is self.judge and self.outputs is None:
            self.outputs = call.outputs
        if call.finding or call.outputs is None or identical(call.outputs, right):
            return call
        return replace(call, finding=judge.assess(call.outputs))

    def _repeat(
        self, judge: Judge, runs: int, stale: Mapping[str, Any] | None = None, start: int = 0, explain: bool = True
    ) -> Finding | None:
        calls: list[Call] = []
        while len(calls) < runs and not (calls and calls[-1].finding):
            calls.append(self._call(judge, start + len(calls), calls[-1].outputs if calls else None))
        return calls[-1].finding and self._explained(judge, calls, start, USUAL, stale, explain)

    def _explained(
        self,
        judge: Judge,
        calls: list[Call],
        start: int,
        placement: Placement,
        stale: Mapping[str, Any] | None = None,
        again: bool = True,
    ) -> Finding | None:
        """The finding of the last of these calls, with what calling `again` adds."""
        last = calls[-1]
        if last.finding is None or last.finding.cause is Cause.MEMORY or last.outputs is None:
            return last.finding
        if judge is self.judge:
            self.outputs = last.outputs
        while again and len(calls) < len(_POISON_ORDER):
            calls.append(self._call(judge, start + len(calls), None, placement))
        finding = explained(calls, last, stale)
        if stale is not None:
            return finding.noting(Clue(Sign.FURTHER_CALL, "exact" if judge.arguments.origin is Origin.EXACT else "new"))
        return finding
