"""Powers and roots, and their gradients."""

from math import prod
from typing import Any

import numpy as np

from ..plain import Formulas
from .orders import Array, conj, second, third, total, unbroadcast
from .precision import as_element


def elementwise_pow(x: Array, y: Array) -> Array:
    if x.dtype.kind != "i":
        return np.power(x, y)
    # NumPy refuses a negative power of an integer.
    return np.where((y < 0) & (np.abs(x) != 1), 0, np.power(x, np.where(y < 0, y & 1, y)))


def elementwise_pow_grad(x: Array, y: Array, dout: Array) -> tuple[Array, Array]:
    base, exponent = (each.astype(np.result_type(x, np.float32)) for each in (x, y))
    by_x, by_y = exponent * np.power(base, exponent - 1), np.power(base, exponent) * np.log(base)
    dx = np.where(y == 0, 0, dout * conj(by_x).astype(x.dtype))
    dy = np.where((x == 0) & (y >= 0), 0, dout * conj(by_y).astype(x.dtype))
    return unbroadcast(dx, x), unbroadcast(dy, y)


def _derivatives(x: Array, factor: float, count: int) -> list[Any]:
    """Of x^factor, from the first on. One that vanishes is None."""
    coefficients = {order: prod(factor - step for step in range(order)) for order in range(1, count + 1)}
    return [as_element(c, x) * np.power(x, as_element(factor - n, x)) if c else None for n, c in coefficients.items()]


FORMULAS: Formulas = {
    "square": np.square,
    "square_grad": lambda x, dout: dout * conj(x) * 2,
    "square_double_grad": lambda x, dout, ddx: (dout * conj(ddx) * 2, ddx * x * 2),
    "reciprocal": lambda x: 1 / x,
    "reciprocal_grad": lambda out, dout: -dout * conj(out * out),
    "sqrt": np.sqrt,
    "sqrt_grad": lambda out, dout: 0.5 * dout / conj(out),
    "sqrt_double_grad": lambda out, dx, ddx: (-dx * ddx / out, 0.5 * ddx / out),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "rsqrt_grad": lambda out, dout: -0.5 * dout * (out * out * out),
    "rsqrt_double_grad": lambda out, dx, ddx: (3 / out * dx * ddx, -0.5 * ddx * (out * out * out)),
    "pow": lambda x, factor: np.power(x, as_element(factor, x)),
    "pow_grad": lambda x, dout, factor: total(x, (dout, conj(*_derivatives(x, factor, 1)))),
    "pow_double_grad": lambda x, dout, ddx, factor: second(dout, ddx, *_derivatives(x, factor, 2)),
    "pow_triple_grad": lambda x, *rest: third(x, *rest[:-1], *_derivatives(x, rest[-1], 3)),
}
