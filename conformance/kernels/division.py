"""Quotients and remainders, and their gradients. An integer divisor of 0 is refused."""

import numpy as np

from ..language import *
from .integers import floored, in_integers, quotient
from .registered import SMALL, WIDE

_FEW = (*REAL, "int32", "int64")


@kernel(Broadcasting(), WIDE + SMALL + COMPLEX, y=Divisor())
def divide(x: Value, y: Value) -> Value:
    """x/y. Integers are cut toward 0."""
    return quotient(x, y)


@gradient(divide, "dx dy")
def divide_grad(x: Value, y: Value, out: Value, dout: Value, axis: int = -1) -> tuple[Value, ...]:
    """dx = dout/conj(y) and dy = −dout·conj(out/y), each summed to its operand's shape."""
    if in_integers():
        return quotient(dout, y), quotient(-dout * out, y)
    dx = dout / y.conj()
    return dx, either(
        -dx * out.conj(), -dout * (out / y).conj(), -dout * (x / y / y).conj(), -dout * out.conj() / y.conj()
    )


@gradient(
    divide_grad, "dy=y dout=out ddout=dout", dtypes=(*_FEW, *COMPLEX, "bool"), names={"grad_out": "dout"}, dx=UNREAD
)
def divide_double_grad(
    y: Value, out: Value, grad_out: Value, dx: Value | None, ddx: Value | None, ddy: Value | None, axis: int
) -> tuple[Value, ...]:
    """With r = ddx − ddy·out and q = grad_out/conj(y): dy = −q·conj(r/y), dout = −q·conj(ddy) and ddout = r/y.

    dout is the gradient by out, which dy holds fixed. dx is what divide_grad gave, and q where nothing was summed.
    """
    rest, q = products((ddx,), (ddy, -out)), stored(quotient(grad_out, y.conj()))
    if ddx is None and ddy is None:
        return rest, rest, rest
    return -rest.conj() * quotient(q, y.conj()), products((-q, conj(ddy))), quotient(rest, y)


@kernel(Broadcasting(), (*WIDE, *HALF, "int8", "uint8"), y=Divisor())
def floor_divide(x: Value, y: Value) -> Value:
    """The exact quotient rounded down, as Python's // has it: 1 // 0.1 is 9."""
    return floored(x, y)[0]


@kernel(Broadcasting(), (*WIDE, *HALF, "int8", "uint8"), y=Divisor())
def trunc_divide(x: Value, y: Value) -> Value:
    """x/y, cut toward 0. The quotient may be rounded first, so that 1/0.1 gives 9 or 10."""
    ratio = quotient(x, y)
    if in_integers() or arithmetic().fast:
        return ratio if in_integers() else stepped(np.trunc, ratio)
    rounded = np.trunc(ratio.numbers.astype(arithmetic().accumulator.dtype))
    exact = np.rint((x.numbers - np.fmod(x.numbers, y.numbers)) / y.numbers)
    whole = np.where(np.isfinite(exact), exact, rounded)
    return either(about(whole, np.where(ratio.radius > 0.25, ratio.radius, 0.0), np.isinf(rounded)), rounded)


@kernel(Broadcasting(), _FEW + COMPLEX, y=Divisor())
def remainder(x: Value, y: Value) -> Value:
    """x − y·(x // y), with the sign of y. For complex numbers the quotient is rounded to the nearest, in each part."""
    return x - y * stepped(np.rint, x / y) if x.array.dtype.kind == "c" else floored(x, y)[1]


@gradient(remainder, "dx dy", dtypes=(*_FEW, "bfloat16"))
def remainder_grad(x: Value, y: Value, dout: Value) -> tuple[Value, ...]:
    """dx = dout and dy = −dout·(x // y), each summed to its operand's shape. The rounded x/y may be floored for it."""
    whole = floored(x, y)[0]
    if not in_integers():
        rounded = (x / y).array.astype(np.float32 if x.array.itemsize < 8 else np.float64)
        whole = open_at(isnan(whole), either(whole, np.floor(rounded)))
    return dout, -dout * whole
