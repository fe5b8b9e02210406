"""Conversion between dtypes."""

import numpy as np

from ..language import *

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
    *(7, 448, 464, 57344, 61440, 2.0**32, 2.0**63),
    2.0**31,
)


_ALL = (
    *HALF,
    *REAL,
    "int8",
    "uint8",
    "int16",
    "int32",
    "int64",
    "bool",
    *COMPLEX,
    *FLOAT8,
    "uint16",
    "uint32",
    "uint64",
)


@kernel(
    Pointwise(),
    _ALL,
    also=["int4"],
    kinks=_EDGES,
    out_dtype=tries(*_ALL, "int4", usual="float16"),
    out=lambda out_dtype: out_dtype or "float32",
)
def cast(x: Value, out_dtype: Dtype = "float32") -> Value:
    """The nearest number of `out_dtype`, and of two the even one. Wider numbers may reach a narrow dtype by float32.

    float8 saturates: what is beyond its range, an infinity included, becomes its largest number of that sign.
    An imaginary part is dropped, integers wrap, and anything but 0 is true. A real number is cut toward 0 for an
    integer dtype, and unspecified where that cannot hold it.
    """
    to = format_of(out_dtype or "float32")
    x = x if to.name in (*COMPLEX, "bool") else verbatim(np.real(x.array))
    own = format_of(x.array.dtype)
    if to.floating and to.bits < 24 < own.bits:
        wide, single = x.array.astype(np.float64), x.array.astype(np.float32)
        # Where float32 holds the number, both ways round once, and a tie has one answer.
        return either(
            *(np.where(single == wide, to.rounded(single).astype(np.float64), each) for each in (wide, single))
        )
    if own.floating and not to.floating and to.name != "bool":
        whole = np.trunc(x.numbers)
        held = (whole >= to.lowest) & (whole < to.largest + 1)
        return open_at(Condition(~held), np.where(held, whole, 0).astype(to.dtype))
    return exactly(to.rounded, x)
