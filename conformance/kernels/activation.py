"""Smooth activations, and their gradients."""

from math import nan, pi
from typing import Any

import numpy as np

from ..language import *
from .slopes import unbent

_WITH_HALF = (*REAL, *COMPLEX, "float16")


@kernel(Pointwise(), REAL)
def gelu(x: Value, approximate: bool = False) -> Value:
    """x·Φ(x), where Φ(x) = (1 + erf(x/√2))/2, or with `approximate`, (1 + tanh(√(2/π)·(x + 0.044715·x³)))/2."""
    return 0.5 * x * (1 + (tanh(_cubic(x)) if approximate else erf(x * 0.5**0.5)))


@gradient(gelu, "x_grad")
def gelu_grad(x: Value, out_grad: Value, approximate: bool) -> Value:
    """out_grad·(Φ(x) + x·Φ'(x))."""
    if not approximate:
        return out_grad * (0.5 * (1 + erf(x * 0.5**0.5)) + x * exp(-0.5 * x * x) * (2 * pi) ** -0.5)
    t = tanh(_cubic(x))
    return out_grad * (0.5 * (1 + t) + 0.5 * x * (1 - t * t) * (2 / pi) ** 0.5 * (1 + 3 * 0.044715 * x * x))


def _cubic(x: Value) -> Value:
    return (2 / pi) ** 0.5 * (x + 0.044715 * x**3)


@kernel(Pointwise(), REAL + COMPLEX)
def tanh_(x: Value) -> Value:
    """The hyperbolic tangent."""
    return tanh(x)


@gradient(tanh_, "dx")
def tanh_grad(out: Value, dout: Value) -> Value:
    """dout·conj(1 − out²)."""
    return dout * (1 - out * out).conj()


@gradient(tanh_grad, "dout_new ddout", dtypes=_WITH_HALF)
def tanh_double_grad(out: Value, dout: Value, ddx: Value) -> tuple[Value, ...]:
    """dout_new = −2·dout·conj(out·ddx) and ddout = ddx·(1 − out²)."""
    return second_order(dout, ddx, 1 - out * out, -2 * out)


@gradient(tanh_double_grad, "d_out_new d_dout d_ddx")
def tanh_triple_grad(
    out: Value, dout: Value, ddx: Value, d_dout_new: Value | None, d_ddout: Value | None
) -> tuple[Value, ...]:
    """The gradients of tanh_double_grad by out, dout and ddx. An absent input counts as zero."""
    return third_order(dout, ddx, d_dout_new, d_ddout, 1 - out * out, -2 * out, value(-2))


@kernel(Pointwise(), REAL + COMPLEX)
def stanh(x: Value, scale_a: float = 0.67, scale_b: float = 1.7159) -> Value:
    """scale_b·tanh(scale_a·x)."""
    return scale_b * tanh(scale_a * x)


@gradient(stanh, "dx")
def stanh_grad(x: Value, dout: Value, scale_a: float, scale_b: float) -> Value:
    """dout·scale_a·scale_b·conj(1 − tanh²(scale_a·x))."""
    return dout * scale_a * scale_b * (1 - tanh(scale_a * x) ** 2).conj()


@kernel(Pointwise(), REAL)
def tanh_shrink(x: Value) -> Value:
    """x − tanh x."""
    return x - tanh(x)


@gradient(tanh_shrink, "dx")
def tanh_shrink_grad(x: Value, dout: Value) -> Value:
    """dout·tanh² x."""
    square = tanh(x) ** 2
    return either(dout * square, dout - dout * (1 - square))


def _sigmoid(x: Value) -> Value:
    return either(1 / (1 + exp(-x)), lambda: 0.5 + 0.5 * tanh(0.5 * x))


def _softplus(x: Value) -> Value:
    rise = exp(x)
    return either(log1p(rise), log(1 + rise))


@kernel(Pointwise(), REAL + COMPLEX)
def sigmoid(x: Value) -> Value:
    """σ(x) = 1/(1 + e^−x)."""
    return _sigmoid(x)


