"""Sizes and signs, and their gradients."""

import numpy as np

from ..language import *
from .registered import SMALL, WIDE

_FEW = (*REAL, "int32", "int64")


def _sign(x: Value) -> Value:
    unit = where(x == 0, 0, x / abs(x)) if x.array.dtype.kind == "c" else value(np.sign(x.array))
    return open_at(isnan(x), unit)


@kernel(Pointwise(), _FEW + COMPLEX, out=DtypeRule.REAL)
def abs_(x: Value) -> Value:
    """|x|. That of −0 is +0, and the lowest integer wraps to itself."""
    return abs(x) if x.array.dtype.kind == "c" else exactly(np.abs, x)


@gradient(abs_, "dx")
def abs_grad(x: Value, dout: Value) -> Value:
    """dout·x/|x|, and 0 at 0. At NaN it is unspecified, and so it is at 0 for a dout that is not finite."""
    return open_at((x == 0) & isnan(dout), dout * _sign(x))


@gradient(abs_grad, "ddout=dout", ddout=DtypeRule.KERNEL)
def abs_double_grad(x: Value, ddx: Value) -> Value:
    """Re(ddx·conj(x)/|x|), in the kernel's dtype. At 0 and at NaN it is as abs_grad is."""
    return open_at((x == 0) & isnan(ddx), real(ddx * _sign(x).conj()))


@kernel(Pointwise(), (*WIDE, "int8", "uint8", *COMPLEX))
def sign(x: Value) -> Value:
    """x/|x|, and 0 at 0. At NaN it is unspecified: NumPy gives NaN, and PyTorch 0."""
    return _sign(x)


def _flips(x: Value, y: Value) -> np.ndarray:
    return np.signbit(x.numbers) != np.signbit(y.numbers)


@kernel(Broadcasting(), WIDE + SMALL + HALF)
def copysign(x: Value, y: Value) -> Value:
    """The size of x with the sign of y, that of a zero included."""
    return where(_flips(x, y), -x, x) if x.integral else exactly(np.copysign, x, y)


@gradient(copysign, "x_grad y_grad", y_grad=reads("y"))
def copysign_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, ...]:
    """x_grad is out_grad, negated where the sign changed, and 0 at 0. y_grad is 0.

    It is unspecified where x is not finite, and where y is NaN, whose sign a conversion need not keep.
    """
    passed = where(x == 0, 0, where(_flips(x, y), -out_grad, out_grad))
    return open_at(~(abs(x) < np.inf) | isnan(y), passed), zeros(())


@kernel(Broadcasting(), _FEW)
def heaviside(x: Value, y: Value) -> Value:
    """0 below 0, y at 0, and 1 above. At NaN it is unspecified: NumPy gives NaN, and PyTorch 0."""
    return open_at(isnan(x), where(x == 0, y, where(x > 0, 1, 0)))


@gradient(heaviside, "dx dy", y=UNREAD)
def heaviside_grad(x: Value, y: Value, dout: Value) -> tuple[Value, ...]:
    """dx is 0. dy is dout where x is 0, and otherwise 0, whatever dout is."""
    return zeros(()), where(x == 0, dout, 0)
