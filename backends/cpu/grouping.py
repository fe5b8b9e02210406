"""A sparse matrix's entries, grouped by row or by column with a stable counting sort.

Each thread sorts its own slice of the entries into its own slice of the result, so no cache line is shared.
"""

from typing import NamedTuple

import numpy as np

from ..protocol import Context
from ..tensors import Coo, Csr
from .batches import row_of, tall_crows
from .jit import Indices, Loop, Slots, inline, share
from .threads import split

#: Entries and rows that a slot of int32 can count.
NARROW_SLOTS = (1 << 31) - 1
#: Entries for each group in each slice. With fewer, addmm spends on finding the groups what the threads saved.
SLICE_ENTRIES = 8
#: Entries between a dense row's prefetch and its use. `members` has this many to spare, so that addmm need not check.
LOOKAHEAD = 16
_INT32, _INT64 = np.dtype(np.int32), np.dtype(np.int64)


class Groups(NamedTuple):
    """Rows and columns are those of the block-diagonal matrix of the batches."""

    #: [slices, count + 1]: where each group starts in `members`.
    starts: np.ndarray
    #: [nnz, 2]: each entry's other coordinate, and its number in x.
    members: np.ndarray
    slices: int
    count: int


def group(ctx: Context, x: Coo | Csr, by_columns: bool) -> Groups:
    batch, m, k = x.shape if len(x.shape) == 3 else (1, *x.shape)
    nnz, count = x.values.size, batch * (k if by_columns else m)
    slot = _INT32 if max(nnz, batch * m, batch * k) <= NARROW_SLOTS else _INT64
    slices = split(ctx.threads, 32 * nnz)[0]
    if slices > 1:
        slices = max(1, min(slices, nnz // (SLICE_ENTRIES * count)))
    starts, members = ctx.empty((slices, count + 1), slot), ctx.empty((nnz + LOOKAHEAD, 2), slot)
    crows, indices = (tall_crows(ctx, x), x.cols) if isinstance(x, Csr) else (None, x.indices)
    _sort[slot, indices.dtype](
        slices, slices, starts, members, crows, indices, nnz, len(x.shape) == 3, batch, m, k, count, by_columns
    )
    return Groups(starts, members, slices, count)


@inline
def _visit(cursors: Slots, members: Slots, placing: bool, key: int, other: int, entry: int) -> None:
    slot = cursors[key]
    cursors[key] = slot + 1
    if placing:
        members[2 * slot] = other
        members[2 * slot + 1] = entry


@Loop
def _sort(
    task: int,
    tasks: int,
    starts: Slots,
    members: Slots,
    crows: Indices,
    indices: Indices,
    nnz: int,
    batched: bool,
    batch: int,
    m: int,
    k: int,
    count: int,
    by_columns: bool,
) -> None:
    """`indices` is COO's, or CSR's cols if there are `crows`. Counts the entries, then goes over them again to place them."""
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
                    _visit(cursors, members, placing, key, other, entry)
                    entry += 1
                row += 1
        else:
            rows = indices + (nnz if batched else 0)
            for entry in range(first, last):
                plane = indices[entry] if batched else 0
                row, column = plane * m + rows[entry], plane * k + rows[nnz + entry]
                key, other = (column, row) if by_columns else (row, column)
                _visit(cursors, members, placing, key, other, entry)
