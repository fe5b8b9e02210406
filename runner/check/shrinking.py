"""Shrinks a failing call: to the plainest levels, the simplest form and the smallest sizes at which it still fails."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod

from ...conformance.claims.findings import Cause
from ...conformance.inputs.design.calls import NNZ, Call, in_form
from ...conformance.inputs.design.factors import Factor
from ...conformance.judge.records import Result, Verdict
from ...conformance.spec.forms import Form, Role
from ...conformance.spec.signature import Signature

_FORMS_TRIED = 12


class Spent(Exception):
    """The search may make no more calls."""


@dataclass
class Allowance:
    """What one search may cost. It is counted and not timed, so that a busy machine finds the same."""

    calls: int
    elements: int = 60_000_000
    #: Each takes a new worker, and a timeout takes long too.
    crashes: int = 24

    def paid(self, call: Call, row: Result) -> Result:
        self.calls -= 1
        self.elements -= min(prod(size for name, size in call.sizes.items() if name != NNZ), 1 << 20)
        self.crashes -= {Verdict.CRASH: 1, Verdict.TIMEOUT: 12}.get(row.verdict, 0)
        if min(self.calls, self.elements, self.crashes) < 0:
            raise Spent
        return row


def kind_of(result: Result) -> tuple[Cause | None, str]:
    """What makes two failures of a kernel distinct."""
    if result.cause is Cause.ERROR:
        return result.cause, "".join(result.diagnosis[:1])
    return result.cause, result.mismatch.output if result.mismatch else ""


@dataclass
class Shrinker:
    """`fails` may raise to end the search. `call` is then the smallest so far."""

    signature: Signature
    factors: Sequence[Factor]
    call: Call
    fails: Callable[[Call], bool]
    _tried: set[str] = field(default_factory=set)

    def shrink(self, scan: int) -> Call:
        """Every extent below `scan` is tried, since bisection misses a fault that comes only at some sizes."""
        self._plainer()
        self._gathered()
        self._lowered(3)
        forms = self.signature.forms
        simpler = [at for at in range(len(forms)) if _weight(forms, at) < _weight(forms, self.call.form)]
        for at in _of_each_rank(forms, sorted(simpler, key=lambda at: _weight(forms, at))):
            if self._takes(in_form(self.signature, self.factors, self.call, at)):
                break
        self._plainer()
        self._gathered()
        self._lowered(3)
        self._lowered(scan)
        return self.call

    def _takes(self, call: Call) -> bool:
        if call == self.call or repr(call) in self._tried:
            return False
        self._tried.add(repr(call))
        if failed := self.fails(call):
            self.call = call
        return failed

    def _plainer(self) -> None:
        if not self._takes(replace(self.call, levels={})):
            for name in self.call.levels:
                self._takes(replace(self.call, levels={key: at for key, at in self.call.levels.items() if key != name}))

    def _gathered(self) -> None:
        """With a tensor's elements in one axis, a limit on their number can be found exactly."""
        calls = list(along_one_axis(self.signature, self.call))
        if self.call not in calls:
            any(map(self._takes, calls))

    def _lowered(self, scan: int) -> None:
        while any(self._takes(replace(self.call, sizes=sizes)) for sizes in _smaller(self.call.sizes, scan)):
            pass


def _smaller(sizes: Mapping[str, int], scan: int) -> Iterator[dict[str, int]]:
    """Each size lowered alone, and equal ones together, for a fault that needs a square."""
    equal = [tuple(name for name in sizes if sizes[name] == size) for size in sizes.values()]
    for names in dict.fromkeys([*equal, *((name,) for name in sizes)]):
        size = sizes[names[0]]
        steps = [1 << bits for bits in range(size.bit_length())]
        values = {*range(min(size, scan)), *(size - step for step in steps), *(size % step for step in steps)}
        for value in sorted(each for each in values if scan > 3 or each < scan):
            yield {**sizes, **dict.fromkeys(names, value)}


def _weight(forms: Sequence[Form], at: int) -> tuple[bool, int, int]:
    """A form with no symbols cannot keep a call's sizes."""
    return forms[at].role not in (Role.MAIN, Role.VARIANT) or not forms[at].symbols, forms[at].rank, at


def _of_each_rank(forms: Sequence[Form], places: Sequence[int]) -> Iterator[int]:
    for rank in dict.fromkeys(forms[at].rank for at in places):
        yield from [at for at in places if forms[at].rank == rank][:_FORMS_TRIED]


def along_one_axis(signature: Signature, call: Call) -> Iterator[Call]:
    """The call with all the elements of its largest tensor in each of its axes in turn, from the last."""
    form = signature.forms[call.form]
    outlines = form.outlines(call.sizes)
    for name in sorted(outlines, key=lambda name: -prod(outlines[name].shape))[:1]:
        symbols = [factor for extent in form.extents(name) for factor in extent if factor in call.sizes]
        total = prod(call.sizes[each] for each in symbols)
        yield from (
            replace(call, sizes={**call.sizes, **dict.fromkeys(symbols, 1), each: total}) for each in symbols[::-1]
        )
