"""One case, on one kernel, in one dtype: the calls that it takes and the verdict that they earn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from math import inf
from pathlib import Path
from typing import Any

from ...backends.errors import (
    InvalidArgument,
    NotSent,
    TooLarge,
    Unimplemented,
    Unregistered,
    Unsupported,
    UsageError,
    kernels_traceback,
)
from ...backends.protocol import Backend
from ...cases import SHIPPED
from ..claims.findings import Cause, Clue, Finding, Sign
from ..execute.arena import POISONS
from ..execute.callers import together
from ..execute.subject import USUAL, Call, KernelRaised, Placement, Subject, Watch, kernel_of
from ..files.case import Case, Expectation, Generated, Refusal, Series
from ..files.declared import Declared
from ..inputs.arguments import Arguments, Binder
from ..inputs.footprint import LEAN_BYTES
from ..inputs.sources import load, slots
from ..numerics.allowances import Allowed, allowances, flag_text
from ..numerics.arithmetic import Origin
from ..spec.definition import Definition
from .explanation import explained, identical
from .handover import Handover
from .judge import Judge
from .ledger import NO_ORDERS, Fault, Forbidden, Ledger
from .piecewise import judge_for
from .private import Pair
from .records import Orders, Verdict
from .series import Step, Steps

# Neither poison keeps step with a fault that comes on every second or third call.
_POISON_ORDER = (0, 1, 1, 0, 0)
# A larger step that fails is not called again, since each diagnosis may take seconds.
_EXPLAINED_BYTES = 1 << 20
_REHEARSED, _REHEARSED_BYTES = 6, 1 << 16
_ERRORS = {Refusal.INVALID_ARGUMENT: InvalidArgument, Refusal.UNIMPLEMENTED: Unimplemented}


@dataclass(frozen=True)
class Settings:
    """What a run chooses, the same for each of its cases."""

    seed: int = 0
    threads: int = 1
    allow: Allowed = frozenset()
    #: Those for some kernels only.
    declared: tuple[Declared, ...] = ()

    def of(self, backend: Backend, kernel: str, dtype: str) -> "Settings":
        """For one row, with what the backend and the files declare among its allowances."""
        own = backend.kernels[kernel, dtype].allow if (kernel, dtype) in backend.kernels else ()
        listed = (each.allow for each in self.declared if each.covers(backend.name, kernel, dtype))
        return replace(self, allow=self.allow.union(allowances(own), *listed), declared=())


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    finding: Finding | None = None
    message: str = ""
    detail: str = ""
    unguarded: tuple[str, ...] = ()
    #: All that was wrong, from `finding`.
    faults: tuple[Fault, ...] = ()
    #: Each set of allowances that would make it a pass, from the narrowest.
    passes_with: tuple[Allowed, ...] = ()

    def entered(self, ledger: Ledger) -> "Outcome":
        """With what the ledger knows of its faults."""
        faults = ledger.faults(self.finding) if self.verdict.breaks else ()
        if not (faults and self.finding and (options := ledger.hints.options)):
            return replace(self, faults=faults)
        hint = Clue(Sign.ALLOWED, flag_text(options[0]))
        first = replace(faults[0], finding=faults[0].finding.noting(hint))
        return replace(self, finding=self.finding.noting(hint), faults=(first, *faults[1:]), passes_with=tuple(options))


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
    orders: Orders = NO_ORDERS
    #: The gradient of a kernel with private outputs, or the kernel of such a gradient.
    partner: Definition | None = None
    #: The kernel that makes one of its inputs in a form of the backend's own, or those that read such an output of it.
    kin: Sequence[Definition] = ()
    pair: Pair | Handover | None = field(default=None, init=False)
    judge: Judge | None = field(default=None, init=False)
    outputs: Mapping[str, Any] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.settings = self.settings.of(self.backend, self.spec.name, self.dtype)
        if not self._saves(self.spec):
            outputs = self.spec.signature.outputs
            public = [
                each.name for each in outputs if not each.private and each.name in (self.case.outputs or [each.name])
            ]
            self.case = replace(self.case, outputs=tuple(public))
        seed, allow = self.settings.seed, self.settings.allow
        self._binder = Binder(self.spec, self.case, self.dtype, seed, self.shared, self.backend.device, allow)
        self.arguments = self._binder.first()
        self.kernel = kernel_of(self.backend, self.spec.signature, self.dtype)
        self.ledger = Ledger(self.spec.signature, self.settings.threads, self.orders, self.watch)
        self._subject = Subject(self.backend, self.spec.signature, self.settings.threads, self.ledger.watch)
        self._unguarded: dict[str, None] = {}
        self._detail = ""

    def _saves(self, spec: Definition) -> bool:
        return self.backend.kernels[spec.name, self.dtype].saves

    def run(self, thorough: bool = True) -> Outcome:
        """Raises UsageError where the case itself is wrong. Unless `thorough`, it gets only its `repeat` calls."""
        self.ledger.turn_to(self.arguments)
        with suppress(Forbidden):
            outcome = self._run(thorough)
            if self.ledger.made or not self.ledger.forbidden:
                left = f"not all its calls were made: {self.ledger.forbidden[0]}" if self.ledger.forbidden else ""
                return replace(outcome, message=outcome.message or left).entered(self.ledger)
        return Outcome(Verdict.SKIP, Finding.of(Cause.LISTED, Sign.TOLD, self.ledger.forbidden[0]))

    def rehearse(self) -> None:
        """Makes the case's first call, and the first few others of a small one, and judges none."""
        self.ledger.turn_to(self.arguments)
        self._invoke(self.arguments, POISONS[0])
        further = self.case.series is not Series.SIZES and self.arguments.nbytes <= _REHEARSED_BYTES
        for step in islice(self._steps(), _REHEARSED if further else self.case.series is Series.SKEWED):
            with suppress(KernelRaised, Unsupported, Forbidden):
                self._invoke(step.arguments, POISONS[0], step.placement)

    def _invoke(self, arguments: Arguments, poison: int, placement: Placement = USUAL) -> Call:
        """Every call is made here, so that known failures see it."""
        self.ledger.admit(arguments, placement)
        return self._shown(arguments, self._subject.call(arguments, poison, placement))

    def _shown(self, arguments: Arguments, call: Call) -> Call:
        if not self.pair or call.finding or call.outputs is None:
            return call
        shown = self.pair.shown(arguments, call.outputs)
        return (
            replace(call, outputs=None, finding=shown) if isinstance(shown, Finding) else replace(call, outputs=shown)
        )

    def _fed(self, arguments: Arguments) -> Arguments:
        if not self.pair:
            return arguments
        self.ledger.admit(arguments)
        return self.pair.fed(arguments)

    def _steps(self) -> Iterator[Step]:
        for step in Steps(self.backend, self.spec, self.case, self.arguments, self.settings.seed, self.settings.allow):
            with suppress(Forbidden):
                if self.pair:
                    primer = step.primer and self._fed(step.primer)
                    step = replace(step, arguments=self._fed(step.arguments), primer=primer, narrower=())
                yield step

    def _run(self, thorough: bool) -> Outcome:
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
                self._invoke(self.arguments, POISONS[0])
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
        shipped = self.case.file and self.case.file.is_relative_to(SHIPPED)
        if verdict_of(finding) is Verdict.UNDECIDED and shipped and self.settings.allow:
            return Outcome(Verdict.SKIP, message="under these allowances, this case's bound would admit zeros too")
        return Outcome(verdict_of(finding), finding, "", self._detail, tuple(self._unguarded))

    def _raised(self, error: BaseException, expect: Expectation) -> Outcome:
        if isinstance(error, Unregistered | NotSent):
            return Outcome(Verdict.SKIP, Finding.of(Cause.ABSENT, Sign.TOLD, str(error)))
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
            return Outcome(Verdict.CRASH, finding, detail=kernels_traceback(error))
        must = [Clue(Sign.MUST_RAISE, _ERRORS[expect.error].__name__)] if expect.error else []
        finding = replace(raised.noting(*must), taints=self._device_is_broken())
        return Outcome(Verdict.FAIL, finding, detail=kernels_traceback(error))

    def _fault_in(self, error: BaseException, expect: Expectation) -> Finding | None:
        return None if isinstance(error, Unsupported) else self._raised(error, expect).finding

    def _device_is_broken(self) -> bool:
        try:
            self.backend.device.synchronize()
        except Exception:
            return True
        return False

    def _replays(self) -> bool:
        """Whether this is the gradient of a call that made random draws, and the case does not say what that saved."""
        given = (not isinstance(self.case.inputs.get(name, Generated()), Generated) for name in self.spec.saved)
        return bool(self.spec.gradient) and self.spec.draws(self.arguments.values) and not any(given)

    def _first_fault(self, expect: Expectation, thorough: bool) -> Finding | None:
        replays = self._replays()
        if self.partner and (self.partner.name, self.dtype) in self.backend.kernels:
            self.ledger.admit(self.arguments)
            pair = Pair(
                self.backend, self.spec, self.partner, self.arguments.dtype, self.settings.allow, self.ledger.watch
            )
            private = self._saves(self.spec) and self._saves(self.partner) and pair.is_private()
            self.pair = pair if private or replays else None
        if kin := [each for each in self.kin if (each.name, self.dtype) in self.backend.kernels]:
            self.ledger.admit(self.arguments)
            handover = Handover(self.backend, self.spec, kin, self.dtype, self.ledger.watch)
            self.pair = handover if handover.is_private(self.arguments) else None
        if replays and not self.pair:
            raise Unsupported(
                "this call repeats random draws, and the backend lacks the forward kernel that makes them"
            )
        if self.pair:
            self.pair.require_drawn(self.case)
            self.arguments = self._fed(self.arguments)
        outputs = {each.name: each for each in self.spec.signature.outputs}
        registered = self.backend.kernels.get((self.spec.name, self.dtype))
        own_form = self.pair or (registered and not registered.saves)
        written = {
            name: load(source, name, [self.arguments.dtypes[output]])  # type: ignore
            for output, whole in expect.outputs.items()
            for name, source in slots(outputs[output], whole)
            if not (own_form and outputs[output].private)
        }
        judge = self.judge = judge_for(
            self.spec, self.arguments, self.settings.allow, written, self.case.tolerance, self.store
        )
        if not thorough:
            small, turns = self.arguments.nbytes <= LEAN_BYTES, range(self.case.repeat)
            # One at a time, since a large call's outputs are not copied, and so cannot be compared with the next.
            return next(
                filter(None, (self._repeat(judge, 1, start=turn, explain=small) for turn in turns)), judge.undecided
            )
        return self._first_of(self._faults(judge, expect), expect)

    def _first_of(self, faults: Iterable[Finding | None], expect: Expectation) -> Finding | None:
        """The calls after a fault are still made, so that a known failure hides no other. The ledger has them all."""
        first, taints, held = None, False, self._state
        try:
            for finding in filter(None, faults):
                if first is None:
                    first, held = finding, self._state
                if taints := finding.taints:
                    break
        except (KernelRaised, Unsupported) as raised:
            if first is None:
                raise
            later = self.ledger.note(self._fault_in(raised.__cause__ or raised, expect))
            taints = bool(later and later.taints)
        if first is not None:
            self.judge, self.arguments, self.outputs, self._detail = held
        return first and replace(first, taints=taints)

    @property
    def _state(self) -> tuple[Judge | None, Arguments, Mapping[str, Any] | None, str]:
        return self.judge, self.arguments, self.outputs, self._detail

    def _faults(self, judge: Judge, expect: Expectation) -> Iterator[Finding | None]:
        steps, undecided = self._steps(), None
        if self.case.series is Series.CALLERS:
            alone = list(steps)
            yield from self._walk(alone, expect)
            if self.ledger.clean and not self.ledger.forbidden:
                yield from self._callers(alone, expect)
            return
        if self.case.sweep:
            yield from self._walk(steps, expect)
            yield self._repeatability()
            return
        varies = self._binder.varies and not expect.outputs
        # The call on new values meets the other poison, so a probe, of which there are thousands, needs no repeat.
        least = 1 if varies and self.case.generated else 2 if varies else 5
        runs = 2 - varies if self.backend.device.simulated else max(least, self.case.repeat)
        yield self._repeat(judge, runs)
        undecided = judge.undecided
        if varies:
            with suppress(Forbidden):
                again = judge_for(self.spec, self._fed(self._binder.second()), self.settings.allow)
                yield self._repeat(again, 1, stale=self.outputs, start=1)
                undecided = again.undecided and undecided
        yield self._repeatability()
        yield from self._walk(steps, expect)
        self.ledger.turn_to(judge.arguments)
        yield self.ledger.note(undecided)

    def _repeatability(self) -> Finding | None:
        assert self.judge is not None
        if self.outputs is None or not self.ledger.well_formed:
            return None
        arguments = self.judge.arguments

        def again(name: str, changes: Mapping[str, Any]) -> Any:
            changed = replace(arguments, values={**arguments.values, **changes}) if changes else arguments
            return (self._invoke(changed, POISONS[1]).outputs or {}).get(name, ())

        with suppress(Forbidden):
            for name, claim in self.judge.indivisible.items():
                if name in self.outputs and (finding := claim.across_calls(self.outputs[name], partial(again, name))):
                    self.ledger.hints.rule_out()
                    return self.ledger.note(finding)
        return None

    def _walk(self, steps: Iterable[Step], expect: Expectation) -> Iterator[Finding]:
        """The faults in these calls. If the kernel declines some of a sweep's, the rest are still made."""
        judge, right, declined = self.judge, self.outputs if self.ledger.clean else None, None
        assert judge is not None
        too_large = inf
        for turn, step in enumerate(steps):
            if step.arguments.nbytes >= too_large:
                continue
            clean, self.ledger.clues = self.ledger.clean, step.clues
            if step.arguments is not judge.arguments:
                judge, right = judge_for(self.spec, step.arguments, self.settings.allow), None
                if self.case.sweep:
                    self.judge, self.arguments, self.outputs = judge, step.arguments, None
            if step.primer:
                with suppress(KernelRaised, Unsupported, Forbidden):
                    if (damage := self._invoke(step.primer, POISONS[0]).finding) and damage.taints:
                        self.ledger.note(damage := damage.noting(*step.clues))
                        yield damage
            try:
                call = self._call(judge, turn, right, step.placement)
                again = clean and step.arguments.nbytes <= _EXPLAINED_BYTES
                finding = call.finding and self._explained(judge, [call], turn, step.placement, None, again)
                right = None if finding else call.outputs
            except Forbidden:
                continue
            except (KernelRaised, Unsupported) as raised:
                error = (raised.__cause__ if isinstance(raised, KernelRaised) else None) or raised
                too_large = step.arguments.nbytes if isinstance(error, TooLarge) else too_large
                finding = None if step.excuses(error) else self._fault_in(error, expect)
                declined = declined or (raised if self.case.sweep and not (finding or step.excuses(error)) else None)
                self._detail = kernels_traceback(error) if finding else ""
            if finding:
                self.ledger.note(finding := finding.noting(*step.clues))
                if clean and not finding.taints:
                    held = self._state
                    with suppress(KernelRaised, Unsupported):
                        yield from islice(self._walk(step.narrower, expect), 1)
                    self.judge, self.arguments, self.outputs, self._detail = held
                yield finding
        self.ledger.clues = ()
        if declined:
            raise declined

    def _callers(self, alone: Sequence[Step], expect: Expectation) -> Iterator[Finding | None]:
        judges = [Judge(self.spec, step.arguments, self.settings.allow) for step in alone]
        self.ledger.clues = (Clue(Sign.CONCURRENT),)
        try:
            for step in alone:
                self.ledger.admit(step.arguments, concurrent=True)
            with self.ledger.watch():
                calls = together(self.backend, self.spec.signature, [step.arguments for step in alone])
        except Forbidden:
            return
        except KernelRaised as raised:
            finding = self._fault_in(raised.__cause__ or raised, expect)
            yield self.ledger.note(finding and finding.noting(*self.ledger.clues))
            return
        for at, call in calls:
            self.ledger.turn_to(alone[at].arguments, concurrent=True)
            finding = self._judged(judges[at], self._shown(alone[at].arguments, call)).finding
            yield self.ledger.note(finding and finding.noting(*self.ledger.clues))

    def _call(
        self,
        judge: Judge,
        turn: int,
        right: Mapping[str, Any] | None = None,
        placement: Placement = USUAL,
        wrong: Call | None = None,
    ) -> Call:
        """`right` are outputs that have passed, and `wrong` is a call that has failed."""
        call = self._invoke(judge.arguments, POISONS[_POISON_ORDER[turn % len(_POISON_ORDER)]], placement)
        self._unguarded |= dict.fromkeys(call.unguarded)
        if judge is self.judge and self.outputs is None:
            self.outputs = call.outputs
        if wrong and not call.finding and identical(call.outputs, wrong.outputs):
            return replace(call, finding=wrong.finding)
        return call if not call.finding and identical(call.outputs, right) else self._judged(judge, call)

    def _judged(self, judge: Judge, call: Call) -> Call:
        if call.outputs is None:
            return call
        judge.guesses = self.ledger.clean
        if finding := call.finding or judge.assess(call.outputs):
            finding = finding.noting(self.pair.clue) if self.pair and judge.arguments.saved else finding
            finding = finding.noting(*call.suspected)
            self.ledger.examine(judge, call.outputs, finding)
        return replace(call, finding=finding)

    def _repeat(
        self, judge: Judge, runs: int, stale: Mapping[str, Any] | None = None, start: int = 0, explain: bool = True
    ) -> Finding | None:
        calls: list[Call] = []
        clean = self.ledger.clean
        while len(calls) < runs and not (calls and calls[-1].finding):
            calls.append(self._call(judge, start + len(calls), calls[-1].outputs if calls else None))
        finding = calls[-1].finding and self._explained(judge, calls, start, USUAL, stale, explain and clean)
        return self.ledger.note(finding)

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
            calls.append(self._call(judge, start + len(calls), None, placement, last))
        finding = explained(calls, last, stale)
        if stale is not None:
            return finding.noting(Clue(Sign.FURTHER_CALL, "exact" if judge.arguments.origin is Origin.EXACT else "new"))
        return finding
