"""Kernels that read or write a diagonal."""

from typing import Any

import numpy as np

from ..plain import Formulas

Array = np.ndarray


def _cells(x: Array, offset: int, axis1: int, axis2: int) -> tuple[Array, tuple[Any, ...]]:
    """A view of x with the two axes last, and the index of the diagonal in it."""
    rows = np.arange(max(-offset, 0), min(x.shape[axis1], x.shape[axis2] - offset))
    return np.moveaxis(x, (axis1, axis2), (-2, -1)), (..., rows, rows + offset)


def diagonal(x: Array, offset: int, axis1: int, axis2: int) -> Array:
    view, cells = _cells(x, offset, axis1, axis2)
    return view[cells]


def fill_diagonal_tensor(x: Array, y: Any, offset: int, dim1: int, dim2: int) -> Array:
    view, cells = _cells(out := x.copy(), offset, dim1, dim2)
    view[cells] = y
    return out


def diag(x: Array, offset: int, padding_value: float) -> Array:
    if x.ndim == 2:
        return diagonal(x, offset, 0, 1)
    return fill_diagonal_tensor(np.full((x.size + abs(offset),) * 2, padding_value).astype(x.dtype), x, offset, 0, 1)


def diag_grad(x: Array, out_grad: Array, offset: int) -> Array:
    if x.ndim == 2:
        return fill_diagonal_tensor(np.zeros_like(x), out_grad, offset, 0, 1)
    return diagonal(out_grad, offset, 0, 1).reshape(x.shape)


def diag_embed(x: Array, offset: int, dim1: int, dim2: int) -> Array:
    matrices = np.zeros((*x.shape[:-1], *[x.shape[-1] + abs(offset)] * 2), x.dtype)
    return np.moveaxis(fill_diagonal_tensor(matrices, x, offset, -2, -1), (-2, -1), (dim1, dim2))


def fill_diagonal(x: Array, value: float, offset: int, wrap: bool) -> Array:
    main, out, width = np.zeros(x.shape, bool), x.copy(), x.shape[-1]
    np.fill_diagonal(main, True, wrap)
    *leading, columns = np.nonzero(main)
    kept = (columns + offset >= 0) & (columns + offset < width)
    out[(*(each[kept] for each in leading), columns[kept] + offset)] = np.asarray(value).astype(x.dtype)
    return out


FORMULAS: Formulas = {
    "diagonal_grad": lambda x, up, *attrs: fill_diagonal_tensor(np.zeros_like(x), up, *attrs),
    "fill_diagonal_grad": lambda up, value, *attrs: fill_diagonal(up, 0, *attrs),
    "fill_diagonal_tensor_grad": lambda up, *attrs: fill_diagonal_tensor(up, 0, *attrs),
}
