"""Batched, scaled and chained products of dense matrices, and the higher gradients of matmul."""

from functools import reduce
from typing import Any

import numpy as np

from ..plain import Formulas
from .matmul import matmul, matmul_grad
from .orders import Array, unbroadcast


def _with_rows(input: Array, x: Array) -> Array:
    return input if input.ndim == x.ndim else input[..., None, :]


def addmm(input: Array, x: Array, y: Array, beta: float, alpha: float) -> Array:
    return alpha * (x @ y) + (beta * _with_rows(input, x) if beta else 0)


def addmm_grad(input: Array, x: Array, y: Array, out_grad: Array, alpha: float, beta: float) -> tuple[Array, ...]:
    input_grad = beta * unbroadcast(out_grad, _with_rows(input, x)).reshape(input.shape)
    return input_grad, alpha * (out_grad @ y.mT), alpha * (x.mT @ out_grad)


def multi_dot(x: list[Array]) -> Array:
    return reduce(np.matmul, x)


def multi_dot_grad(x: list[Array], out_grad: Array) -> list[Array]:
    if len(x) == 1:
        return [out_grad]
    before, last = matmul_grad(multi_dot(x[:-1]), x[-1], out_grad, False, False)
    return [*multi_dot_grad(x[:-1], before), last]


def _or_zeros(given: Any, like: Array) -> Array:
    return np.zeros_like(like) if given is None else given


def matmul_double_grad(x: Array, y: Array, dout: Array, ddx: Any, ddy: Any, *flags: bool) -> tuple[Array, ...]:
    ddx, ddy = _or_zeros(ddx, x), _or_zeros(ddy, y)
    return *matmul_grad(ddx, ddy, dout, *flags), matmul(ddx, y, *flags) + matmul(x, ddy, *flags)


def matmul_triple_grad(
    x: Array, y: Array, dout: Array, ddx: Any, ddy: Any, d_dx: Any, d_dy: Any, d_ddout: Any, *flags: bool
) -> tuple[Array, ...]:
    ddx, ddy, d_ddout = _or_zeros(ddx, x), _or_zeros(ddy, y), _or_zeros(d_ddout, dout)
    d_ddx, d_ddy, d_dout = matmul_double_grad(ddx, ddy, dout, d_dx, d_dy, *flags)
    more_ddx, more_ddy = matmul_grad(x, y, d_ddout, *flags)
    return *matmul_grad(ddx, ddy, d_ddout, *flags), d_dout, d_ddx + more_ddx, d_ddy + more_ddy


FORMULAS: Formulas = {
    "bmm": np.matmul,
    "bmm_grad": lambda x, y, out_grad: (out_grad @ y.mT, x.mT @ out_grad),
    "baddbmm": addmm,
    "baddbmm_grad": addmm_grad,
}
