"""Functions of two operands that broadcast, and their gradients."""

import numpy as np

from ...backends.dtypes import REAL
from ..spec.declare import gradient, kernel
from ..spec.families import Broadcasting
from ..spec.functions import isnan, maximum, unspecified, where
from ..spec.values import Value


@kernel(Broadcasting(), (*REAL, "bfloat16", "int32", "int64"))
def maximum_(x: Value, y: Value) -> Value:
    """The larger of x and y. NaN wins, and of two zeros either may."""
    return maximum(x, y)


@gradient(maximum_, "dx dy")
def maximum_grad(x: Value, y: Value, dout: Value) -> tuple[Value, Value]:
    """dout goes to the larger operand, and at a tie half to each, cut toward 0 in integers. At NaN it is open."""
    tied = where(x == y, dout, 0)
    half = tied.moved(lambda array: (array - np.fmod(array, 2)) // 2) if dout.integral else 0.5 * tied
    dx, dy = (where(isnan(x) | isnan(y), unspecified(), where(wins, dout, 0) + half) for wins in (x > y, x < y))
    return dx, dy
