"""Kernels that read or write a tensor at given indices, and their gradients."""

from typing import Any

import numpy as np

from ..plain import Formulas

Array = np.ndarray


def _on_axis(x: Array, index: Array, axis: int) -> tuple[Any, ...]:
    return (*[slice(None)] * (int(axis) % x.ndim), index.reshape(index.shape[:1]))


def _beside(index: Array, axis: int) -> tuple[Any, ...]:
    return tuple(
        index if at == axis % index.ndim else each for at, each in enumerate(np.indices(index.shape, sparse=True))
    )


def _rows(index: Array) -> tuple[Any, ...]:
    """For a tensor with one more axis in front, so that an index of no coordinates takes it whole each time."""
    return (np.zeros(index.shape[:-1], int), *np.moveaxis(index, -1, 0))


def _added(x: Array, places: tuple[Any, ...], out_grad: Array) -> Array:
    x_grad = np.zeros(x.shape, out_grad.dtype)
    np.add.at(x_grad, places, out_grad)
    return x_grad


def scatter(x: Array, index: Array, updates: Array, overwrite: bool) -> Array:
    out, rows = x.copy(), _on_axis(x, index, 0)
    out[rows] = updates if overwrite else 0
    if not overwrite:
        np.add.at(out, rows, updates)
    return out


def scatter_grad(index: Array, updates: Array, out_grad: Array, overwrite: bool) -> tuple[Array, Array]:
    x_grad, rows = out_grad.copy(), _on_axis(out_grad, index, 0)
    x_grad[rows] = 0
    return x_grad, out_grad[rows]


FORMULAS: Formulas = {
    **dict.fromkeys(("gather", "index_select"), lambda x, index, axis: x[_on_axis(x, index, axis)]),
    **dict.fromkeys(
        ("gather_grad", "index_select_grad"), lambda x, index, up, axis: _added(x, _on_axis(x, index, axis), up)
    ),
    "gather_nd": lambda x, index: x[None][_rows(index)],
    "gather_nd_grad": lambda x, index, up: _added(x[None], _rows(index), up)[0],
    "take_along_axis": lambda x, index, axis: x[_beside(index, axis)],
    "take_along_axis_grad": lambda x, index, up, axis: _added(x, _beside(index, axis), up),
}
