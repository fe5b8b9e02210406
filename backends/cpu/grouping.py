"""A sparse matrix's entries, grouped by row or by column with a stable counting sort.

Each thread sorts its own slice of the entries into its own slice of the result, so no cache line is shared.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..protocol import Context
from ..tensors import Coo, Csr, Shape
from .batches import row_of, tall_crows
from .jit import Indices, Loop, Slots, inline, share
from .pointers import prefetch
from .threads import split
from .tiles import STREAMS

#: Entries and rows that a slot of int32 can count.
NARROW_SLOTS = (1 << 31) - 1
#: Entries for each group in each slice. With fewer, addmm spends on finding the groups what the threads saved.
SLICE_ENTRIES = 8
#: Entries between a prefetch and its use. 8 and 16 measure alike on a Skylake Xeon; a Zen 5 EPYC gains up to 24.
LOOKAHEAD = 20
#: What sorting one entry moves: its indices twice, and its member.
SORT_BYTES = 32


class Groups(NamedTuple):
    """Rows and columns are those of the block-diagonal matrix of the batches."""

    #: [slices, keys + 1]: where each group starts in `members`.
    starts: np.ndarray
    #: [nnz, 2]: each entry's other coordinate, and its number in x. Spare rows follow, for addmm to look ahead into.
    members: np.ndarray
    slices: int
    keys: int


def group(ctx: Context, x: Coo | Csr, by_columns: bool) -> Groups:
    slot, slices, count, sizes = _plan(ctx.threads, x.shape, x.values.size, by_columns)
    starts, members = ctx.empty((slices, count + 1), slot), ctx.empty((sizes[0] + LOOKAHEAD + STREAMS, 2), slot)
    crows, indices = (tall_crows(ctx, x), x.cols) if isinstance(x, Csr) else (None, x.indices)
    rows, columns = (None, indices) if isinstance(x, Csr) else indices[-2:]
    _sort[slot, indices.dtype](slices, slices, starts, members, crows, indices, rows, columns, *sizes)
    return Groups(starts, members, slices, count)


def group_pairs(ctx: Context, keys: np.ndarray, others: np.ndarray, count: int, extent: int) -> Groups:
    """As if they were the rows and columns of a [count, extent] matrix."""
    keys, others = (each.astype(np.result_type(keys, others), copy=False) for each in (keys, others))
    slot, slices, count, sizes = _plan(ctx.threads, (count, extent), keys.size, False)
    starts, members = ctx.empty((slices, count + 1), slot), ctx.empty((keys.size + LOOKAHEAD + STREAMS, 2), slot)
    _sort[slot, keys.dtype](slices, slices, starts, members, None, None, keys, others, *sizes)
    return Groups(starts, members, slices, count)


@lru_cache(maxsize=1024)
def _plan(threads: int, shape: Shape, nnz: int, by_columns: bool) -> tuple[np.dtype, int, int, tuple[int, ...]]:
    """The dtype of a slot, the slices, the groups, and `_sort`'s sizes."""
    batch, m, k = shape if len(shape) == 3 else (1, *shape)
    count = batch * (k if by_columns else m)
    slot = np.dtype(np.int32 if max(nnz, batch * m, batch * k) <= NARROW_SLOTS else np.int64)
    slices = split(threads, SORT_BYTES * nnz)[0]
    if slices > 1:
        slices = max(1, min(slices, nnz // (SLICE_ENTRIES * count)))
    return slot, slices, count, (nnz, len(shape) == 3, batch, m, k, count, by_columns)


@inline
def balance(starts: Indices, slices: int, count: int, work: int) -> int:
    """The first group with `work` before it, where each entry and each group counts as one."""
    low, high = 0, count
    while low < high:
        middle = before = (low + high) >> 1
        for index in range(slices):
            before += starts[index * (count + 1) + middle] - starts[index * (count + 1)]
        if before < work:
            low = middle + 1
        else:
            high = middle
    return low


@inline
def _visit(cursors: Slots, members: Slots, placing: bool, key: int, other: int, entry: int, coming: int) -> None:
    """`coming` is any group, and best that of an entry a little further on."""
    slot = cursors[key]
    cursors[key] = slot + 1
    if placing:
        members[2 * slot] = other
        members[2 * slot + 1] = entry
        prefetch(members + 2 * cursors[coming])


@Loop
def _sort(
    task: int,
    tasks: int,
    starts: Slots,
    members: Slots,
    crows: Indices,
    indices: Indices,
    rows: Indices,
    columns: Indices,
    nnz: int,
    batched: bool,
    batch: int,
    m: int,
    k: int,
    count: int,
    by_columns: bool,
) -> None:
    """`indices` is CSR's cols if there are `crows`, and else COO's batches. One sweep counts, and one places."""
    first, last = share(task, tasks, nnz)
    starts[task * (count + 1)] = first
    # Each group's cursor ends where the next group starts.
    cursors = starts + (task * (count + 1) + 1)
    for key in range(count):
        cursors[key] = 0
    for sweep in range(2):
        placing = sweep == 1
        if placing:
            total = first
            for key in range(count):
                size = cursors[key]
                cursors[key] = total
                total += size
        if crows:
            row, entry = row_of(crows, batch * m, first), first
            while entry < last:
                end = min(crows[row + 1], last)
                corner = row // m * k if batched else 0
                while entry < end:
                    column = corner + indices[entry]
                    key, other = (column, row) if by_columns else (row, column)
                    coming = corner + indices[min(entry + LOOKAHEAD, last - 1)] if by_columns else row
                    _visit(cursors, members, placing, key, other, entry, coming)
                    entry += 1
                row += 1
        else:
            for entry in range(first, last):
                plane = indices[entry] if batched else 0
                row, column = plane * m + rows[entry], plane * k + columns[entry]
                key, other = (column, row) if by_columns else (row, column)
                ahead = min(entry + LOOKAHEAD, last - 1)
                coming = plane * k + columns[ahead] if by_columns else plane * m + rows[ahead]
                _visit(cursors, members, placing, key, other, entry, coming)
