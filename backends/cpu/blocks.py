"""Cuts [planes, rows, width] into the blocks that dense loops work through, four rows at a time.

The four rows lie a quarter of a stretch apart, so that each is a long stream of addresses of its own.
"""

from math import isqrt
from typing import NamedTuple

from .elements import VECTOR_BYTES
from .jit import Values, inline
from .pointers import item_size, prefetch
from .threads import split
from .tiles import STREAMS

#: Four streams take a stretch of this size between them. Shorter ones read a fifth slower, and with longer ones a new
#: huge page has left the cache before it is filled, which costs an eighth.
STRETCH_BYTES = 512 << 10
#: The widest block whose rows are each summed. It bounds the terms in one lane's running sum.
ROW_SUM_BYTES = 16 << 10
#: The widest block whose columns are summed, so that the running sums stay in L2.
COLUMN_SUM_BYTES = 128 << 10
#: Rows added into one running sum, unless 4·√rows is more. A constant's sum then stays within 4·√k·u·Σ|t|.
SUM_ROWS = 512
#: Threads get no smaller blocks: each band costs a row of partial sums, and each strip shortens the streams.
LEAST_ROWS = 16
LEAST_COLUMNS = 1024
#: How far ahead each stream is prefetched. On a Zen 5 EPYC this is 10 to 30% faster than 512, which is 5% faster than
#: 1,024 on a Skylake Xeon. Twice as far slows the loops that write.
PREFETCH_BYTES = 2048


class Blocks(NamedTuple):
    threads: int
    tasks: int
    #: The rows and columns of a whole block, and the rows of a stretch of it.
    height: int
    breadth: int
    reach: int
    #: The blocks of one plane: bands down it, and strips across.
    down: int
    across: int


def cut(
    threads: int, shape: tuple[int, int, int], itemsize: int, *, column_sums: bool, row_sums: bool, writes: bool
) -> Blocks:
    """Blocks for a loop that makes these sums, and perhaps `writes` an array of the same shape. No extent is 0."""
    planes, rows, width = shape
    threads, tasks = split(threads, planes * rows * width * itemsize * (1 + writes))
    widest = ROW_SUM_BYTES if row_sums else COLUMN_SUM_BYTES
    across = _ceil(width * itemsize, widest)
    height = reach = stretch_rows(_ceil(width, across) * itemsize)
    if column_sums:
        height = max(SUM_ROWS, min(height, 4 * isqrt(rows)))
    down = max(_ceil(rows, height), min(_ceil(tasks, planes * across), rows // LEAST_ROWS))
    height = _ceil(rows, down * STREAMS) * STREAMS
    down = _ceil(rows, height)
    if planes * down < tasks:
        across = max(across, min(_ceil(across, threads) * threads, width // LEAST_COLUMNS))
    breadth = _ceil(width, across * VECTOR_BYTES) * VECTOR_BYTES
    across = _ceil(width, breadth)
    return Blocks(threads, min(tasks, planes * down * across), height, breadth, reach, down, across)


def stretch_rows(row_bytes: int) -> int:
    return max(1, STRETCH_BYTES // (row_bytes * STREAMS)) * STREAMS


def _ceil(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


@inline
def locate(block: int, down: int, across: int) -> tuple[int, int, int]:
    """A block's plane, and its place down and across it."""
    if across == 1 and down == 1:
        return block, 0, 0
    band = block // across
    return band // down, band % down, block % across


@inline
def stretch(top: int, bottom: int, reach: int) -> tuple[range, int, int, int]:
    """The first stream's rows, the rows between streams, the streams that differ, and the row after the stretch.

    The rows left over from a multiple of four are a stretch of their own, with all four streams on the same row.
    """
    gap = min(reach, bottom - top) // STREAMS
    if gap:
        return range(top, top + gap), gap, STREAMS, top + STREAMS * gap
    return range(top, bottom), 0, 1, bottom


@inline
def apart(gap: int) -> tuple[int, int, int, int]:
    return 0, gap, 2 * gap, 3 * gap


@inline
def prefetch_each(pointer: Values, streams: tuple[int, int, int, int]) -> None:
    prefetch(pointer + streams[0])
    prefetch(pointer + streams[1])
    prefetch(pointer + streams[2])
    prefetch(pointer + streams[3])


@inline
def prefetch_ahead(pointer: Values) -> None:
    prefetch(pointer + PREFETCH_BYTES // item_size(pointer))


@inline
def prefetch_streams(pointer: Values, streams: tuple[int, int, int, int]) -> None:
    prefetch_each(pointer + PREFETCH_BYTES // item_size(pointer), streams)