@gradient(sigmoid, "dx")
def sigmoid_grad(out: Value, dout: Value) -> Value:
    """dout·conj(out·(1 − out))."""
    return dout * (out * (1 - out)).conj()


@gradient(sigmoid_grad, "dout_new ddout")
def sigmoid_double_grad(out: Value, dout: Value, ddx: Value) -> tuple[Value, ...]:
    """dout_new = dout·conj(ddx·(1 − 2·out)) and ddout = ddx·out·(1 − out)."""
    return second_order(dout, ddx, out * (1 - out), 1 - 2 * out)


@gradient(sigmoid_double_grad, "d_out_new d_dout d_ddx")
def sigmoid_triple_grad(
    out: Value, dout: Value, ddx: Value, d_dout_new: Value, d_ddout: Value | None
) -> tuple[Value, ...]:
    """The gradients of sigmoid_double_grad by out, dout and ddx. An absent input counts as zero."""
    return third_order(dout, ddx, d_dout_new, d_ddout, out * (1 - out), 1 - 2 * out, value(-2))


@kernel(Pointwise(), REAL + COMPLEX)
def logsigmoid(x: Value) -> Value:
    """log σ(x) = −log(1 + e^−x), which does not overflow for real x."""
    if x.array.dtype.kind == "c":
        return -_softplus(-x)
    return -maximum(-x, 0) - _softplus(-abs(x))


@gradient(logsigmoid, "dx")
def logsigmoid_grad(x: Value, dout: Value) -> Value:
    """dout·conj(σ(−x))."""
    return dout * _sigmoid(-x).conj()


@kernel(Pointwise(), REAL, x=Within(0, 1), eps=tries(1e-6, 0.25))
def logit(x: Value, eps: Double = 0.0) -> Value:
    """log(p/(1 − p)), where p is x clamped from eps to 1 − eps. With an eps of 0 it is NaN outside 0 to 1."""
    p = clamped(x, eps, 1 - eps) if eps else x
    return either(log(p / (1 - p)), log(p) - log1p(-p))


@gradient(logit, "dx")
def logit_grad(x: Value, dout: Value, eps: Double) -> Value:
    """dout/(x·(1 − x)). It is 0 where x was clamped, or NaN with an eps of 0."""
    return where((x < eps) | (x > (1 - eps if eps else 1)), 0 if eps else nan, dout / (x * (1 - x)))


@kernel(Pointwise(), REAL + COMPLEX)
def silu(x: Value) -> Value:
    """x·σ(x)."""
    return x * _sigmoid(x)


@gradient(silu, "dx")
def silu_grad(x: Value, out: Value, dout: Value) -> Value:
    """dout·conj(σ(x)·(1 + x·(1 − σ(x)))), which a kernel may compute from out."""
    s = _sigmoid(x)
    return dout * either(s * (1 + x * (1 - s)), out + s * (1 - out)).conj()


@kernel(Pointwise(), REAL)
def swish(x: Value) -> Value:
    """x·σ(x)."""
    return x * _sigmoid(x)


@gradient(swish, "dx")
def swish_grad(x: Value, dout: Value) -> Value:
    """dout·σ(x)·(1 + x·(1 − σ(x)))."""
    s = _sigmoid(x)
    return dout * (s * (1 + x * (1 - s)))


@kernel(Pointwise(), REAL + COMPLEX, threshold=tries(2.5))
def softplus(x: Value, beta: Double = 1.0, threshold: Double = 20.0) -> Value:
    """log(1 + e^(beta·x))/beta, or x where the real part of beta·x is above `threshold`."""
    return where(real(beta * x) > threshold, x, _softplus(beta * x) / beta)


@gradient(softplus, "dx")
def softplus_grad(x: Value, dout: Value, beta: Double, threshold: Double) -> Value:
    """dout·conj(σ(beta·x)), or dout above the threshold."""
    rise = exp(beta * x).conj()
    return where(real(beta * x) > threshold, dout, either(dout * _sigmoid(beta * x).conj(), dout * rise / (1 + rise)))


