"""Batched CSR as one tall matrix, whose rows are those of each batch in turn."""

import numpy as np

from ..errors import Unsupported
from ..protocol import Context
from ..tensors import Csr
from .jit import Indices, Loop, inline


def tall_crows(ctx: Context, x: Csr) -> np.ndarray:
    """The tall matrix's crows, which do not restart in each batch."""
    if len(x.shape) == 2:
        return x.crows
    if x.nnz >= 1 << 8 * x.crows.itemsize - 1:
        raise Unsupported(f"the batches hold {x.nnz} entries in all, which is more than {x.index_dtype} can count")
    batch, rows, _ = x.shape
    tall = ctx.empty((batch * rows + 1,), x.index_dtype)
    _stack[x.index_dtype](1, 1, tall, x.crows, batch, rows)
    return tall


def restart_crows(crows: np.ndarray, batch: int, rows: int) -> None:
    """Turn the tall matrix's crows, at the start of the array, into the batches' own."""
    _unstack[crows.dtype](1, 1, crows, batch, rows)


@inline
def row_of(crows: Indices, rows: int, entry: int) -> int:
    """The row that holds `entry`."""
    low, high = 0, rows
    while high - low > 1:
        middle = (low + high) >> 1
        if crows[middle] <= entry:
            low = middle
        else:
            high = middle
    return low


@Loop
def _stack(task: int, tasks: int, tall: Indices, crows: Indices, batch: int, rows: int) -> None:
    tall[0] = 0
    for index in range(batch):
        before = tall[index * rows]
        for row in range(1, rows + 1):
            tall[index * rows + row] = before + crows[index * (rows + 1) + row]


@Loop
def _unstack(task: int, tasks: int, crows: Indices, batch: int, rows: int) -> None:
    # Backwards, so that each offset is read before its place is taken.
    for index in range(batch - 1, -1, -1):
        before = crows[index * rows]
        for row in range(rows, -1, -1):
            crows[index * (rows + 1) + row] = crows[index * rows + row] - before
