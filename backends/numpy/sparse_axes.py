"""Kernels along the axes of a sparse tensor: transpose, slice, sum and softmax, with their gradients."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..tensors import Csr, Shape, with_values
from .entries import Sparse, keys_of, places, rebuilt, values_at

Ints = list[int]


def transpose_sparse(x: Sparse, perm: Any) -> Sparse:
    order, along, split = [axis % x.ndim for axis in perm], places(x), x.sparse_dims
    values = x.values.transpose(0, *(axis + 1 - split for axis in order[split:]))
    return rebuilt(x, [along[axis] for axis in order[:split]], values, tuple(x.shape[axis] for axis in order))


def transpose_sparse_grad(dout: Sparse, perm: Ints) -> Sparse:
    return transpose_sparse(dout, np.argsort(np.mod(perm, dout.ndim)))


def _bounds(shape: Shape, axes: Ints, starts: Ints, ends: Ints) -> list[slice]:
    bounds = [slice(0, extent) for extent in shape]
    for axis, start, end in zip(axes, starts, ends, strict=True):
        first, last, _ = slice(start, end).indices(shape[axis])
        bounds[axis] = slice(first, max(first, last))
    return bounds


def slice_sparse(x: Sparse, axes: Ints, starts: Ints, ends: Ints) -> Sparse:
    bounds = _bounds(x.shape, axes, starts, ends)
    along = [each.astype(np.int64) - part.start for each, part in zip(places(x), bounds, strict=False)]
    shape = tuple(part.stop - part.start for part in bounds)
    kept = np.all(
        [np.ones(x.nnz, bool), *((each >= 0) & (each < n) for each, n in zip(along, shape, strict=False))], axis=0
    )
    return rebuilt(x, [each[kept] for each in along], x.values[(kept, *bounds[x.sparse_dims :])], shape)


def slice_sparse_grad(x: Sparse, out_grad: Sparse, axes: Ints, starts: Ints, ends: Ints) -> Sparse:
    bounds, split = _bounds(x.shape, axes, starts, ends), out_grad.sparse_dims
    values = np.zeros((out_grad.nnz, *x.shape[split:]), out_grad.dtype)
    values[(slice(None), *bounds[split:])] = out_grad.values
    return rebuilt(
        out_grad, [each + part.start for each, part in zip(places(out_grad), bounds, strict=False)], values, x.shape
    )


def _reduced(x: Sparse, axis: Ints, keep_dim: bool) -> tuple[list[np.ndarray], Shape, tuple[int, ...]]:
    """Each entry's places in the sum, the sum's shape, and the axes of the values that are summed."""
    axes, zero = [axis[0] % x.ndim] if axis else range(x.ndim), np.zeros(x.nnz, np.int64)
    left = [at for at in range(x.ndim) if keep_dim or at not in axes]
    along = [zero if at in axes else each for at, each in enumerate(places(x)) if at in left]
    shape = tuple(1 if at in axes else x.shape[at] for at in left)
    lacking = max((2 if isinstance(x, Csr) else 1) - len(shape), 0)
    return (
        along + [zero] * lacking,
        shape + (1,) * lacking,
        tuple(at + 1 - x.sparse_dims for at in axes if at >= x.sparse_dims),
    )


def sum_sparse(x: Sparse, axis: Ints, dtype: str | None, keep_dim: bool) -> Sparse:
    along, shape, dense = _reduced(x, axis, keep_dim)
    return rebuilt(x, along, x.values.sum(dense, keepdims=keep_dim), shape)


def sum_sparse_grad(x: Sparse, dout: Sparse, axis: Ints, keep_dim: bool) -> Sparse:
    along, shape, dense = _reduced(x, axis, keep_dim)
    found = values_at(dout, keys_of(along, shape, x.nnz))
    return with_values(x, np.broadcast_to(found if keep_dim else np.expand_dims(found, dense), x.values.shape))


def _row_reducer(x: Sparse, axis: int) -> Callable[[Any, np.ndarray], np.ndarray]:
    """Reduces values over each row along the axis, and hands the result to each of its entries."""
    if (axis := axis % x.ndim) >= x.sparse_dims:
        return lambda ufunc, values: (
            ufunc.reduce(values, axis + 1 - x.sparse_dims, keepdims=True) if values.size else values
        )
    along = [each * (at != axis) for at, each in enumerate(places(x))]
    rows = keys_of(along, x.shape, x.nnz)
    order = np.argsort(rows, kind="stable")
    firsts, ranks = np.diff(rows[order], prepend=-1) != 0, np.empty(x.nnz, np.int64)
    ranks[order] = firsts.cumsum() - 1
    return lambda ufunc, values: ufunc.reduceat(values[order], np.flatnonzero(firsts))[ranks]


def softmax_sparse(x: Sparse, axis: int) -> Sparse:
    by_row = _row_reducer(x, axis)
    powers = np.exp(x.values - by_row(np.maximum, x.values))
    return with_values(x, powers / by_row(np.add, powers))


def softmax_sparse_grad(out: Sparse, dout: Sparse, axis: int) -> Sparse:
    return with_values(out, out.values * (dout.values - _row_reducer(out, axis)(np.add, dout.values * out.values)))