@gradient(softplus_grad, "dx ddout", dtypes=_WITH_HALF)
def softplus_double_grad(x: Value, dout: Value, ddx: Value, beta: Double, threshold: Double) -> tuple[Value, ...]:
    """dx = dout·conj(ddx·beta·s·(1 − s)) and ddout = ddx·s, for s = σ(beta·x). Above the threshold, 0 and ddx."""
    s, linear = _sigmoid(beta * x), real(beta * x) > threshold
    dx, ddout = second_order(dout, ddx, s, beta * s * (1 - s))
    rise = exp(beta * x)
    dx = either(dx, dout * ddx.conj() * beta * rise.conj() / ((1 + rise) ** 2).conj())
    return where(linear, unbent(dout, ddx), dx), where(linear, ddx, either(ddout, ddx * rise / (1 + rise)))


@kernel(Pointwise(), REAL, threshold=tries(2.5))
def mish(x: Value, threshold: float = 20.0) -> Value:
    """x·tanh(p), where p is log(1 + e^x), or x above `threshold`."""
    return x * tanh(where(x > threshold, x, _softplus(x)))


@gradient(mish, "dx")
def mish_grad(x: Value, dout: Value, threshold: float) -> Value:
    """dout·(tanh p + x·(1 − tanh² p)·p'), where p' is σ(x), or 1 above the threshold."""
    p = where(x > threshold, x, _softplus(x))
    t = tanh(p)
    return dout * (t + x * (1 - t * t) * where(x > threshold, 1, either(_sigmoid(x), 1 - exp(-p))))


@kernel(Pointwise(), REAL + COMPLEX)
def softsign(x: Value) -> Value:
    """x/(1 + |x|)."""
    return x / (1 + abs(x))


@gradient(softsign, "dx")
def softsign_grad(x: Value, dout: Value) -> Value:
    """dout/(1 + |x|)². For complex numbers, dout/(1 + |x|) − (x/|x|)·Re(conj(dout)·x)/(1 + |x|)²."""
    span = 1 + abs(x)
    general = dout / span - where(x == 0, 0, x / abs(x)) * (real(dout.conj() * (x / span)) / span)
    return general if x.array.dtype.kind == "c" else either(dout / (span * span), general)


def _gated_shapes(x: Any, y: Any) -> dict[str, Shape]:
    if y is None and not (x.ndim and x.shape[-1] % 2 == 0):
        raise InvalidArgument(f"without y, x needs a last axis that can be halved, not the shape {list(x.shape)}")
    return {"y": x.shape, "z": x.shape if y is not None else (*x.shape[:-1], x.shape[-1] // 2)}


_GATED = Family(
    _gated_shapes,
    *(Form({"x": "m n"}), Form({"x": "m 2*n"}, absent=("y",))),
    *(Form({"x": x}, role=Role.VARIANT) for x in ("n", *ranks(3))),
    *(Form({"x": x}, role=Role.VARIANT, absent=("y",)) for x in ("2*n", "a b 2*c", "a b c 2*d")),
    cuts=lambda x, y: along(("x", "y", "z"), x.ndim, *[-1] * (y is None)),
)


def _halves(x: Value, y: Value | None) -> tuple[Value, Value]:
    return (x[..., : x.shape[-1] // 2], x[..., x.shape[-1] // 2 :]) if y is None else (x, y)


@kernel(_GATED, REAL, "z")
def swiglu(x: Value, y: Value | None) -> Value:
    """silu(x)·y. Without y, the halves of x's last axis are x and y."""
    x, y = _halves(x, y)
    return in_any_order(x * _sigmoid(x) * y, [x, y])


@gradient(swiglu, "dx dy")
def swiglu_grad(x: Value, y: Value | None, dz: Value) -> tuple[Value, Value]:
    """dx = dz·y·σ(x)·(1 + x·(1 − σ(x))) and dy = dz·silu(x). Without y, they are the halves of dx."""
    gate, up = _halves(x, y)
    s = _sigmoid(gate)
    slope = either(s * (1 + gate * (1 - s)), s + gate * s - gate * s * s)
    both = in_any_order(dz * up * slope, [gate, up, dz]), in_any_order(dz * (gate * s), [gate, dz])
    return (joined(lambda parts: np.concatenate(parts, -1), both), both[1]) if y is None else both
