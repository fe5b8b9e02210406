"""Circular and hyperbolic functions, their inverses and their gradients. tanh is among the activations."""

from ..language import *
from .integers import cut

_NUMBERS = REAL + COMPLEX
_HIGHER = (*_NUMBERS, "float16", "int32", "int64")
_UNIT = Within(-1, 1)


@kernel(Pointwise(), _NUMBERS)
def sin_(x: Value) -> Value:
    """The sine."""
    return sin(x)


@gradient(sin_, "dx")
def sin_grad(x: Value, dout: Value) -> Value:
    """dout·conj(cos x)."""
    return dout * cos(x).conj()


@gradient(sin_grad, "dx ddout", dtypes=_HIGHER)
def sin_double_grad(x: Value, dout: Value, ddx: Value) -> tuple[Value, ...]:
    """dx = −dout·conj(ddx·sin x) and ddout = ddx·cos x. In integers the sine and cosine are cut toward 0."""
    return second_order(dout, ddx, cut(cos(x)), -cut(sin(x)))


@gradient(sin_double_grad, "d_x_new d_dout d_ddx")
def sin_triple_grad(
    x: Value, dout: Value | None, ddx: Value | None, d_dx_new: Value, d_ddout: Value | None
) -> tuple[Value, ...]:
    """The gradients of sin_double_grad by x, dout and ddx. An absent input counts as zero, and has no gradient."""
    slope = cut(cos(x))
    return third_order(dout, ddx, d_dx_new, d_ddout, slope, -cut(sin(x)), -slope)


@kernel(Pointwise(), _NUMBERS)
def cos_(x: Value) -> Value:
    """The cosine."""
    return cos(x)


@gradient(cos_, "dx")
def cos_grad(x: Value, dout: Value) -> Value:
    """−dout·conj(sin x)."""
    return -dout * sin(x).conj()


@gradient(cos_grad, "dx ddout", dtypes=_HIGHER)
def cos_double_grad(x: Value, dout: Value, ddx: Value) -> tuple[Value, ...]:
    """dx = −dout·conj(ddx·cos x) and ddout = −ddx·sin x. In integers the sine and cosine are cut toward 0."""
    return second_order(dout, ddx, -cut(sin(x)), -cut(cos(x)))


@gradient(cos_double_grad, "d_x_new d_dout d_ddx")
def cos_triple_grad(
    x: Value, dout: Value | None, ddx: Value | None, d_dx_new: Value, d_ddout: Value | None
) -> tuple[Value, ...]:
    """The gradients of cos_double_grad by x, dout and ddx. An absent input counts as zero, and has no gradient."""
    twist = cut(sin(x))
    return third_order(dout, ddx, d_dx_new, d_ddout, -twist, -cut(cos(x)), twist)


@kernel(Pointwise(), _NUMBERS)
def tan_(x: Value) -> Value:
    """The tangent."""
    return tan(x)


@gradient(tan_, "dx")
def tan_grad(x: Value, dout: Value) -> Value:
    """dout/conj(cos² x)."""
    return dout * either(1 + tan(x) ** 2, 1 / cos(x) ** 2).conj()


@kernel(Pointwise(), _NUMBERS, x=_UNIT)
def asin_(x: Value) -> Value:
    """The inverse sine, which for real x is NaN beyond ±1."""
    return asin(x)


@gradient(asin_, "dx")
def asin_grad(x: Value, dout: Value) -> Value:
    """dout/conj(√(1 − x²))."""
    return dout / sqrt(1 - x * x).conj()


@kernel(Pointwise(), _NUMBERS, x=_UNIT)
def acos_(x: Value) -> Value:
    """The inverse cosine, which for real x is NaN beyond ±1."""
    return acos(x)


@gradient(acos_, "dx")
def acos_grad(x: Value, dout: Value) -> Value:
    """−dout/conj(√(1 − x²))."""
    return -dout / sqrt(1 - x * x).conj()


@kernel(Pointwise(), _NUMBERS)
def atan_(x: Value) -> Value:
    """The inverse tangent."""
    return atan(x)


@gradient(atan_, "dx")
def atan_grad(x: Value, dout: Value) -> Value:
    """dout/conj(1 + x²)."""
    return dout / (1 + x * x).conj()


@kernel(Pointwise(), (*REAL, "float16", "int32", "int64"), out=lambda kernel: "float64" if "int" in kernel else kernel)
def atan2_(x: Value, y: Value) -> Value:
    """The angle of the point (y, x), from −π to π. The operands have one shape, and integers give float64."""
    return atan2(x, y)


@gradient(atan2_, "x_grad y_grad", dtypes=(*REAL, "float16"), out_grad=DtypeRule.KERNEL)
def atan2_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, ...]:
    """x_grad = out_grad·y/(x² + y²) and y_grad = −out_grad·x/(x² + y²). At the origin they are unspecified."""
    square = x * x + y * y
    return tuple(open_at(square == 0, out_grad * each / square) for each in (y, -x))


@kernel(Pointwise(), _NUMBERS)
def sinh_(x: Value) -> Value:
    """The hyperbolic sine."""
    return sinh(x)


@gradient(sinh_, "dx")
def sinh_grad(x: Value, dout: Value) -> Value:
    """dout·conj(cosh x)."""
    return dout * cosh(x).conj()


@kernel(Pointwise(), _NUMBERS)
def cosh_(x: Value) -> Value:
    """The hyperbolic cosine."""
    return cosh(x)


@gradient(cosh_, "dx")
def cosh_grad(x: Value, dout: Value) -> Value:
    """dout·conj(sinh x)."""
    return dout * sinh(x).conj()


@kernel(Pointwise(), _NUMBERS)
def asinh_(x: Value) -> Value:
    """The inverse hyperbolic sine."""
    return asinh(x)


@gradient(asinh_, "dx")
def asinh_grad(x: Value, dout: Value) -> Value:
    """dout/conj(√(x² + 1))."""
    return dout / sqrt(x * x + 1).conj()


@kernel(Pointwise(), _NUMBERS, x=Within(1))
def acosh_(x: Value) -> Value:
    """The inverse hyperbolic cosine, which for real x is NaN below 1."""
    return acosh(x)


@gradient(acosh_, "dx")
def acosh_grad(x: Value, dout: Value) -> Value:
    """dout/conj(√(x − 1)·√(x + 1)). For real x below 1 it is unspecified."""
    if x.array.dtype.kind == "c":
        return dout / (sqrt(x - 1) * sqrt(x + 1)).conj()
    return open_at(x < 1, dout / sqrt(x * x - 1))


@kernel(Pointwise(), _NUMBERS, x=_UNIT)
def atanh_(x: Value) -> Value:
    """The inverse hyperbolic tangent, which for real x is NaN beyond ±1."""
    return atanh(x)


@gradient(atanh_, "dx")
def atanh_grad(x: Value, dout: Value) -> Value:
    """dout/conj(1 − x²)."""
    return dout / (1 - x * x).conj()
