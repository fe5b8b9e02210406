"""Linear systems, inverses and powers."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from .linalg import adjoint, solved


def _summed_to(array: Array, like: Array) -> Array:
    array = array.sum(tuple(range(array.ndim - like.ndim)))
    return array.sum(tuple(axis for axis, extent in enumerate(like.shape) if extent == 1), keepdims=True)


def _is_vector(x: Array, y: Array) -> bool:
    return y.ndim == 1 or y.shape == x.shape[:-1]


def solve(x: Array, y: Array) -> Array:
    return solved(x, y[..., None])[..., 0] if _is_vector(x, y) else solved(x, y)


def solve_grad(x: Array, y: Array, out: Array, dout: Array) -> tuple[Array, Array]:
    columns, out, dout = (each[..., None] if _is_vector(x, y) else each for each in (y, out, dout))
    dy = solved(adjoint(x), dout)
    return _summed_to(-dy @ adjoint(out), x), _summed_to(dy, columns).reshape(y.shape)


def _read(x: Array, upper: bool, unit: bool = False) -> Array:
    return np.triu(x, unit) if upper else np.tril(x, -unit)


def triangular_solve(x: Array, y: Array, upper: bool, transpose: bool, unitriangular: bool) -> Array:
    """By substitution, a row at a time."""
    a, order = x.mT if transpose else x, x.shape[-1]
    out = np.broadcast_to(y, np.broadcast_shapes(x.shape[:-2], y.shape[:-2]) + y.shape[-2:]).copy()
    for at in reversed(range(order)) if upper != transpose else range(order):
        row, known = slice(at, at + 1), slice(at + 1, order) if upper != transpose else slice(at)
        out[..., row, :] -= a[..., row, known] @ out[..., known, :]
        out[..., row, :] /= 1 if unitriangular else a[..., row, row]
    return out


def triangular_solve_grad(
    x: Array, y: Array, out: Array, dout: Array, upper: bool, transpose: bool, unitriangular: bool
) -> tuple[Array, Array]:
    dy = triangular_solve(x.conj(), dout, upper, not transpose, unitriangular)
    dx = _summed_to(-out.conj() @ dy.mT if transpose else -dy @ adjoint(out), x)
    return _read(dx, upper, unitriangular), _summed_to(dy, y)


def cholesky_solve(x: Array, y: Array, upper: bool) -> Array:
    return triangular_solve(y, triangular_solve(y, x, upper, upper, False), upper, not upper, False)


def cholesky_solve_grad(x: Array, y: Array, out: Array, dout: Array, upper: bool) -> tuple[Array, Array]:
    dx = cholesky_solve(dout, y, upper)
    both = -dx @ out.mT - out @ dx.mT
    return _summed_to(dx, x), _summed_to(_read(y @ both if upper else both @ y, upper), y)


def inverse(x: Array) -> Array:
    return solved(x, np.eye(x.shape[-1], dtype=x.dtype))


def inverse_grad(out: Array, out_grad: Array) -> Array:
    return -adjoint(out @ (adjoint(out_grad) @ out))


def matrix_power(x: Array, n: int) -> Array:
    return np.linalg.matrix_power(x if n >= 0 else inverse(x), abs(n))


def matrix_power_grad(x: Array, out: Array, out_grad: Array, n: int) -> Any:
    """Back through |n| multiplications, one at a time."""
    if n < 0:
        return inverse_grad(inverse(x), matrix_power_grad(inverse(x), out, out_grad, -n))
    total, up = out_grad if n else np.zeros_like(x), out_grad
    for _ in range(n - 1):
        up = up @ adjoint(x)
        total = adjoint(x) @ total + up
    return total
