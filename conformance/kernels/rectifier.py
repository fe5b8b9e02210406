"""Activations that are made of pieces, and their gradients. NaN stays NaN, and a gradient at NaN is unspecified.

Where a piece is flat the first gradient is 0, whatever dout is.
"""

from math import inf
from typing import Any

from ..language import *
from .integers import scalar
from .slopes import unbent

_WITH_HALF = (*REAL, "float16")


def _by_piece(x: Value, condition: Condition, then: Value | float, otherwise: Value | float = 0) -> Value:
    return open_at(isnan(x), where(condition, then, otherwise))


def _negative(x: Value) -> Condition:
    """With either side right at 0."""
    return Condition((x < 0).holds, (x == 0).holds)


@kernel(Pointwise(), REAL)
def relu(x: Value) -> Value:
    """max(x, 0). NaN stays NaN."""
    return maximum(x, 0)


@gradient(relu, "dx")
def relu_grad(out: Value, dout: Value) -> Value:
    """dout where out > 0, and otherwise 0, whatever dout is. The gradient at NaN is unspecified."""
    return _by_piece(out, out > 0, dout)


@gradient(relu_grad, "ddout=dout", dtypes=_WITH_HALF)
def relu_double_grad(out: Value, ddx: Value) -> Value:
    """ddx where out > 0, and otherwise 0."""
    return _by_piece(out, out > 0, ddx)


@kernel(Pointwise(), REAL, kinks=[6])
def relu6(x: Value) -> Value:
    """x clamped from 0 to 6."""
    return clamped(x, 0, 6)


@gradient(relu6, "dx")
def relu6_grad(out: Value, dout: Value) -> Value:
    """dout where 0 < out < 6, and otherwise 0."""
    return _by_piece(out, (out > 0) & (out < 6), dout)


@kernel(Pointwise(), REAL, alpha=tries(2.5, -0.25))
def leaky_relu(x: Value, alpha: Double = 0.01) -> Value:
    """x, or alpha·x below 0."""
    return where(x < 0, alpha * x, x)


@gradient(leaky_relu, "dx")
def leaky_relu_grad(x: Value, dout: Value, alpha: Double) -> Value:
    """alpha·dout below 0, and dout from 0 on."""
    return _by_piece(x, x < 0, alpha * dout, dout)


@gradient(leaky_relu_grad, "ddout=dout", dtypes=_WITH_HALF)
def leaky_relu_double_grad(x: Value, ddx: Value, alpha: Double) -> Value:
    """alpha·ddx below 0, and ddx above. At 0 either is right, since PHI's two gradients differ there."""
    return _by_piece(x, _negative(x), alpha * ddx, ddx)


@kernel(Pointwise(), REAL, threshold=tries(0.3, -2.5), value=tries(0.75))
def thresholded_relu(x: Value, threshold: float = 1.0, value: float = 0.0) -> Value:
    """x above `threshold`, and otherwise `value`."""
    return where(x <= threshold, value, x)


@gradient(thresholded_relu, "dx", value=INERT)
def thresholded_relu_grad(x: Value, dout: Value, threshold: float, value: float) -> Value:
    """dout above `threshold`, and otherwise 0."""
    return _by_piece(x, x > threshold, dout)


def _decay(x: Value) -> Value:
    return either(expm1(x), exp(x) - 1)


@kernel(Pointwise(), REAL, alpha=tries(0.3, -2.5))
def elu(x: Value, alpha: float = 1.0) -> Value:
    """x, or alpha·(e^x − 1) below 0."""
    return where(x < 0, alpha * _decay(x), x)


@gradient(elu, "dx")
def elu_grad(x: Value, out: Value, dout: Value, alpha: float) -> Value:
    """dout above 0, and otherwise dout·alpha·e^x, which is dout·(out + alpha)."""
    return _by_piece(x, x > 0, dout, dout * either(alpha * exp(x), out + alpha))


@gradient(elu_grad, "dx=x ddout=dout", dtypes=_WITH_HALF)
def elu_double_grad(x: Value, dout: Value, ddx: Value, alpha: float) -> tuple[Value, ...]:
    """Above 0, dx = 0 and ddout = ddx. Otherwise ddout = ddx·alpha·e^x and dx = dout·ddout, or at 0 also 0."""
    slope = alpha * exp(x)
    return _by_piece(x, _negative(x), dout * ddx * slope, unbent(dout, ddx)), _by_piece(x, x > 0, ddx, ddx * slope)


@kernel(Pointwise(), REAL, alpha=tries(0.3, 2.5, -2.0))
def celu(x: Value, alpha: float = 1.0) -> Value:
    """x, or alpha·(e^(x/alpha) − 1) below 0."""
    return where(x < 0, alpha * _decay(x / alpha), x)


@gradient(celu, "dx")
def celu_grad(x: Value, dout: Value, alpha: float) -> Value:
    """dout above 0, and otherwise dout·e^(x/alpha)."""
    return _by_piece(x, x > 0, dout, dout * exp(x / alpha))


