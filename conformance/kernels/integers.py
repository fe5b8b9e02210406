"""Formulas that serve integer kernels as well as floating-point ones."""

import numpy as np

from ...backends.dtypes import is_floating
from ..numerics.arithmetic import arithmetic
from ..numerics.balls import Ball
from ..numerics.functions import either, open_at, stepped
from ..numerics.library import power
from ..numerics.values import Condition, Value, value


def in_integers() -> bool:
    return not is_floating(arithmetic().dtype)


def one_of(first: Value, second: Value) -> Value:
    """Two results that are both right. An integer has no bound to hold both, so it is unspecified where they differ."""
    return open_at(first != second, first) if in_integers() else either(first, second)


def floating(x: Value) -> Value:
    """An integer as a kernel converts it, with one rounding."""
    return Value.of_array(x.array.astype(np.float64), verbatim=False) if in_integers() else x


def scalar(number: Value) -> Value:
    """An attribute as the kernel takes it. For integers it is cut toward 0, and an infinity is the end of the range."""
    dtype = arithmetic().dtype
    if not in_integers() or dtype.kind == "b":
        return value(np.asarray(bool(number))) if in_integers() else number
    limits = np.iinfo(dtype)
    return value(int(number) if np.isfinite(number.array) else limits.max if number.array > 0 else limits.min)


def fits(number: Value) -> Condition:
    """Whether an integer kernel's dtype holds it, once it is cut toward 0."""
    limits, (centre, radius, _) = np.iinfo(arithmetic().dtype), number.ball.channels
    return Condition((centre - radius > limits.min - 1) & (centre + radius < limits.max + 1))


def cut(number: Value) -> Value:
    """In an integer kernel, cut toward 0. It is unspecified where it does not fit, or where rounding decides."""
    if not in_integers():
        return number
    whole = stepped(np.trunc, number).ball
    certain = fits(number).holds & (whole.radius < 0.5)
    return open_at(Condition(~certain), np.where(certain, whole.centre, 0).astype(np.int64))


def floored(x: Value, y: Value) -> tuple[Value, Value]:
    """Python's divmod. Both are exact, but for one rounding where the dtype cannot hold them."""
    whole, rest = np.divmod(x.ball.centre, y.ball.centre)
    if in_integers():
        return value(np.asarray(whole)), value(np.asarray(rest))
    # The quotient comes from a subtraction and a division, whose errors it outlasts while it is this small.
    large = np.abs(whole) * arithmetic().roundoff > 1 / 16
    near = Ball(np.asarray(whole), np.where(large, (x / y).ball.radius, 0.0), np.isinf(whole))
    return Value.of_ball(near), Value.of_ball(Ball(np.asarray(rest)).given(arithmetic().roundoff))


def quotient(x: Value, y: Value) -> Value:
    """x/y. Integers are cut toward 0, and a dividend that has overflowed leaves the quotient unspecified."""
    if not in_integers():
        return x / y
    top, bottom = x.ball.centre, np.where(y.ball.centre == 0, 1, y.ball.centre)
    whole = Value.of_ball(Ball((top - np.fmod(top, bottom)) // bottom, x.ball.radius + y.ball.radius))
    return open_at(Condition(top.astype(np.result_type(arithmetic().dtype, np.int32)) != top), whole)


def raised(x: Value, y: Value) -> Value:
    """x to the power y. In integers it wraps, and a negative power is cut toward 0."""
    if not in_integers():
        return power(x, y)
    base, exponent = x.ball.centre, y.ball.centre.astype(np.int64)
    whole = np.power(base, np.where(exponent < 0, exponent & 1, exponent))
    return value(np.where((exponent < 0) & (np.abs(base) != 1), 0, whole))
