"""Powers and roots, and their gradients."""

from math import prod
from typing import Any

from ..language import *
from .integers import cut, fits, floating, in_integers, raised

_NUMBERS, _WHOLE = REAL + COMPLEX, ("int32", "int64")


@kernel(Pointwise(), _NUMBERS + _WHOLE, polynomial=True)
def square(x: Value) -> Value:
    """x²."""
    return x * x


@gradient(square, "dx")
def square_grad(x: Value, dout: Value) -> Value:
    """2·dout·conj(x)."""
    return dout * x.conj() * 2


@gradient(square_grad, "dx ddout", dtypes=(*_NUMBERS, "float16", *_WHOLE))
def square_double_grad(x: Value, dout: Value, ddx: Value) -> tuple[Value, ...]:
    """dx = 2·dout·conj(ddx) and ddout = 2·ddx·x."""
    return dout * ddx.conj() * 2, ddx * x * 2


@kernel(Pointwise(), _NUMBERS)
def reciprocal(x: Value) -> Value:
    """1/x."""
    return 1 / x


@gradient(reciprocal, "dx")
def reciprocal_grad(out: Value, dout: Value) -> Value:
    """−dout·conj(out²)."""
    return -dout * (out * out).conj()


@kernel(Pointwise(), _NUMBERS, x=POSITIVE)
def sqrt_(x: Value) -> Value:
    """√x, which for real x is NaN below 0."""
    return sqrt(x)


@gradient(sqrt_, "dx")
def sqrt_grad(out: Value, dout: Value) -> Value:
    """dout/conj(2·out)."""
    return 0.5 * dout / out.conj()


@gradient(sqrt_grad, "dout=out ddout=dout", dtypes=(*REAL, "float16"))
def sqrt_double_grad(out: Value, dx: Value, ddx: Value) -> tuple[Value, ...]:
    """dout = −dx·ddx/out, the gradient by out, and ddout = ddx/(2·out). dx is what sqrt_grad gave."""
    return -dx * ddx / out, 0.5 * ddx / out


@kernel(Pointwise(), REAL, x=POSITIVE)
def rsqrt_(x: Value) -> Value:
    """1/√x, which is NaN below 0."""
    return either(rsqrt(x), 1 / sqrt(x))


@gradient(rsqrt_, "dx")
def rsqrt_grad(out: Value, dout: Value) -> Value:
    """−dout·out³/2."""
    return -0.5 * dout * out**3


@gradient(rsqrt_grad, "dout=out ddout=dout", dtypes=(*REAL, "float16"))
def rsqrt_double_grad(out: Value, dx: Value, ddx: Value) -> tuple[Value, ...]:
    """dout = 3·dx·ddx/out, the gradient by out, and ddout = −ddx·out³/2. dx is what rsqrt_grad gave."""
    return 3 / out * dx * ddx, -0.5 * ddx * out**3


def _natural(x: Any, factor: float) -> None:
    if not (format_of(x.dtype).floating or isinstance(factor, complex)) and (factor < 0 or factor % 1):
        raise InvalidArgument(f"factor is {factor}, but an integer takes only a whole power from 0 up")


def _derivative(x: Value, factor: Value, order: int) -> Value | None:
    """Of x^factor, or None where it vanishes."""
    number = int(factor) if in_integers() else factor.array.item()
    coefficient = prod(number - step for step in range(order))
    return coefficient * raised(x, value(number - order)) if coefficient else None


@kernel(Pointwise(_natural), _NUMBERS + _WHOLE, factor=(tries(0, 2, 3, -1, 0.5, -0.5, 0.3, usual=5), MAY_BE_COMPLEX))
def pow_(x: Value, factor: Scalar = 1) -> Value:
    """x^factor, as C's pow has it. Integers wrap, and take only a whole factor from 0 up."""
    return raised(x, factor)


@gradient(pow_, "dx")
def pow_grad(x: Value, dout: Value, factor: Scalar) -> Value:
    """dout·conj(factor·x^(factor − 1)), and 0 for a factor of 0."""
    return products((dout, conj(_derivative(x, factor, 1))))


@gradient(pow_grad, "dx ddout")
def pow_double_grad(x: Value, dout: Value, ddx: Value, factor: Scalar) -> tuple[Value, ...]:
    """dx = dout·conj(ddx·f''(x)) and ddout = ddx·f'(x), for f = x^factor. A derivative that vanishes gives 0."""
    return second_order(dout, ddx, _derivative(x, factor, 1), _derivative(x, factor, 2))


@gradient(pow_double_grad, "out_d_x out_d_dout out_d_ddx")
def pow_triple_grad(
    x: Value, dout: Value, ddx: Value, d_dx: Value, d_ddout: Value | None, factor: Scalar
) -> tuple[Value, ...]:
    """The gradients of pow_double_grad by x, dout and ddx. An absent input counts as zero."""
    return third_order(dout, ddx, d_dx, d_ddout, *(_derivative(x, factor, order) for order in (1, 2, 3)))


_BASE, _EXPONENT = Integers(-200, 200, POSITIVE), Integers(-1, 6)


@kernel(Broadcasting(), (*_NUMBERS, "bfloat16", *_WHOLE), kinks=[2, 3], x=_BASE, y=_EXPONENT)
def elementwise_pow(x: Value, y: Value) -> Value:
    """x^y, as C's pow has it. In integers a negative power is cut toward 0, and one that overflows is unspecified."""
    return open_at(~fits(power(x, y)), raised(x, y)) if in_integers() else power(x, y)


@gradient(elementwise_pow, "dx dy")
def elementwise_pow_grad(x: Value, y: Value, dout: Value) -> tuple[Value, ...]:
    """dx = dout·conj(y·x^(y − 1)), or 0 where y is 0. dy = dout·conj(x^y·log x), or 0 where x is 0 and y is not below.

    They are unspecified where the power is NaN, and at a complex 0. In integers the factor of dout is cut toward 0.
    """
    base, exponent = floating(x), floating(y)
    out = power(base, exponent)
    dx = where(y == 0, 0, dout * cut(exponent * power(base, exponent - 1)).conj())
    dy = where((x == 0) & (y >= 0), 0, dout * cut(out * log(base)).conj())
    undefined = isnan(out) | (x == 0) if x.array.dtype.kind == "c" else isnan(out)
    return open_at(undefined, dx), open_at(undefined, dy)
