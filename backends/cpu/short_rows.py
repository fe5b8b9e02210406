"""The sums of short rows. In the general pass the overhead of its loops holds them to half of memory's speed."""

import numpy as np

from .blocks import apart, prefetch_streams, stretch, stretch_rows
from .jit import Loop, Sums, Values, share
from .tiles import keep_lanes, lanes, scalar, store, sum_lanes, vector, zero

#: The widest row that counts as short, in bytes of its accumulator. Past this the general pass keeps up with memory.
SHORT_ROW_BYTES = 256
#: The loop saves about 3 ns a row, so with fewer it is not worth the second that it takes to compile.
SHORT_ROWS = 8192


def are_short(rows: int, row_bytes: int) -> bool:
    return rows >= SHORT_ROWS and row_bytes <= SHORT_ROW_BYTES


def sum_short_rows(threads: int, tasks: int, source: np.ndarray, sums: np.ndarray, width: int) -> None:
    reach = stretch_rows(width * source.itemsize)
    _sum[source.dtype](threads, tasks, source, sums, source.size // width, width, reach)


@Loop
def _sum(task: int, tasks: int, source: Values, sums: Sums, rows: int, width: int, reach: int) -> None:
    """A row starts with a vector of which `head` lanes count, and whole ones follow."""
    head = (width - 1) % lanes(source) + 1
    top, bottom = share(task, tasks, rows)
    # From this row on, that first vector would reach past the array.
    edge = max(top, min(bottom, rows - (lanes(source) - 1) // width))
    while top < edge:
        steps, gap, _, top = stretch(top, edge, reach)
        streams, targets = apart(gap * width), apart(gap)
        for row in steps:
            start = source + row * width
            prefetch_streams(start, streams)
            running = keep_lanes(vector(start, streams), head)
            column = head
            while column < width:
                prefetch_streams(start + column, streams)
                running += vector(start + column, streams)
                column += lanes(source)
            store(sums + row, targets, sum_lanes(running))
    for row in range(edge, bottom):
        total = zero(source)
        for at in range(row * width, (row + 1) * width):
            total += scalar(source, at)
        store(sums, row, total)