@gradient(celu_grad, "dx ddout", dtypes=_WITH_HALF)
def celu_double_grad(x: Value, dout: Value, ddx: Value, alpha: float) -> tuple[Value, ...]:
    """Above 0, dx = 0 and ddout = ddx. Otherwise ddout = ddx·e^(x/alpha) and dx = dout·ddout/alpha, or at 0 also 0."""
    slope = exp(x / alpha)
    dx = _by_piece(x, _negative(x), dout * ddx * slope / alpha, unbent(dout, ddx))
    return dx, _by_piece(x, x > 0, ddx, ddx * slope)


@kernel(Pointwise(), REAL, scale=tries(2.5))
def selu(x: Value, scale: float = 1.0507009873554805, alpha: float = 1.6732632423543772) -> Value:
    """scale·x, or scale·alpha·(e^x − 1) below 0."""
    return scale * where(x < 0, alpha * _decay(x), x)


@gradient(selu, "d_x")
def selu_grad(out: Value, d_out: Value, scale: float, alpha: float) -> Value:
    """d_out·scale where out > 0, and otherwise d_out·(out + scale·alpha)."""
    return d_out * _by_piece(out, out > 0, scale, out + scale * alpha)


@kernel(Pointwise(), REAL, t_min=tries(-2.5, 0.3), t_max=tries(0.5, 2.5))
def hardtanh(x: Value, t_min: float = -1.0, t_max: float = 1.0) -> Value:
    """x clamped from t_min to t_max."""
    return clamped(x, t_min, t_max)


@gradient(hardtanh, "dx")
def hardtanh_grad(x: Value, dout: Value, t_min: float, t_max: float) -> Value:
    """dout where t_min < x < t_max, and otherwise 0."""
    return _by_piece(x, (x > t_min) & (x < t_max), dout)


def _ordered(min: Any, max: Any) -> None:
    if not min <= max:
        raise InvalidArgument(f"min is {min}, above max, {max}")


@kernel(Pointwise(_ordered), (*REAL, "int32", "int64"), min=tries(0.3, usual=-1), max=tries(40.5, usual=1))
def clip(x: Value, min: Scalar = -inf, max: Scalar = inf) -> Value:
    """x clamped from min to max. For integers these are cut toward 0."""
    return clamped(x, scalar(min), scalar(max))


@gradient(clip, "x_grad")
def clip_grad(x: Value, out_grad: Value, min: Scalar, max: Scalar) -> Value:
    """out_grad where min ≤ x ≤ max, and otherwise 0."""
    return _by_piece(x, (x >= scalar(min)) & (x <= scalar(max)), out_grad)


@kernel(Pointwise(), REAL, kinks=[3])
def hardsigmoid(x: Value, slope: float = 0.1666667, offset: float = 0.5) -> Value:
    """slope·x + offset, clamped from 0 to 1."""
    return clamped(slope * x + offset, 0, 1)


@gradient(hardsigmoid, "dx", offset=INERT)
def hardsigmoid_grad(out: Value, dout: Value, slope: float, offset: float) -> Value:
    """slope·dout where 0 < out < 1, and otherwise 0."""
    return _by_piece(out, (out > 0) & (out < 1), slope * dout)


@kernel(Pointwise(), REAL + COMPLEX, kinks=[3])
def hardswish(x: Value) -> Value:
    """x·(x + 3)/6, with x + 3 clamped from 0 to 6. A complex x is placed by its real part."""
    lifted = x + 3
    return x * where(real(lifted) < 0, 0, where(real(lifted) > 6, 6, either(lifted, 6 * (x / 6 + 0.5)))) / 6


@gradient(hardswish, "dx")
def hardswish_grad(x: Value, dout: Value) -> Value:
    """0 up to −3, dout from 3 on, and dout·conj(2x + 3)/6 between."""
    inner = where(real(x + 3) >= 6, dout, dout * ((2 * x + 3) / 6).conj())
    return _by_piece(x, real(x) > -3, where(real(x) >= 3, dout, inner))


@kernel(Pointwise(), REAL)
def hard_shrink(x: Value, threshold: float = 0.5) -> Value:
    """0 where |x| < threshold, and otherwise x."""
    return where(abs(x) < threshold, 0, x)


@gradient(hard_shrink, "dx")
def hard_shrink_grad(x: Value, dout: Value, threshold: float) -> Value:
    """dout where |x| ≥ threshold, and otherwise 0."""
    return _by_piece(x, abs(x) >= threshold, dout)


@kernel(Pointwise(), REAL)
def softshrink(x: Value, lambda_: float = 0.5) -> Value:
    """x moved toward 0 by lambda, and no further than 0."""
    return where(abs(x) <= lambda_, 0, where(x > 0, x - lambda_, x + lambda_))


@gradient(softshrink, "dx")
def softshrink_grad(x: Value, dout: Value, lambda_: float) -> Value:
    """dout where |x| > lambda, and otherwise 0."""
    return _by_piece(x, abs(x) > lambda_, dout)
