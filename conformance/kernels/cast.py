"""Conversion between dtypes."""

import numpy as np

from ...backends.dtypes import DTYPES, HALF, is_floating
from ..numerics.functions import either, exactly, open_at
from ..numerics.values import Condition, Value
from ..spec.declare import Dtype, kernel
from ..spec.families import Pointwise
from ..spec.traits import tries

# Ties and the ends of ranges, in the narrower dtypes.
_EDGES = (
    1 + 2.0**-8,
    1 + 3 * 2.0**-8,
    1 + 2.0**-11,
    1 + 3 * 2.0**-11,
    2.0**-25,
    127,
    255,
    32767,
    65504,
    65520,
    2.0**31,
)


@kernel(
    Pointwise(),
    tuple(DTYPES),
    kinks=_EDGES,
    out_dtype=tries(*DTYPES, usual="float16"),
    out=lambda out_dtype: out_dtype or "float32",
)
def cast(x: Value, out_dtype: Dtype = "float32") -> Value:
    """The nearest number of `out_dtype`, and of two the even one. Wider numbers may reach half precision by float32.

    An imaginary part is dropped, integers wrap, and anything but 0 is true. A real number is cut toward 0 for an
    integer dtype, and unspecified where that cannot hold it.
    """
    to = DTYPES[out_dtype or "float32"]
    x = x if to.kind in "cb" else Value.of_array(np.real(x.array))
    if to.name in HALF and x.array.itemsize > 2 and x.array.dtype != np.float32:
        wide, single = x.array.astype(np.float64), x.array.astype(np.float32)
        # Where float32 holds the number, both ways round once, and a tie has one answer.
        return either(
            *(np.where(single == wide, single.astype(to).astype(np.float64), each) for each in (wide, single))
        )
    if to.kind in "iu" and is_floating(x.array.dtype):
        whole, limits = np.trunc(x.ball.centre), np.iinfo(to)
        held = (whole >= limits.min) & (whole < limits.max + 1)
        return open_at(Condition(~held), np.where(held, whole, 0).astype(np.int64))
    return exactly(lambda array: array.astype(to), x)
