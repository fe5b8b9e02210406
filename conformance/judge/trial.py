"""One case, on one kernel, in one dtype: the calls that it takes and the verdict that they earn."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.errors import InvalidArgument, Unimplemented, Unsupported, UsageError, foreign_traceback
from ...backends.protocol import Backend
from ...backends.tensors import values_of
from ..execute.arena import POISONS, Stride
from ..execute.findings import Cause, Finding
from ..execute.returned import flatten
from ..execute.subject import Call, KernelRaised, Subject, Watch
from ..files.case import Case, Expectation, Refusal
from ..inputs.arguments import LEAN_BYTES, Binder
from ..inputs.draws import seeded
from ..spec.definition import Spec
from ..spec.precision import Allowance, Origin
from .judge import Judge
from .records import Verdict

# Neither poison keeps step with a fault that comes on every second or third call.
_POISON_ORDER = (0, 1, 1, 0, 0)
_ALL_STRIDES_BYTES, _STRIDED_BYTES = 4 << 10, 1 << 20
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


@dataclass
class Trial:
    """After `run`, `judge` and `outputs` hold the case's own arguments and what the kernel made of them."""

    backend: Backend
    spec: Spec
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
        self.kernel = self.backend.kernels[self.case.kernel, self.dtype]
        self._subject = Subject(
            self.kernel, self.spec.signature, self.backend.device, self.settings.threads, self.watch
        )
        self._unguarded: dict[str, None] = {}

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
            return outcome if outcome.finding else replace(outcome, finding=Finding(Cause.REFUSED, outcome.message))
        try:
            if expect.error:
                self._subject.call(self.arguments, POISONS[0])
                why = refusal or expect.message
                wanted = f"{_ERRORS[expect.error].__name__}{f' ({why})' if why else ''}"
                finding = Finding(Cause.ERROR, f"returned, where it must raise {wanted}", taints=bool(refusal))
            else:
                finding = self._first_fault(expect, thorough and self.arguments.nbytes <= LEAN_BYTES)
        except KernelRaised as raised:
            assert raised.__cause__ is not None
            return self._raised(raised.__cause__, expect)
        except Unsupported as error:
            # From the device, which cannot hold an input.
            return self._raised(error, expect)
        return Outcome(Verdict.FAIL if finding else Verdict.PASS, finding, unguarded=tuple(self._unguarded))

    def _raised(self, error: BaseException, expect: Expectation) -> Outcome:
        if isinstance(error, Unsupported):
            return Outcome(Verdict.SKIP, message=str(error) or "unsupported")
        if isinstance(error, Unimplemented) and not expect.error and self.backend.refuses_like:
            expect = self.case.backends.get(self.backend.refuses_like, expect)
        said = f"{type(error).__name__}: {error}".strip()
        instead = self.case.backends.get(self.backend.name)
        # A framework that lacks the kernel may say so before it looks at the arguments.
        either = expect.error is Refusal.INVALID_ARGUMENT and self.backend.validates and instead is not None
        for each in (expect, instead) if either else (expect,):
            if each and each.error and isinstance(error, _ERRORS[each.error]):
                if each.message not in str(error):
                    return Outcome(Verdict.FAIL, Finding(Cause.ERROR, f"raised {said!r}, which lacks {each.message!r}"))
                return Outcome(
                    Verdict.UNIMPLEMENTED if isinstance(error, Unimplemented) else Verdict.PASS, None, str(error)
                )
        if isinstance(error, SystemExit):
            finding = Finding(Cause.CRASH, f"the kernel called exit({error.code!r})", taints=True)
            return Outcome(Verdict.CRASH, finding, detail=foreign_traceback(error))
        must = f", where it must raise {_ERRORS[expect.error].__name__}" if expect.error else ""
        finding = Finding(Cause.ERROR, f"raised {said.splitlines()[0][:400]}{must}", taints=self._device_is_broken())
        return Outcome(Verdict.FAIL, finding, detail=foreign_traceback(error))

    def _device_is_broken(self) -> bool:
        try:
            self.backend.device.synchronize()
        except Exception:
            return True
        return False

    def _first_fault(self, expect: Expectation, thorough: bool) -> Finding | None:
        judge = self.judge = Judge(
            self.spec, self.arguments, self.settings.allow, expect, self.case.tolerance, self.store
        )
        if not thorough:
            return self._repeat(judge, 1, explain=self.arguments.nbytes <= LEAN_BYTES)
        varies = self._binder.varies and not expect.outputs
        # The call on new values meets the other poison, so a probe, of which there are thousands, needs no repeat.
        least = 1 if varies and self.case.generated else 2 if varies else 5
        runs = 2 - varies if self.backend.device.simulated else max(least, self.case.repeat)
        if finding := self._repeat(judge, runs):
            return finding
        if varies:
            again = Judge(self.spec, self._binder.second(judge.longest), self.settings.allow)
            if finding := self._repeat(again, 1, stale=self.outputs, start=1):
                return finding
        if self.kernel.strided and self.arguments.nbytes <= _STRIDED_BYTES:
            return next(filter(None, self._strided(judge)), None)
        return None

    def _call(self, judge: Judge, turn: int, right: Call | None = None) -> Call:
        call = self._subject.call(judge.arguments, POISONS[_POISON_ORDER[turn % len(_POISON_ORDER)]])
        self._unguarded |= dict.fromkeys(call.unguarded)
        if judge is self.judge and self.outputs is None:
            self.outputs = call.outputs
        if call.finding or call.outputs is None or (right and identical(call.outputs, right.outputs)):
            return call
        return replace(call, finding=judge.assess(call.outputs))

    def _repeat(
        self, judge: Judge, runs: int, stale: Mapping[str, Any] | None = None, start: int = 0, explain: bool = True
    ) -> Finding | None:
        calls: list[Call] = []
        while len(calls) < runs and not (calls and calls[-1].finding):
            calls.append(self._call(judge, start + len(calls), calls[-1] if calls else None))
        last = calls[-1]
        if last.finding is None or last.finding.cause is Cause.MEMORY or last.outputs is None:
            return last.finding
        if judge is self.judge:
            self.outputs = last.outputs
        while explain and len(calls) < len(_POISON_ORDER):
            calls.append(self._call(judge, start + len(calls)))
        notes = list(_explanations(calls, last, stale))
        if stale is not None:
            kind = "exact" if judge.arguments.origin is Origin.EXACT else "new"
            notes.append(f"on a further call, with {kind} values in the same buffers")
        unwritten = _unwritten(calls, last.finding)
        if unwritten and last.finding.mismatch:
            plain = "; ".join(last.finding.message.split("; ")[:2])
            return replace(last.finding, message=f"{unwritten}; {plain}")
        message = "; ".join(filter(None, [unwritten, last.finding.message, *notes]))
        return replace(last.finding, message=message, flaky=not all(call.finding for call in calls))

    def _strided(self, judge: Judge) -> Iterator[Finding | None]:
        values = judge.arguments.values
        dense = [name for name, value in values.items() if isinstance(value, np.ndarray) and value.size > 1]
        rng = seeded(self.settings.seed, self.case.name, "strides")
        kinds = [kind for kind in Stride if kind not in (Stride.CONTIGUOUS, Stride.BROADCAST)]
        read = self.spec.signature.read_by(judge.arguments.wanted)
        # A constant factor may be taken out of a sum, as einsum does, which can turn a NaN into an infinity.
        finite = all(np.isfinite(values_of(values[name])).all() for name in read if values[name] is not None)
        broadcast = [name for name in dense if name in read and finite]
        # A small written case meets each kind in all inputs at once, and any other a mixture. Then one input alone.
        together = [dict.fromkeys(dense, kind) for kind in kinds]
        alone = [{name: kind} for name in dense for kind in kinds]
        if self.case.generated or self.arguments.nbytes > _ALL_STRIDES_BYTES:
            together = [{name: kinds[rng.integers(len(kinds))] for name in dense}]
            broadcast = broadcast and [broadcast[rng.integers(len(broadcast))]]
        for strides in (*together, alone[rng.integers(len(alone))]) if dense else ():
            yield self._call_strided(judge, strides)
        for name in broadcast:
            # One long axis is folded; at times all are, as they are for the gradient of a sum.
            axes = np.flatnonzero(np.array(values[name].shape) > 1)
            folded = axes if rng.random() < 0.3 else [rng.choice(axes)]
            corner = tuple(slice(0, 1) if axis in folded else slice(None) for axis in range(values[name].ndim))
            view = np.broadcast_to(values[name][corner], values[name].shape)
            arguments = replace(judge.arguments, values={**values, name: view}, origin=Origin.ANY)
            yield self._call_strided(Judge(self.spec, arguments, self.settings.allow), {name: Stride.BROADCAST})

    def _call_strided(self, judge: Judge, strides: Mapping[str, Stride]) -> Finding | None:
        try:
            call = self._subject.call(judge.arguments, POISONS[0], strides)
            finding = call.finding
            if not finding and call.outputs and not (judge is self.judge and identical(call.outputs, self.outputs)):
                finding = judge.assess(call.outputs)
        except Unsupported:
            return None
        except KernelRaised as raised:
            if isinstance(raised.__cause__, Unsupported):
                return None
            assert raised.__cause__ is not None
            finding = self._raised(raised.__cause__, Expectation()).finding
        views = ", ".join(f"{name} {kind.value}" for name, kind in strides.items())
        return finding and replace(finding, message=f"{finding.message}; only with strided views: {views}")


