"""Activations, and their gradients."""

from math import pi

from ...backends.dtypes import COMPLEX, REAL
from ..spec.declare import gradient, kernel
from ..spec.families import Pointwise
from ..spec.functions import isnan, maximum, unspecified, where
from ..spec.library import erf, exp, tanh
from ..spec.values import Value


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


@kernel(Pointwise(), REAL)
def relu(x: Value) -> Value:
    """max(x, 0). NaN stays NaN."""
    return maximum(x, 0)


@gradient(relu, "dx")
def relu_grad(out: Value, dout: Value) -> Value:
    """dout where out > 0, and otherwise 0, whatever dout is. The gradient at NaN is unspecified."""
    return where(isnan(out), unspecified(), where(out > 0, dout, 0))


@kernel(Pointwise(), REAL + COMPLEX)
def tanh_(x: Value) -> Value:
    """The hyperbolic tangent."""
    return tanh(x)


@gradient(tanh_, "dx")
def tanh_grad(out: Value, dout: Value) -> Value:
    """dout·conj(1 − out²)."""
    return dout * (1 - out * out).conj()


@gradient(tanh_grad, "dout_new ddout")
def tanh_double_grad(out: Value, dout: Value, ddx: Value) -> tuple[Value, Value]:
    """dout_new = −2·dout·conj(out·ddx) and ddout = ddx·(1 − out²)."""
    return -2 * dout * out.conj() * ddx.conj(), ddx * (1 - out * out)
