"""Which row of a CSR tensor an entry is in. A search for each entry costs the same however long its row is."""

from math import prod
from typing import Any

from ..tensors import Csr
from .arguments import Absent
from .launch import Launcher
from .packs import device_function, present, quotient
from .scan import scan


def row_index(gpu: Launcher, x: Csr) -> tuple[Any, Any, int, int]:
    """What `locate` and `row_start` need: crows, where each batch's entries start, the batches and their rows."""
    batches, rows = prod(x.shape[:-2]), x.shape[-2]
    return x.crows, scan(gpu, x.crows, batches, rows, rows + 1) if batches != 1 else Absent(), batches, rows


@device_function
def last_at_most(ascending: Any, first: int, size: int, value: int) -> int:
    """The last of `size` places, counted from `first`, that holds at most `value`."""
    low = 0
    while size > 1:
        half = size >> 1
        if ascending[first + low + half] <= value:
            low += half
        size -= half
    return low


@device_function
def locate(index: Any, entry: int) -> tuple[int, int]:
    """The entry's batch, and its row counted through all batches."""
    crows, batch_starts, batches, rows = index
    batch = 0
    if present(batch_starts):
        batch = last_at_most(batch_starts, 0, batches, entry)
        entry -= batch_starts[batch]
    return batch, batch * rows + last_at_most(crows, batch * (rows + 1), rows, entry)


@device_function
def row_start(index: Any, row: int) -> int:
    """The first entry of a row counted through all batches. One past the last row gives nnz."""
    crows, batch_starts, batches, rows = index
    if not present(batch_starts):
        return crows[row]
    batch = min(quotient(row, rows), batches - 1)
    return batch_starts[batch] + crows[row + batch]
