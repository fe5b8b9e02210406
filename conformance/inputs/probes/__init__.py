"""The generated part of the suite, from a signature alone: plain calls, the covering design, and series of calls.

`subject` checks guard bands, inputs and aliasing on every call.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from ...files.case import Case
from ...spec.signature import Signature
from ..design.calls import Call, case_of
from ..design.factors import factors_of
from . import calls, shapes, sizes, sweeps, vast
from .maker import Maker

_SERIES = (
    *(sweeps.all_values, vast.vast, sizes.every, sizes.blocks, sizes.race),
    *(shapes.chosen, calls.alignment, calls.shared, calls.changes, calls.threads, vast.overflow),
)


def designed(signature: Signature, design: Sequence[Call]) -> Iterator[tuple[Call, Case]]:
    """Each call with its case, under a name of its own."""
    factors, taken = factors_of(signature), set()
    for call in design:
        case = case_of(signature, factors, call)
        name = next(name for at in count(1) if (name := case.name + f",{at}" * (at > 1)) not in taken)
        taken.add(name)
        yield call, case if name == case.name else replace(case, name=name)


def probes(signature: Signature, design: Sequence[Call]) -> list[Case]:
    """The plainest come first, so that a run which stops at a failure shows a small one."""
    maker, found = Maker(signature), {}
    cases = (*shapes.plain(maker), *(case for _, case in designed(signature, design)), *shapes.unusual(maker))
    for case in (*cases, *(case for group in _SERIES for case in group(maker))):
        if case.dtypes != ():
            found.setdefault(case.name, case)
    return list(found.values())