def identical(left: Mapping[str, Any] | None, right: Mapping[str, Any] | None) -> bool:
    if left is None or right is None or any(left[name].shape != right[name].shape for name in left):
        return False
    mine, theirs = flatten(left), flatten(right)
    return mine.keys() == theirs.keys() and all(
        (a.shape, a.dtype) == (b.shape, b.dtype) and a.tobytes() == b.tobytes()
        for a, b in zip(mine.values(), theirs.values(), strict=True)
    )


def _unwritten(calls: Sequence[Call], finding: Finding) -> str | None:
    """Name an element that held the poison after every wrong call."""
    wrong = [(call.poison, flatten(call.outputs)) for call in calls if call.finding and call.outputs is not None]
    for name, first in wrong[0][1].items():
        output = name.partition(".")[0]
        if not finding.message.startswith((output + " ", output + ".", output + "[", output + ":")):
            continue
        # With one poison, a value narrower than 4 bytes could match by chance.
        if len({poison for poison, _ in wrong}) < 2 and (first.itemsize < 4 or len(calls) > 1):
            continue
        if first.nbytes > LEAN_BYTES or any(
            name not in arrays or arrays[name].shape != first.shape for _, arrays in wrong
        ):
            continue
        kept = np.ones(first.size, bool)
        for poison, arrays in wrong:
            kept &= (arrays[name].reshape(-1, 1).view(np.uint8) == poison).all(axis=1)
        if kept.any():
            index = [int(at) for at in np.unravel_index(np.argmax(kept), first.shape)]
            others = f", nor were {kept.sum() - 1} more" if kept.sum() > 1 else ""
            return f"{name}{index or ''} was never written{others}"
    return None


def _explanations(calls: Sequence[Call], last: Call, stale: Mapping[str, Any] | None) -> Iterator[str]:
    mismatch = last.finding.mismatch if last.finding else None
    if mismatch and stale is not None and last.outputs is not None:
        name = mismatch.output
        if identical({name: last.outputs[name]}, {name: stale[name]}):
            yield f"{name} is stale: it is the result of the call before"
    by_poison = [[call.outputs for call in calls if call.poison == poison] for poison in POISONS]
    steady = all(len(group) > 1 and all(identical(each, group[0]) for each in group) for group in by_poison)
    if steady and not identical(by_poison[0][0], by_poison[1][0]):
        yield "it depends on uninitialised memory: an output is added to but not zeroed, or a read is out of bounds"
    wrong = sum(call.finding is not None for call in calls)
    if wrong < len(calls):
        yield f"wrong in {wrong} run{'s' * (wrong > 1)} of {len(calls)}"
