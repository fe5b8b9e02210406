"""Sums over any set of axes, as a chain of passes that each sum the rows or the columns of [planes, rows, width].

Only the first pass reads the whole input, so it is the one that copies it too, or serves two sums at once. A pass
leaves one partial sum for each block, and the next pass adds those: that blocks long sums, and keeps threads apart.
"""

from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np

from ..protocol import Context
from ..tensors import Shape
from .blocks import Blocks, apart, cut, locate, prefetch_streams, stretch
from .elements import ACCUMULATORS, VECTOR_BYTES
from .jit import Loop, Sums, Values, share
from .memory import allocate
from .short_rows import are_short, sum_short_rows
from .threads import split
from .tiles import STREAMS, lanes, scalar, store, sum_lanes, sum_streams, vector, zero, zeros

#: Narrower rows are laid side by side until they are this wide, to fill the vectors and spread the loop's overhead.
FOLD_BYTES = 1 << 10
#: A fold must leave this many rows, or its partial sums cost more than it saves.
FOLD_ROWS = 16

#: Axes, each an extent and whether it is summed over.
Axes = tuple[tuple[int, bool], ...]


class Pass(NamedTuple):
    planes: int
    #: Elements in a plane. After a fold its last row is short.
    length: int
    width: int
    blocks: Blocks
    #: What the pass leaves of each sum, or None for one that it does not make.
    column_sums: Axes | None
    row_sums: Axes | None


def simplify(axes: Axes) -> Axes:
    """Drop the extents of 1, and merge neighbours that are alike."""
    merged: list[tuple[int, bool]] = []
    for extent, summed in axes:
        if merged and merged[-1][1] == summed:
            merged[-1] = (merged[-1][0] * extent, summed)
        elif extent != 1:
            merged.append((extent, summed))
    return tuple(merged)


def _cells(axes: Axes) -> int:
    return prod(extent for extent, _ in axes)


