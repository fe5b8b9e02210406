"""The generated part of the suite: every way in which kernels are known to go wrong, from a signature's forms alone.

Other probes need no case of their own. `trial` runs each case with both poisons, both kinds of values, repeated calls
and strided views, and `subject` checks guard bands, inputs and aliasing on every call.

A probe of index logic runs in one dtype, the first that the backend has of those selected. Each class of fault also has
probes that run in every dtype.
"""

from ...files.case import Case
from ...spec.signature import Signature
from . import calls, shapes, sizes, sparse, sweeps, values
from .maker import Maker

_GROUPS = (
    *(shapes.shapes, shapes.empty, shapes.optional, values.values, sparse.sparse, sizes.tails, sizes.sums, sparse.vast),
    *(values.modes, values.ranges, values.indices, values.halves, values.zeros, sweeps.all_values, sparse.regular),
    *(calls.alignment, calls.shared, calls.changes, calls.threads, sizes.every, sizes.launches, values.items),
)


def probes(signature: Signature) -> list[Case]:
    """Names are stable, since users' known-failure files refer to them."""
    maker = Maker(signature)
    found: dict[str, Case] = {}
    for group in _GROUPS:
        for case in group(maker):
            if case.dtypes != () and (case.name not in found or not case.one_dtype):
                found[case.name] = case
    return list(found.values())
