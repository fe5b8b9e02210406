"""Rounding to whole numbers, whose gradients are 0. A zero keeps the sign of its operand."""

import numpy as np

from ..language import *
from .registered import WIDE

_EVERY, _FEW = (*WIDE, *HALF, "int8", "uint8"), (*REAL, "int32", "int64")
# Where a kernel that adds a half, or goes through an integer, first goes wrong.
_STEPS = (2.5, 2.0**23 + 1, 2.0**31, 2.0**52 + 1, 2.0**63)


def _whole(function: np.ufunc, x: Value) -> Value:
    return x if x.integral else exactly(function, x)


@kernel(Pointwise(), _EVERY, kinks=_STEPS)
def ceil(x: Value) -> Value:
    """The least whole number that is not below x."""
    return _whole(np.ceil, x)


@gradient(ceil, "dx", dout=UNREAD)
def ceil_grad(dout: Value) -> Value:
    """0, whatever dout is."""
    return zeros(())


@kernel(Pointwise(), _EVERY, kinks=_STEPS)
def floor(x: Value) -> Value:
    """The greatest whole number that is not above x."""
    return _whole(np.floor, x)


@gradient(floor, "dx", dout=UNREAD)
def floor_grad(dout: Value) -> Value:
    """0, whatever dout is."""
    return zeros(())


@kernel(Pointwise(), _FEW, kinks=_STEPS)
def trunc(x: Value) -> Value:
    """x without its fraction."""
    return _whole(np.trunc, x)


@gradient(trunc, "in_grad", out_grad=UNREAD)
def trunc_grad(out_grad: Value) -> Value:
    """0, whatever out_grad is."""
    return zeros(())


@kernel(Pointwise(), _FEW, kinks=_STEPS)
def rint(x: Value) -> Value:
    """The nearest whole number, and of two the even one."""
    return _whole(np.rint, x)


@gradient(rint, "dx", dout=UNREAD)
def rint_grad(dout: Value) -> Value:
    """0, whatever dout is."""
    return zeros(())


@kernel(Pointwise(), _FEW + COMPLEX, kinks=_STEPS, decimals=tries(2, -1))
def round_(x: Value, decimals: int = 0) -> Value:
    """rint(x·10^decimals)/10^decimals, of each part. Integers are kept as they are."""
    if not decimals or x.integral:
        return _whole(np.rint, x)
    return stepped(np.rint, x * 10.0**decimals) / 10.0**decimals


@gradient(round_, "dx", dout=UNREAD)
def round_grad(dout: Value) -> Value:
    """0, whatever dout is."""
    return zeros(())
