"""Searches a kernel's valid inputs for failures, and shrinks each distinct one."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import prod

from hypothesis import HealthCheck, Phase, Verbosity, assume, given, seed, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import HypothesisException

from ..backends.tensors import Layout
from .case import Case, Draw, Expectation, Generated, Pattern
from .forms import Form, Role
from .probes import instance, scalar_names, subsets
from .records import Cause, Result, Verdict
from .spec import Signature

# The product of a case's extents, and the most that one may be: 2^14 + 1.
_ELEMENTS, _EXTENT_BITS = 1 << 18, 14
_SCALARS = (1.0, 0.0, -1.0, 2.0, 0.5, -1.5, 0.3, 1e-3, 37.0)
CASES_A_TURN = 60


@st.composite
def _sizes(draw: st.DrawFn, form: Form) -> dict[str, int]:
    symbols, sizes, room = form.symbols, {}, _ELEMENTS
    start = draw(st.integers(0, max(len(symbols) - 1, 0)))
    for symbol in symbols[start:] + symbols[:start]:
        bits = draw(st.integers(0, _EXTENT_BITS if len(symbols) < 5 else 3))
        top = min(2**bits + 1, room)
        # Counted down from the top too, since faults gather round powers of two.
        extent = draw(st.integers(0, top))
        sizes[symbol] = max(0, top - extent % 3) if draw(st.booleans()) else extent
        room //= max(sizes[symbol], 1)
    return sizes


@st.composite
def cases(draw: st.DrawFn, signature: Signature, dtypes: Sequence[str]) -> Case:
    """Each choice shrinks toward the plainest: the first form, small extents, random values, all outputs."""
    dtype = draw(st.sampled_from(sorted(dtypes, key=lambda name: name != "float32")))
    main = [form for form in signature.forms if form.role is Role.MAIN]
    form = draw(st.sampled_from(main * (1 + len(signature.forms) // len(main)) + list(signature.forms)))
    case = instance(signature, form, draw(_sizes(form)), "fuzz")
    kind = draw(st.sampled_from([Draw.RANDOM, *Draw]))
    index_dtype = draw(st.sampled_from(["int64", "int32"]))
    inputs = {}
    for each in signature.inputs:
        source = case.inputs[each.name]
        assert isinstance(source, Generated) and source.shape is not None
        source = replace(source, draw=kind if draw(st.booleans()) else Draw.RANDOM)
        if each.layout is not Layout.DENSE:
            assert source.shape is not None
            cells = prod(source.shape[: len(source.shape) - source.dense_dims])
            nnz = draw(st.integers(0, min(cells, 2 ** draw(st.integers(0, _EXTENT_BITS)) + 1)))
            source = replace(source, nnz=nnz, pattern=draw(st.sampled_from(list(Pattern))), index_dtype=index_dtype)
        inputs[each.name] = None if each.optional and draw(st.booleans()) else source
    scalars = {name: draw(st.sampled_from(_SCALARS)) for name in scalar_names(signature)}
    attrs = {name: value for name, value in {**case.attrs, **scalars}.items() if value != signature.attrs[name]}
    outputs = draw(st.sampled_from([None, *list(subsets(signature.output_names))[:-1]]))
    # A case's values follow from its name.
    name = f"fuzz-{draw(st.integers(0, 999))}"
    return replace(case, name=name, inputs=inputs, attrs=attrs, outputs=outputs, dtypes=(dtype,), generated=False)


class _OutOfTime(BaseException):
    """Not an Exception, so that Hypothesis lets it through."""


class _Failed(Exception):
    pass


def _kind(result: Result) -> tuple[Cause | None, str]:
    """What makes two failures of a kernel distinct."""
    if result.cause is Cause.ERROR:
        return result.cause, result.message.partition(":")[0]
    return result.cause, result.mismatch.output if result.mismatch else ""


@dataclass
class Search:
    """The fuzzing of one kernel on one backend, a turn at a time."""

    signature: Signature
    dtypes: Sequence[str]
    backends: Mapping[str, Expectation]
    execute: Callable[[Case], Result]
    #: By dtype, verdict and, for a skip or a known failure, the reason.
    tried: Counter[tuple[str, Verdict, str]] = field(default_factory=Counter)
    _seen: set[tuple[Cause | None, str]] = field(default_factory=set)

    def turn(self, seed_value: int, count: int, deadline: float, shrink_seconds: float) -> tuple[Case, Result] | None:
        """Try `count` cases before `deadline`, on the monotonic clock. Returns a new kind of failure, shrunk."""
        failures: list[tuple[Case, Result]] = []

        @seed(seed_value)
        @settings(
            max_examples=count,
            database=None,
            deadline=None,
            phases=[Phase.generate, Phase.shrink],
            report_multiple_bugs=False,
            suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
            verbosity=Verbosity.quiet,
            derandomize=False,
        )
        @given(cases(self.signature, self.dtypes))
        def attempt(case: Case) -> None:
            nonlocal deadline
            if time.monotonic() > deadline:
                raise _OutOfTime
            case = replace(case, backends=self.backends)
            result = self.execute(case)
            # A form can give invalid arguments at some sizes, such as a -1 beside an extent of 0.
            assume(result.cause is not Cause.BAD_CASE)
            if not failures:
                reason = result.message if result.verdict is Verdict.SKIP else result.reason
                self.tried[result.dtype, result.verdict, reason] += 1
            new = result.verdict.breaks and _kind(result) not in self._seen
            if new and (not failures or _kind(result) == _kind(failures[0][1])):
                deadline = deadline if failures else time.monotonic() + shrink_seconds
                failures.append((case, result))
                raise _Failed

        with tempfile.TemporaryDirectory() as home:
            # Hypothesis would otherwise leave a folder where the user stands.
            set_hypothesis_home_dir(home)
            with suppress(_OutOfTime, _Failed, HypothesisException):
                attempt()
            set_hypothesis_home_dir(None)
        if not failures:
            return None
        self._seen.add(_kind(failures[0][1]))
        return min(reversed(failures), key=lambda failure: _size(failure[0]))


def _size(case: Case) -> int:
    sources = (source for source in case.inputs.values() if isinstance(source, Generated))
    return sum(sum(source.shape or ()) + (source.nnz or 0) for source in sources)
