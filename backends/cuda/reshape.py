"""Sparse reshape and its gradient. An entry's position is worked out in 64 bits, whatever the index dtype."""

from math import prod
from typing import Any

from ..protocol import Context
from ..tensors import Coo, Csr, Shape
from .copies import clear, copy, take
from .csr import locate, row_index
from .grouping import group
from .launch import Launcher
from .packs import cuda, quotient
from .scan import INT64


@cuda.jit
def move_coo(nnz: int, indices: Any, extents: Any, dims: int, new_dims: int, moved: Any) -> None:
    """`extents` holds the old sparse extents, then the new."""
    for entry in range(cuda.grid(1), nnz, cuda.gridsize(1)):
        position = 0
        for axis in range(dims):
            position = position * extents[axis] + indices[axis * nnz + entry]
        axis = new_dims - 1
        while axis > 0:
            extent = extents[dims + axis]
            above = quotient(position, extent)
            moved[axis * nnz + entry] = position - above * extent
            position = above
            axis -= 1
        moved[entry] = position


@cuda.jit
def move_csr(nnz: int, index: Any, cols: Any, columns: int, new_columns: int, new_rows: Any, new_cols: Any) -> None:
    for entry in range(cuda.grid(1), nnz, cuda.gridsize(1)):
        position = locate(index, entry)[1] * columns + cols[entry]
        row = quotient(position, new_columns)
        new_rows[entry] = row
        new_cols[entry] = position - row * new_columns


@cuda.jit
def restart_batches(count: int, starts: Any, rows: int, crows: Any) -> None:
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        batch = quotient(i, rows + 1)
        crows[i] = starts[i - batch] - starts[batch * rows]


def reshape(gpu: Launcher, ctx: Context, x: Coo | Csr, shape: Any) -> Coo | Csr:
    return _reshaped(gpu, ctx, x, ctx.shape("out"))


def reshape_grad(gpu: Launcher, ctx: Context, x: Coo | Csr, dout: Coo | Csr) -> Coo | Csr:
    return _reshaped(gpu, ctx, dout, x.shape)


def _reshaped(gpu: Launcher, ctx: Context, x: Coo | Csr, shape: Shape) -> Coo | Csr:
    return _reshaped_coo(gpu, ctx, x, shape) if isinstance(x, Coo) else _reshaped_csr(gpu, ctx, x, shape)


def _reshaped_coo(gpu: Launcher, ctx: Context, x: Coo, shape: Shape) -> Coo:
    dims = x.sparse_dims
    new_dims = len(shape) - (x.ndim - dims)
    indices, values = ctx.empty((new_dims, x.nnz), x.index_dtype), ctx.empty(x.values.shape, x.dtype)
    if indices.size:
        gpu.each(move_coo, x.nnz, x.indices, gpu.table(x.shape[:dims] + shape[:new_dims]), dims, new_dims, indices)
    copy(gpu, x.values, values)
    return Coo(indices, values, shape)


def _reshaped_csr(gpu: Launcher, ctx: Context, x: Csr, shape: Shape) -> Csr:
    """A row whose columns are unsorted may scatter over several new rows, so the entries are grouped again."""
    batches, rows = prod(shape[:-2]), shape[-2]
    crows = ctx.empty((batches * (rows + 1),), x.index_dtype)
    cols, values = ctx.empty((x.nnz,), x.index_dtype), ctx.empty((x.nnz,), x.dtype)
    if not x.nnz:
        clear(gpu, crows)
        return Csr(crows, cols, values, shape)
    new_rows, new_cols = gpu.scratch((x.nnz,), INT64), gpu.scratch((x.nnz,), x.index_dtype)
    gpu.each(move_csr, x.nnz, row_index(gpu, x), x.cols, x.shape[-1], shape[-1], new_rows, new_cols)
    groups = group(gpu, new_rows, batches * rows)
    gpu.each(restart_batches, crows.size, groups.starts, rows, crows)
    take(gpu, new_cols, groups.order, cols)
    take(gpu, x.values, groups.order, values)
    return Csr(crows, cols, values, shape)
