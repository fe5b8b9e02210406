"""Says on what a failure in a call of the design depends, by trying the call with one thing changed after another."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations

from ...conformance.claims.findings import Cause
from ...conformance.files.case import Case
from ...conformance.inputs.design.calls import Call, case_of, in_form
from ...conformance.inputs.design.factors import MEMORY, Factor, factors_of
from ...conformance.inputs.probes import designed
from ...conformance.inputs.suite import Signatures
from ...conformance.judge.records import Result, Verdict
from ...conformance.spec.forms import Role
from ...conformance.spec.signature import Signature
from .conditions import Seen, telling_apart
from .shrinking import Allowance, Shrinker, Spent, along_one_axis, kind_of

#: Each costs up to some seconds, and a backend with more has plainer faults to fix first.
MOST_NARROWED = 8
# Past a tile of 128.
_SCAN = 130
_FORMS_COMPARED = 40

#: Runs a case in a dtype.
Execute = Callable[[Case, str], Result]


def narrowed(
    rows: Sequence[Result], signatures: Signatures, dtypes: Mapping[str, Sequence[str]], execute: Execute
) -> Iterator[Result]:
    """Of one backend's rows, those that failed in a call of the design, with the conditions added to their messages."""
    by_kernel: dict[str, list[Result]] = defaultdict(list)
    for row in (row for row in rows if not row.file):
        by_kernel[row.kernel].append(row)
    left = MOST_NARROWED
    for kernel, mine in by_kernel.items():
        failed = [
            row for row in mine if row.verdict in (Verdict.FAIL, Verdict.CRASH) and row.cause is not Cause.BAD_CASE
        ]
        if not failed or not left:
            continue
        signature = signatures[kernel]
        calls = {case.name: call for call, case in designed(signature, signatures.designs([kernel])[kernel])}
        for kind in dict.fromkeys(map(kind_of, failed)):
            group = [row for row in failed if kind_of(row) == kind]
            combined = [row for row in group if row.case in calls and not row.flaky]
            plain = {row.dtype for row in group if row.case.startswith("shape-") and row.case not in calls}
            # A fault of the plainest call, in each dtype that ran, depends on nothing.
            if combined and left and plain != {row.dtype for row in mine if row.verdict is not Verdict.SKIP}:
                left -= 1
                passed = [(calls[row.case], row.dtype) for row in mine if row.case in calls and _passed(row)]
                words = Narrowing(signature, execute, dtypes[kernel], passed).words(
                    [(calls[row.case], row) for row in combined], len(combined) == len(failed)
                )
                yield from (replace(row, message=f"{row.message}; {words}") for row in combined if words)


def _passed(row: Result) -> bool:
    return row.verdict is Verdict.PASS and row.cause is None


@dataclass
class Narrowing:
    signature: Signature
    execute: Execute
    #: Those that the backend has.
    dtypes: Sequence[str]
    passing: list[tuple[Call, str]]
    _failing: list[tuple[Call, str]] = field(default_factory=list)
    _allowance: Allowance = field(default_factory=lambda: Allowance(calls=1500))

    @cached_property
    def _factors(self) -> Sequence[Factor]:
        return factors_of(self.signature)

    def words(self, failed: Sequence[tuple[Call, Result]], alone: bool) -> str:
        """`alone` says that the kernel failed in no other row."""
        first, row = min(failed, key=lambda each: (len(each[0].levels) > 3, each[1].case_bytes, each[1].key))
        call, settled = replace(first, tuned=False), False
        shrinker = Shrinker(self.signature, self._factors, call, lambda other: self._fails(other, row.dtype, row))
        with suppress(Spent):
            if not self._fails(call, row.dtype, row):
                return ""
            call = shrinker.shrink(_SCAN)
            for other, dtype in self._neighbours(call, row.dtype):
                self._fails(other, dtype, row)
            settled = True
        smallest = self._seen(shrinker.call, row.dtype)
        shapes = ", ".join(f"{name} {list(shape)}" for name, shape in list(smallest.shapes.items())[:3])
        shrunk = f"it still fails with {shapes}" * bool(shapes and shrinker.call.sizes != first.sizes)
        trials = [self._seen(*each) for each in self._failing]
        # A call that passes says nothing if something in it may hide the fault.
        passing = [each for each in (self._seen(*each) for each in self.passing) if _shows(each, smallest)]
        everywhere = [*trials, *(self._seen(call, each.dtype) for call, each in failed)]
        for failing, ending in ((everywhere, "; passes otherwise" * alone), (trials, "")) if settled else ():
            if conditions := telling_apart(smallest, failing, passing):
                return "; ".join(filter(None, [f"fails when {' and '.join(conditions)}{ending}", shrunk]))
        return shrunk

    def _seen(self, call: Call, dtype: str) -> Seen:
        return Seen.of(self.signature, self._factors, call, dtype)

    def _fails(self, call: Call, dtype: str, like: Result) -> bool:
        # Under the name of the call that failed, which its values follow from.
        case = replace(case_of(self.signature, self._factors, call), name=like.case)
        if dtype not in (case.dtypes or [dtype]):
            return False
        row = self._allowance.paid(call, self.execute(case, dtype))
        if same := row.verdict.breaks and kind_of(row) == kind_of(like):
            self._failing.append((call, dtype))
        elif _passed(row):
            self.passing.append((call, dtype))
        return same

    def _neighbours(self, call: Call, dtype: str) -> Iterator[tuple[Call, str]]:
        """Calls that tell a condition which matters from one that only happens to hold of the smallest call."""
        yield from ((call, other) for other in self.dtypes if other != dtype)
        others = [*along_one_axis(self.signature, call)]
        for name, size in call.sizes.items():
            larger = {size + step for step in (1, 2, 8, 64, 256) if size > 8 or step < 3} | {2 * size}
            others += [replace(call, sizes={**call.sizes, name: each}) for each in sorted(larger)]
        # One size a little too small and another far larger tell a limit on each from one on their product.
        for one, other in permutations([name for name, size in call.sizes.items() if size > 1], 2):
            sizes = {**call.sizes, one: call.sizes[one] - 1, other: 2 * call.sizes[other]}
            others.append(replace(call, sizes=sizes))
        for factor in (factor for factor in self._factors if factor.name != MEMORY or factor.name in call.levels):
            levels = [
                at for at in factor.allowed[call.form] if factor.name in call.levels or not factor.levels[at].hides
            ]
            others += [
                replace(call, levels={**call.levels, factor.name: at})
                for at in levels[: 40 if factor.name in call.levels else 3]
            ]
        forms = sorted(enumerate(self.signature.forms), key=lambda each: list(Role).index(each[1].role))
        others += [in_form(self.signature, self._factors, call, at) for at, _ in forms[:_FORMS_COMPARED]]
        yield from ((each, dtype) for each in others if each != call)


def _shows(call: Seen, smallest: Seen) -> bool:
    empty = any(0 in shape for shape in call.shapes.values()) and not any(
        0 in each for each in smallest.shapes.values()
    )
    return not empty and not any(
        level.hides and level is not smallest.levels[name] and not smallest.levels[name].hides
        for name, level in call.levels.items()
    )
