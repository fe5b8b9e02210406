"""Cuts [planes, rows, width] into the blocks that dense loops work through, four rows at a time.

The four rows lie a quarter of a block apart, so that each is a long stream of addresses of its own.
"""

from math import isqrt
from typing import NamedTuple

from .jit import inline
from .threads import split
from .tiles import STREAMS

#: Columns in a block. Their running sums, and mv's vec, then stay in a 32 KiB L1 cache beside the streams.
COLUMN_BYTES = 16 << 10
#: Narrow rows come in blocks of this size, since streams of 8 KiB read a fifth slower than streams of 128 KiB.
BLOCK_BYTES = 512 << 10
#: Rows added into one running sum, unless 4·√rows is more. The error of a constant's sum then stays within 4·√k·u·Σ|t|.
SUM_ROWS = 512
#: Threads get no shorter blocks, for each one costs a row of partial sums.
LEAST_ROWS = 16


class Blocks(NamedTuple):
    threads: int
    tasks: int
    #: The rows and columns of a whole block.
    height: int
    breadth: int
    #: The blocks of one plane, down and across.
    down: int
    across: int


def cut(threads: int, planes: int, rows: int, width: int, itemsize: int, *, sums_rows: bool, passes: int) -> Blocks:
    """Blocks for a loop that reads or writes this many `passes` over the array. No extent is 0."""
    threads, tasks = split(threads, planes * rows * width * itemsize * passes)
    breadth = min(width, COLUMN_BYTES // itemsize)
    across = -(-width // breadth)
    height = BLOCK_BYTES // (breadth * itemsize)
    if sums_rows:
        height = max(SUM_ROWS, min(height, 4 * isqrt(rows)))
    down = max(-(-rows // height), min(-(-tasks // (planes * across)), rows // LEAST_ROWS))
    height = -(-rows // (down * STREAMS)) * STREAMS
    down = -(-rows // height)
    return Blocks(threads, min(tasks, planes * down * across), height, breadth, down, across)


@inline
def locate(block: int, down: int, across: int) -> tuple[int, int, int]:
    """A block's plane, and its place down and across it."""
    if across == 1 and down == 1:
        return block, 0, 0
    band = block // across
    return band // down, band % down, block % across


@inline
def phase(which: int, rows: int) -> tuple[int, int, int, int]:
    """The first and last step, the rows between streams, and the distinct streams, for each of a block's two phases.

    The second takes the rows left over from a multiple of four, with all four streams on the same row.
    """
    quarter = rows // STREAMS
    return (0, quarter, quarter, STREAMS) if which == 0 else (STREAMS * quarter, rows, 0, 1)


@inline
def apart(gap: int) -> tuple[int, int, int, int]:
    return 0, gap, 2 * gap, 3 * gap
