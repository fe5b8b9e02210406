"""Circular and hyperbolic functions, their inverses and their gradients."""

import numpy as np

from ..plain import Formulas
from .orders import Array, conj, second, third


def _sine_derivatives(x: Array) -> tuple[Array, ...]:
    """The first four, in x's dtype."""
    sine, cosine = np.sin(x).astype(x.dtype), np.cos(x).astype(x.dtype)
    return cosine, -sine, -cosine, sine


def atan2_grad(x: Array, y: Array, out_grad: Array) -> tuple[Array, Array]:
    square = x * x + y * y
    return out_grad * y / square, -out_grad * x / square


FORMULAS: Formulas = {
    "sin": np.sin,
    "sin_grad": lambda x, dout: dout * conj(np.cos(x)),
    "sin_double_grad": lambda x, *ups: second(*ups, *_sine_derivatives(x)[:2]),
    "sin_triple_grad": lambda x, *ups: third(x, *ups, *_sine_derivatives(x)[:3]),
    "cos": np.cos,
    "cos_grad": lambda x, dout: -dout * conj(np.sin(x)),
    "cos_double_grad": lambda x, *ups: second(*ups, *_sine_derivatives(x)[1:3]),
    "cos_triple_grad": lambda x, *ups: third(x, *ups, *_sine_derivatives(x)[1:]),
    "tan": np.tan,
    "tan_grad": lambda x, dout: dout * conj(1 + np.tan(x) ** 2),
    "asin": np.arcsin,
    "asin_grad": lambda x, dout: dout / conj(np.sqrt(1 - x * x)),
    "acos": np.arccos,
    "acos_grad": lambda x, dout: -dout / conj(np.sqrt(1 - x * x)),
    "atan": np.arctan,
    "atan_grad": lambda x, dout: dout / conj(1 + x * x),
    "atan2": np.arctan2,
    "sinh": np.sinh,
    "sinh_grad": lambda x, dout: dout * conj(np.cosh(x)),
    "cosh": np.cosh,
    "cosh_grad": lambda x, dout: dout * conj(np.sinh(x)),
    "asinh": np.arcsinh,
    "asinh_grad": lambda x, dout: dout / conj(np.sqrt(x * x + 1)),
    "acosh": np.arccosh,
    "acosh_grad": lambda x, dout: dout / conj(np.sqrt(x - 1) * np.sqrt(x + 1)),
    "atanh": np.arctanh,
    "atanh_grad": lambda x, dout: dout / conj(1 - x * x),
}