@lru_cache(maxsize=1024)
def plan_pass(axes: Axes, dtype: np.dtype, threads: int, copies: bool = False) -> Pass:
    """The pass that sums the longest of the summed axes, and so leaves the least."""
    axes = simplify(axes)
    _, axis = max((extent, index) for index, (extent, summed) in enumerate(axes) if summed)
    before, rows, after = axes[:axis], axes[axis][0], axes[axis + 1 :]
    planes, width, itemsize = _cells(before), _cells(after), ACCUMULATORS[dtype].itemsize

    per_vector = VECTOR_BYTES // itemsize
    fold = -(-FOLD_BYTES // (width * itemsize * per_vector)) * per_vector
    if 2 * width * itemsize > FOLD_BYTES or rows < fold * FOLD_ROWS:
        fold = 1
    if width == 1 and (fold == 1 or planes >= STREAMS):
        blocks = cut(threads, (1, planes, rows), itemsize, column_sums=False, row_sums=True, writes=copies)
        return Pass(1, planes * rows, rows, blocks, None, (*before, (blocks.across, True)))
    folded = (planes, rows // fold, width * fold)
    blocks = cut(threads, folded, itemsize, column_sums=True, row_sums=False, writes=copies)
    return Pass(planes, rows * width, width * fold, blocks, (*before, (blocks.down * fold, True), *after), None)


def plan_double_pass(by_columns: Axes, by_rows: Axes, dtype: np.dtype, threads: int) -> Pass:
    """One pass for two sums of one array: the first sums only the second last axis of the two, the other the last."""
    (rows, _), (width, _) = by_columns[-2:]
    planes, itemsize = _cells(by_columns[:-2]), ACCUMULATORS[dtype].itemsize
    blocks = cut(threads, (planes, rows, width), itemsize, column_sums=True, row_sums=True, writes=False)
    column_sums = (*by_columns[:-2], (blocks.down, True), (width, False))
    return Pass(planes, rows * width, width, blocks, column_sums, (*by_rows[:-1], (blocks.across, True)))


@lru_cache(maxsize=1024)
def _unfinished(axes: Axes) -> int:
    """How many partial sums these axes hold, or 0 if they hold the result."""
    return _cells(axes) if any(summed and extent > 1 for extent, summed in axes) else 0


def allocate_sums(ctx: Context, axes: Axes, shape: Shape, dtype: np.dtype) -> np.ndarray:
    """Room for what a pass leaves: the output itself, of this shape, if nothing is left to add."""
    count = _unfinished(axes)
    return allocate(ctx, (count,) if count else shape, ACCUMULATORS[dtype])


def run_pass(
    plan: Pass,
    source: np.ndarray,
    column_sums: np.ndarray | None,
    row_sums: np.ndarray | None,
    copy: np.ndarray | None = None,
) -> None:
    threads, tasks, *geometry = plan.blocks
    _sweep[source.dtype](threads, tasks, source, column_sums, row_sums, copy, *plan[:3], *geometry)


def reduce(
    ctx: Context, source: np.ndarray, axes: Axes, shape: Shape, dtype: np.dtype, copy: np.ndarray | None = None
) -> np.ndarray:
    """Sum a non-empty `source`, an input or what a pass left, to an output of `shape`. The first pass fills `copy`."""
    while _unfinished(axes):
        plan = plan_pass(axes, source.dtype, ctx.threads, copy is not None)
        axes = plan.column_sums or plan.row_sums or ()
        sums = allocate_sums(ctx, axes, shape, dtype)
        if plan.column_sums:
            run_pass(plan, source, sums, None, copy)
        elif copy is None and are_short(sums.size, plan.width * sums.itemsize):
            sum_short_rows(*plan.blocks[:2], source, sums, plan.width)
        else:
            run_pass(plan, source, None, sums, copy)
        source, copy = sums, None
    if source.dtype == dtype:
        return source
    rounded = allocate(ctx, shape, dtype)
    _round[dtype](*split(ctx.threads, source.nbytes), rounded, source, source.size)
    return rounded


@Loop
def _sweep(
    task: int,
    tasks: int,
    source: Values,
    column_sums: Sums,
    row_sums: Sums,
    copy: Values,
    planes: int,
    length: int,
    width: int,
    height: int,
    breadth: int,
    reach: int,
    down: int,
    across: int,
) -> None:
    """Bound by memory. `column_sums` is [planes, down, width] and `row_sums` is [planes, rows, across]."""
    rows = length // width
    first, last = share(task, tasks, planes * down * across)
    for block in range(first, last):
        plane, band, strip = locate(block, down, across)
        top, left = band * height, strip * breadth
        columns = min(breadth, width - left)
        corner = plane * length + left
        sums = column_sums + ((plane * down + band) * width + left)
        if column_sums:
            for column in range(columns):
                store(sums, column, zero(sums))

        bottom = min(top + height, rows)
        while top < bottom:
            steps, gap, live, top = stretch(top, bottom, reach)
            streams = apart(gap * width)
            for row in steps:
                at = corner + row * width
                running = zeros(source)
                column = 0
                while column <= columns - lanes(source):
                    tile = vector(source + (at + column), streams)
                    prefetch_streams(source + (at + column), streams)
                    running += tile
                    if column_sums:
                        store(sums, column, vector(sums, column) + sum_streams(tile, live))
                    if copy:
                        store(copy + (at + column), streams, tile)
                        prefetch_streams(copy + (at + column), streams)
                    column += lanes(source)
                totals = sum_lanes(running)
                while column < columns:
                    cells = scalar(source + (at + column), streams)
                    totals += cells
                    if column_sums:
                        store(sums, column, scalar(sums, column) + sum_streams(cells, live))
                    if copy:
                        store(copy + (at + column), streams, cells)
                    column += 1
                if row_sums:
                    store(row_sums + ((plane * rows + row) * across + strip), apart(gap * across), totals)

        if band == down - 1:
            at = corner + rows * width
            for column in range(min(columns, length - rows * width - left)):
                cell = scalar(source, at + column)
                store(sums, column, scalar(sums, column) + cell)
                if copy:
                    store(copy, at + column, cell)


@Loop
def _round(task: int, tasks: int, target: Values, sums: Sums, count: int) -> None:
    at, stop = share(task, tasks, count)
    while at <= stop - lanes(sums):
        store(target, at, vector(sums, at))
        at += lanes(sums)
    for rest in range(at, stop):
        store(target, rest, scalar(sums, rest))
