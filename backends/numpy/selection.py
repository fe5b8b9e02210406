"""Elements chosen by their rank in a row or by how often they occur, running extremes, and their gradients."""

from functools import partial
from math import prod
from typing import Any

import numpy as np

from ..plain import Formulas
from ..tensors import Shape
from .orders import Array
from .reduction import Dims, axes_of, kept


def _rows(x: Array, dims: Dims, keep: bool = False) -> tuple[Array, Shape]:
    """A matrix with a row for each group, and the shape of a result."""
    axes = axes_of(x, dims)
    shape = tuple(1 if at in axes else n for at, n in enumerate(x.shape) if keep or at not in axes)
    return np.moveaxis(x, axes, range(-len(axes), 0)).reshape(prod(shape), prod(x.shape[at] for at in axes)), shape


def _taken(rows: Array, places: Array, shape: Shape) -> tuple[Array, Array]:
    return rows[np.arange(len(rows)), places].reshape(shape), places.reshape(shape)


def _put_back(x: Array, indices: Array, upstream: Array, axis: int) -> Array:
    if indices.ndim < x.ndim:
        indices, upstream = (kept(each, x, axes_of(x, [axis])) for each in (indices, upstream))
    x_grad = np.zeros(x.shape or 1, upstream.dtype)
    places: list[Array] = list(np.indices(indices.shape or (1,), sparse=True))
    places[axis] = indices
    np.add.at(x_grad, tuple(places), upstream)
    return x_grad.reshape(x.shape)


def kthvalue(x: Array, k: int, axis: int, keepdim: bool) -> tuple[Array, Array]:
    rows, shape = _rows(x, [axis], keepdim)
    return _taken(rows, rows.argpartition(k - 1)[:, k - 1], shape)


def mode(x: Array, axis: int, keepdim: bool) -> tuple[Array, Array]:
    rows, shape = _rows(x, [axis], keepdim)
    order = rows.argsort()
    ordered, starts = np.take_along_axis(rows, order, 1), np.ones(rows.shape, bool)
    starts[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    runs = starts.cumsum().reshape(rows.shape)
    return _taken(rows, order[np.arange(len(rows)), np.bincount(runs.ravel())[runs].argmax(1)], shape)


def _median(skips_nan: bool, x: Array, axes: Dims, keep_dim: bool, mode: str) -> tuple[Array, Array]:
    rows, shape = _rows(x, axes, keep_dim)
    if not x.size:
        return np.full(shape, np.nan), np.zeros(shape + (2,) * (mode == "avg"))
    order, count = rows.argsort(), (rows == rows).sum(1)
    ranks = (np.where(skips_nan | (count == rows.shape[1]), each // 2, -1) for each in (count - 1, count))
    (low, first), (high, second) = (_taken(rows, order[np.arange(len(rows)), each], shape) for each in ranks)
    places = np.stack([first, second], -1)
    if mode == "min":
        return low, places[..., 0]
    mean = (low + high) / 2 if x.dtype.kind == "f" else (low + high - np.fmod(low + high, 2)) // 2
    return np.where(first == second, low, mean), places


def median_grad(x: Array, out: Array, index: Array, up: Array, axes: Dims, _: bool, mode: str) -> Array:
    if not x.size:
        return x
    (rows, _shape), places = _rows(x, axes), index.reshape(out.size, -1)
    chosen = (np.arange(rows.shape[1]) == places[:, :1]) | (np.arange(rows.shape[1]) == places[:, -1:])
    if mode == "avg" or len(axes) != 1:
        equal = rows == out.reshape(-1, 1)
        chosen = np.where(equal.any(1, keepdims=True), equal, chosen)
    up, count = up.reshape(-1, 1), np.maximum(chosen.sum(1, keepdims=True), 1)
    share, x_grad = up / count if x.dtype.kind == "f" else (up - np.fmod(up, count)) // count, np.empty(x.size, x.dtype)
    x_grad[_rows(np.arange(x.size).reshape(x.shape), axes)[0]] = np.where(chosen, share, 0)
    return x_grad.reshape(x.shape)


def _running(combine: Any, x: Array, axis: int, dtype: str) -> tuple[Array, Array]:
    rows = np.moveaxis(np.atleast_1d(x), axis, -1)
    leads = (rows == combine.accumulate(rows, -1)) | (rows != rows)
    places = np.moveaxis(np.maximum.accumulate(np.where(leads, np.arange(rows.shape[-1]), 0), -1), -1, axis)
    return np.take_along_axis(np.atleast_1d(x), places, axis).reshape(x.shape), places.reshape(x.shape)


FORMULAS: Formulas = {
    "argsort_grad": lambda indices, input, out_grad, axis, *_: _put_back(input, indices, out_grad, axis),
    "kthvalue_grad": lambda x, indices, d_out, k, axis, keepdim: _put_back(x, indices, d_out, axis),
    "median": partial(_median, False),
    "nanmedian": partial(_median, True),
    "nanmedian_grad": median_grad,
    "cummax": partial(_running, np.maximum),
    "cummin": partial(_running, np.minimum),
    **dict.fromkeys(("mode_grad", "cummax_grad", "cummin_grad"), lambda *arguments: _put_back(*arguments[:4])),
}
