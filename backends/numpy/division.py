"""Quotients and remainders, and their gradients."""

from typing import Any

import numpy as np

from ..plain import Formulas
from .orders import Array, conj, placed, total, unbroadcast


def _promoted(array: Any) -> Any:
    """As C computes with a narrow integer."""
    return array.astype(np.int32) if array is not None and array.itemsize < 4 else array


def divide(x: Array, y: Array) -> Array:
    if x.dtype.kind in "fc":
        return x / y
    x, y = _promoted(x), _promoted(y)
    return (x - np.fmod(x, y)) // y


def divide_grad(x: Array, y: Array, out: Array, dout: Array, axis: int) -> tuple[Array, Array]:
    [divisor] = placed(dout, axis, conj(y))
    dx, dy = divide(dout, divisor), divide(-_promoted(dout) * conj(out), divisor)
    return unbroadcast(dx, x, axis), unbroadcast(dy, y, axis)


def divide_double_grad(y: Array, out: Array, up: Array, dx: Any, ddx: Any, ddy: Any, axis: int) -> tuple[Array, ...]:
    divisor, out, up, ddx, ddy = map(_promoted, placed(out, axis, y, out, up, ddx, ddy))
    rest, q = total(out, (ddx,), (ddy, -out)), divide(up, conj(divisor))
    if ddx is None and ddy is None:
        return np.zeros_like(y), rest, rest
    dy = (-conj(rest) * divide(q, conj(divisor))).astype(y.dtype)
    return unbroadcast(dy, y, axis), total(out, (-q, conj(ddy))), divide(rest, divisor)


FORMULAS: Formulas = {
    "floor_divide": np.floor_divide,
    "trunc_divide": lambda x, y: np.trunc(x / y) if x.dtype.kind == "f" else divide(x, y),
    "remainder": lambda x, y: x - y * np.rint(x / y) if np.iscomplexobj(x) else np.remainder(x, y),
    "remainder_grad": lambda x, y, dout: (unbroadcast(dout, x), unbroadcast(-dout * (x // y), y)),
}
