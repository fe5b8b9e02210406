"""Sparse reshape. It has no division instruction, so it is bound by memory. Values of any dtype move as bytes."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..protocol import Context
from ..tensors import Coo, Csr, Shape
from .batches import restart_crows, row_of, tall_crows
from .blocks import prefetch_ahead
from .division import divide, reciprocal
from .jit import Bytes, Indices, Int64s, Loop, Values, share
from .memory import allocate
from .pointers import copy_bytes
from .threads import split

#: Integers that stand in for any value of their size.
_WORDS = {size: np.dtype(f"i{size}") for size in (1, 2, 4, 8)}


def reshape(ctx: Context, x: Coo | Csr, shape: Sequence[int]) -> Coo | Csr:
    target = ctx.shape("out")
    return _reshape_coo(ctx, x, target) if isinstance(x, Coo) else _reshape_csr(ctx, x, target)


def reshape_grad(ctx: Context, x: Coo | Csr, dout: Coo | Csr) -> Coo | Csr:
    return _reshape_coo(ctx, dout, x.shape) if isinstance(dout, Coo) else _reshape_csr(ctx, dout, x.shape)


@lru_cache(maxsize=1024)
def _plan_coo(source: Shape, target: Shape) -> tuple[np.ndarray, int, np.ndarray, int]:
    """The source's sparse extents, and a row of (extent, multiplier, shift) for each of the target's."""
    divisors = [(extent, *reciprocal(extent)) for extent in target]
    return np.array(source, np.int64), len(source), np.array(divisors, np.int64), len(target)


def _reshape_coo(ctx: Context, x: Coo, shape: Shape) -> Coo:
    source, (rank, nnz) = x.values, x.indices.shape
    new_rank = len(shape) - source.ndim + 1
    indices = allocate(ctx, (new_rank, nnz), x.indices.dtype)
    values = allocate(ctx, source.shape, source.dtype)
    team = split(ctx.threads, x.indices.nbytes + indices.nbytes + 2 * source.nbytes)
    plan = _plan_coo(x.shape[:rank], shape[:new_rank])
    _move_coo[indices.dtype](*team, indices, values, x.indices, source, nnz, source.nbytes, *plan)
    return Coo(indices, values, shape)


def _reshape_csr(ctx: Context, x: Csr, shape: Shape) -> Csr:
    source, index = x.values, x.cols.dtype
    batch, height, width = shape if len(shape) == 3 else (1, *shape)
    crows = allocate(ctx, (batch * (height + 1),), index)
    cols, values = allocate(ctx, source.shape, index), allocate(ctx, source.shape, source.dtype)
    if source.size == 0:
        crows.fill(0)
        return Csr(crows, cols, values, shape)
    tall = tall_crows(ctx, x)
    arrays = (crows, cols, values, tall, x.cols, source)
    sizes = (source.size, tall.size - 1, x.shape[-1], batch * height, width, *reciprocal(width))
    team = split(ctx.threads, 2 * (cols.nbytes + source.nbytes))
    if _move_csr[index](*team, *arrays, *sizes, source.itemsize):
        _sort_csr[_WORDS[source.itemsize], index](1, 1, *arrays, *sizes)
    if batch > 1:
        restart_crows(crows, batch, height)
    return Csr(crows, cols, values, shape)


@Loop
def _move_coo(
    task: int,
    tasks: int,
    new_indices: Indices,
    new_values: Bytes,
    indices: Indices,
    values: Bytes,
    nnz: int,
    nbytes: int,
    extents: Int64s,
    rank: int,
    divisors: Int64s,
    new_rank: int,
) -> None:
    start, stop = share(task, tasks, nbytes)
    copy_bytes(new_values + start, values + start, stop - start)
    start, stop = share(task, tasks, nnz)
    if rank == 2 and new_rank == 2:
        width, new_width, multiplier, shift = extents[1], divisors[3], divisors[4], divisors[5]
        for entry in range(start, stop):
            position = indices[entry] * width + indices[nnz + entry]
            row = divide(position, multiplier, shift)
            new_indices[entry] = row
            new_indices[nnz + entry] = position - row * new_width
    elif new_rank > 0:
        for entry in range(start, stop):
            position = 0
            for axis in range(rank):
                position = position * extents[axis] + indices[axis * nnz + entry]
            for axis in range(new_rank - 1, 0, -1):
                outer = divide(position, divisors[3 * axis + 1], divisors[3 * axis + 2])
                new_indices[axis * nnz + entry] = position - outer * divisors[3 * axis]
                position = outer
            new_indices[entry] = position


@Loop
def _move_csr(
    task: int,
    tasks: int,
    new_crows: Indices,
    new_cols: Indices,
    new_values: Bytes,
    crows: Indices,
    cols: Indices,
    values: Bytes,
    nnz: int,
    rows: int,
    width: int,
    new_rows: int,
    new_width: int,
    multiplier: int,
    shift: int,
    itemsize: int,
) -> bool:
    """Keep the entries in their order. Gives up, returning True, at one that belongs to an earlier new row."""
    start, stop = share(task, tasks, nnz)
    # The task writes the offsets of the new rows that come after the previous task's last entry.
    row, current = 0, -1
    if start > 0:
        row = row_of(crows, rows, start - 1)
        current = divide(row * width + cols[start - 1], multiplier, shift)
    # The positions of the current new row. They start empty, so that the first entry has its row worked out.
    entry, origin, limit = start, 0, 0
    while entry < stop:
        end = min(crows[row + 1], stop)
        base = row * width
        while entry < end:
            position = base + cols[entry]
            if position < origin or position >= limit:
                new_row = divide(position, multiplier, shift)
                if new_row < current:
                    return True
                while current < new_row:
                    current += 1
                    new_crows[current] = entry
                origin = new_row * new_width
                limit = origin + new_width
            new_cols[entry] = position - origin
            prefetch_ahead(cols + entry)
            prefetch_ahead(new_cols + entry)
            entry += 1
        row += 1
    if task == tasks - 1:
        for rest in range(current + 1, new_rows + 1):
            new_crows[rest] = nnz
    copy_bytes(new_values + start * itemsize, values + start * itemsize, (stop - start) * itemsize)
    return False


@Loop
def _sort_csr(
    task: int,
    tasks: int,
    new_crows: Indices,
    new_cols: Indices,
    new_values: Values,
    crows: Indices,
    cols: Indices,
    values: Values,
    nnz: int,
    rows: int,
    width: int,
    new_rows: int,
    new_width: int,
    multiplier: int,
    shift: int,
) -> None:
    """A stable counting sort by new row, for unsorted columns. `new_crows` holds the counts, and then the cursors."""
    for new_row in range(new_rows + 1):
        new_crows[new_row] = 0
    for row in range(rows):
        for entry in range(crows[row], crows[row + 1]):
            new_crows[divide(row * width + cols[entry], multiplier, shift) + 1] += 1
    total = 0
    for new_row in range(1, new_rows + 1):
        count = new_crows[new_row]
        new_crows[new_row] = total
        total += count
    for row in range(rows):
        for entry in range(crows[row], crows[row + 1]):
            position = row * width + cols[entry]
            new_row = divide(position, multiplier, shift)
            slot = new_crows[new_row + 1]
            new_crows[new_row + 1] = slot + 1
            new_cols[slot] = position - new_row * new_width
            new_values[slot] = values[entry]
