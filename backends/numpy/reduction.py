"""Sums, means, products, extremes and logical reductions over any set of axes, and their gradients."""

from collections.abc import Sequence
from math import prod

import numpy as np

from ..dtypes import DTYPES, is_floating
from ..plain import Formulas
from ..protocol import Context
from ..tensors import Shape
from .precision import accumulator, widen

Dims = Sequence[int]


def axes_of(x: np.ndarray, dims: Dims, reduce_all: bool = False) -> Shape:
    return tuple(range(x.ndim) if reduce_all or not dims or not x.ndim else sorted(at % x.ndim for at in dims))


def kept(reduced: np.ndarray, x: np.ndarray, axes: Shape) -> np.ndarray:
    """With 1s in place of the reduced axes, so that it broadcasts against x."""
    return reduced.reshape([1 if at in axes else extent for at, extent in enumerate(x.shape)])


def _divided(x: np.ndarray, count: np.ndarray | int) -> np.ndarray:
    if is_floating(x.dtype):
        return x / np.asarray(count, np.real(x).dtype)
    count = np.maximum(count, 1)
    return x if x.dtype == bool else (x - np.fmod(x, count)) // count


def sum_(x: np.ndarray, dims: Dims, out_dtype: str | None, keep_dim: bool) -> np.ndarray:
    if out_dtype is None:
        return x.sum(axes_of(x, dims), keepdims=keep_dim)
    dtype = DTYPES[out_dtype]
    cast = (x if dtype.kind in "cb" else np.real(x)).astype(dtype, copy=False)
    return cast.sum(axes_of(x, dims), accumulator(dtype), keepdims=keep_dim)


def sum_grad(x: np.ndarray, out_grad: np.ndarray, dims: Dims, keep_dim: bool, reduce_all: bool) -> np.ndarray:
    return np.broadcast_to(kept(out_grad, x, axes_of(x, dims, reduce_all)), x.shape)


def mean(x: np.ndarray, dims: Dims, keep_dim: bool) -> np.ndarray:
    axes = axes_of(x, dims)
    total = x.sum(axes, bool if x.dtype == bool else None, keepdims=keep_dim)
    return _divided(total, prod(x.shape[at] for at in axes))


def mean_grad(x: np.ndarray, out_grad: np.ndarray, dims: Dims, keep_dim: bool, reduce_all: bool) -> np.ndarray:
    count = prod(x.shape[at] for at in axes_of(x, dims, reduce_all))
    return sum_grad(x, _divided(out_grad, count), dims, keep_dim, reduce_all)


def mean_all(x: np.ndarray) -> np.ndarray:
    return mean(x, [], False)


def mean_all_grad(x: np.ndarray, out_grad: np.ndarray) -> np.ndarray:
    return mean_grad(x, out_grad, [], False, True)


def prod_(x: np.ndarray, dims: Dims, keep_dim: bool, reduce_all: bool) -> np.ndarray:
    return x.prod(axes_of(x, dims, reduce_all), keepdims=keep_dim)


def prod_grad(
    x: np.ndarray, out: np.ndarray, out_grad: np.ndarray, dims: Dims, keep_dim: bool, reduce_all: bool
) -> np.ndarray:
    """The product of the elements before each one, times that of those after it. Nothing is divided."""
    axes = axes_of(x, dims, reduce_all)
    moved = np.moveaxis(x, axes, range(len(axes)))
    rows = moved.reshape(prod(moved.shape[: len(axes)]), prod(moved.shape[len(axes) :]))
    others = np.ones_like(rows)
    others[1:] = np.cumprod(rows[:-1], 0)
    others[:-1] *= np.cumprod(rows[:0:-1], 0)[::-1]
    return kept(out_grad, x, axes) * np.moveaxis(others.reshape(moved.shape), range(len(axes)), axes).conj()


def max_(x: np.ndarray, dims: Dims, keep_dim: bool) -> np.ndarray:
    return x.max(axes_of(x, dims), keepdims=keep_dim)


def min_(x: np.ndarray, dims: Dims, keep_dim: bool) -> np.ndarray:
    return x.min(axes_of(x, dims), keepdims=keep_dim)


def max_grad(
    x: np.ndarray, out: np.ndarray, out_grad: np.ndarray, dims: Dims, keep_dim: bool, reduce_all: bool
) -> np.ndarray:
    axes = axes_of(x, dims, reduce_all)
    tied = x == kept(out, x, axes)
    return np.where(tied, _divided(kept(out_grad, x, axes), tied.sum(axes, keepdims=True)), 0)


def argmax(ctx: Context, x: np.ndarray, axis: int, keepdims: bool, flatten: bool, dtype: str) -> np.ndarray:
    return np.array(
        np.argmax(widen(x), None if flatten or not x.ndim else int(axis), keepdims=keepdims), dtype, order="C"
    )


def argmin(ctx: Context, x: np.ndarray, axis: int, keepdims: bool, flatten: bool, dtype: str) -> np.ndarray:
    return np.array(
        np.argmin(widen(x), None if flatten or not x.ndim else int(axis), keepdims=keepdims), dtype, order="C"
    )


def all_(x: np.ndarray, dims: Dims, keep_dim: bool) -> np.ndarray:
    return np.asarray(x.all(axes_of(x, dims), keepdims=keep_dim))


def any_(x: np.ndarray, dims: Dims, keep_dim: bool) -> np.ndarray:
    return np.asarray(x.any(axes_of(x, dims), keepdims=keep_dim))


FORMULAS: Formulas = {"amax": max_, "amin": min_} | dict.fromkeys(("min_grad", "amax_grad", "amin_grad"), max_grad)
