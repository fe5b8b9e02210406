"""Sparse reshape: each entry keeps its row-major position."""

from collections.abc import Sequence
from math import prod

import numpy as np

from ..protocol import Context
from ..tensors import Coo, Csr, Shape
from .batches import entry_rows


def reshape_sparse(ctx: Context, x: Coo | Csr, shape: Sequence[int]) -> Coo | Csr:
    target = ctx.shape("out")
    return _reshape_coo(ctx, x, target) if isinstance(x, Coo) else _reshape_csr(ctx, x, target)


def reshape_sparse_grad(ctx: Context, x: Coo | Csr, dout: Coo | Csr) -> Coo | Csr:
    return _reshape_coo(ctx, dout, x.shape) if isinstance(dout, Coo) else _reshape_csr(ctx, dout, x.shape)


def _reshape_coo(ctx: Context, x: Coo, shape: Shape) -> Coo:
    sparse_dims = len(shape) - (x.values.ndim - 1)
    position = np.zeros(x.nnz, np.int64)
    for index, extent in zip(x.indices, x.shape, strict=False):
        position *= extent
        position += index
    indices = ctx.empty((sparse_dims, x.nnz), x.index_dtype)
    for axis in range(sparse_dims - 1, 0, -1):
        # NumPy vectorises `//` by a scalar, but not `%`, divmod or unravel_index.
        outer = position // shape[axis]
        np.subtract(position, outer * shape[axis], out=indices[axis])
        position = outer
    indices[:1] = position
    values = ctx.empty(x.values.shape, x.dtype)
    values[...] = x.values
    return Coo(indices, values, shape)


def _reshape_csr(ctx: Context, x: Csr, shape: Shape) -> Csr:
    position = entry_rows(x)
    position *= x.shape[-1]
    position += x.cols
    rows = position // shape[-1]
    position -= rows * shape[-1]
    # Unsorted columns can send a row's entries to the new rows out of order.
    order = np.argsort(rows, kind="stable") if (rows[1:] < rows[:-1]).any() else slice(None)
    cols, values = ctx.empty((x.nnz,), x.index_dtype), ctx.empty((x.nnz,), x.dtype)
    cols[:], values[:] = position[order], x.values[order]

    batch, height = prod(shape[:-2]), shape[-2]
    crows = ctx.empty((batch * (height + 1),), x.index_dtype)
    by_batch = crows.reshape(batch, height + 1)
    by_batch[:, 0] = 0
    by_batch[:, 1:] = np.bincount(rows, minlength=batch * height).reshape(batch, height).cumsum(axis=1)
    return Csr(crows, cols, values, shape)
