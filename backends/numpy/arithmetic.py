"""Subtraction, multiplication, linear blends and sums of lists, and their gradients."""

from typing import Any

import numpy as np

from ..plain import Formulas
from .orders import Array, conj, placed, total, unbroadcast
from .precision import as_element


def subtract_double_grad(y: Array, dout: Array, ddx: Array | None, ddy: Array | None, axis: int) -> Array:
    plus, minus = placed(dout, axis, ddx, ddy)
    return total(dout, (plus,)) - total(dout, (minus,))


def multiply_grad(x: Array, y: Array, dout: Array, axis: int) -> tuple[Array, Array]:
    left, right = placed(dout, axis, conj(x), conj(y))
    return unbroadcast(dout * right, x, axis), unbroadcast(dout * left, y, axis)


def multiply_double_grad(x: Array, y: Array, dout: Array, ddx: Any, ddy: Any, axis: int) -> tuple[Array, ...]:
    left, right, ddx, ddy = placed(dout, axis, x, y, ddx, ddy)
    dx, dy = total(dout, (dout, conj(ddy))), total(dout, (dout, conj(ddx)))
    return unbroadcast(dx, x, axis), unbroadcast(dy, y, axis), total(dout, (ddx, right), (ddy, left))


def multiply_triple_grad(x: Array, y: Array, dout: Array, *rest: Any) -> tuple[Array, ...]:
    *optional, axis = rest
    left, right, ddx, ddy, d_dx, d_dy, d_ddout = placed(dout, axis, x, y, *optional)
    return (
        unbroadcast(total(dout, (d_ddout, conj(ddy))), x, axis),
        unbroadcast(total(dout, (d_ddout, conj(ddx))), y, axis),
        total(dout, (d_dx, ddy), (d_dy, ddx)),
        unbroadcast(total(dout, (dout, conj(d_dy)), (d_ddout, conj(right))), x, axis),
        unbroadcast(total(dout, (dout, conj(d_dx)), (d_ddout, conj(left))), y, axis),
    )


def scale(x: Array, factor: float, bias: float, bias_after_scale: bool) -> Array:
    times, plus = as_element(factor, x), as_element(bias, x)
    return times * x + plus if bias_after_scale else times * (x + plus)


FORMULAS: Formulas = {
    "subtract": np.subtract,
    "subtract_grad": lambda x, y, dout, axis: (unbroadcast(dout, x, axis), -unbroadcast(dout, y, axis)),
    "multiply": np.multiply,
    "add_n": lambda x: sum(x[1:], x[0]),
    "lerp": lambda x, y, weight: x + weight * (y - x),
    "lerp_grad": lambda x, y, weight, out, up: (unbroadcast((1 - weight) * up, x), unbroadcast(weight * up, y)),
}
