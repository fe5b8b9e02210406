"""The larger or the smaller of two operands that broadcast, and the gradients."""

import numpy as np

from ..language import *

_FEW = (*REAL, "int32", "int64")


def _shared(x: Value, y: Value, dout: Value, *wins: Condition) -> tuple[Value, ...]:
    tied = where(x == y, dout, 0)
    half = tied.moved(lambda array: (array - np.fmod(array, 2)) // 2) if dout.integral else 0.5 * tied
    return tuple(open_at(isnan(x) | isnan(y), where(each, dout, 0) + half) for each in wins)


@kernel(Broadcasting(), (*_FEW, "bfloat16"))
def maximum_(x: Value, y: Value) -> Value:
    """The larger of x and y. NaN wins, and of two zeros either may."""
    return maximum(x, y)


@gradient(maximum_, "dx dy")
def maximum_grad(x: Value, y: Value, dout: Value) -> tuple[Value, ...]:
    """dout goes to the larger operand, and at a tie half to each, cut toward 0 in integers. At NaN it is open."""
    return _shared(x, y, dout, x > y, x < y)


@kernel(Broadcasting(), (*_FEW, "bfloat16"))
def minimum_(x: Value, y: Value) -> Value:
    """The smaller of x and y. NaN wins, and of two zeros either may."""
    return minimum(x, y)


@gradient(minimum_, "dx dy")
def minimum_grad(x: Value, y: Value, dout: Value) -> tuple[Value, ...]:
    """dout goes to the smaller operand, and at a tie half to each, cut toward 0 in integers. At NaN it is open."""
    return _shared(x, y, dout, x < y, x > y)


@kernel(Broadcasting(), _FEW)
def fmax(x: Value, y: Value) -> Value:
    """The larger of x and y. NaN loses, and of two zeros either may win."""
    return where((x >= y) | isnan(y), x, y)


@gradient(fmax, "x_grad y_grad")
def fmax_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, ...]:
    """out_grad goes to the operand that won, and at a tie to x."""
    wins = (x >= y) | isnan(y)
    return where(wins, out_grad, 0), where(wins, 0, out_grad)


@kernel(Broadcasting(), _FEW)
def fmin(x: Value, y: Value) -> Value:
    """The smaller of x and y. NaN loses, and of two zeros either may win."""
    return where((x <= y) | isnan(y), x, y)


@gradient(fmin, "x_grad y_grad")
def fmin_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, ...]:
    """out_grad goes to the operand that won, and at a tie to x."""
    wins = (x <= y) | isnan(y)
    return where(wins, out_grad, 0), where(wins, 0, out_grad)
