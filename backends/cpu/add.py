"""Broadcast addition, and its gradients up to third order. All are bound by memory, and by page faults on outputs."""

from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np

from ..protocol import Context
from ..shapes import align, collapse, place
from ..tensors import Shape
from .blocks import STRETCH_BYTES, apart, prefetch_streams, stretch, stretch_rows
from .jit import Int64s, Loop, Values, share
from .memory import allocate, allocate_zeros, copy
from .sums import Axes, Pass, allocate_sums, plan_double_pass, reduce, run_pass
from .threads import split
from .tiles import STREAMS, lanes, scalar, spread, store, vector

#: Two sums share one pass if it shrinks both by this much. Below that, each is better off summing its longest axis.
FUSE_EXTENT = 8

Gradients = tuple[np.ndarray | None, np.ndarray | None]


def add(ctx: Context, x: np.ndarray, y: np.ndarray, axis: int) -> np.ndarray:
    y = y if y.dtype == x.dtype else y.astype(x.dtype)
    return _broadcast_add(ctx, x, y, align(x.shape, y.shape, axis)[2], axis)


def add_grad(ctx: Context, x: np.ndarray, y: np.ndarray, dout: np.ndarray, axis: int) -> Gradients:
    return _gradients(ctx, dout, x.shape if ctx.wants("dx") else None, y.shape if ctx.wants("dy") else None, axis)


def add_double_grad(
    ctx: Context, y: np.ndarray, dout: np.ndarray, ddx: np.ndarray | None, ddy: np.ndarray | None, axis: int
) -> np.ndarray:
    if ddx is None or ddy is None:
        absent = np.zeros((1,) * dout.ndim, dout.dtype)
        ddx, ddy = absent if ddx is None else ddx, absent if ddy is None else ddy
    return _broadcast_add(ctx, ddx, ddy, dout.shape, axis)


def add_triple_grad(ctx: Context, ddx: np.ndarray, ddy: np.ndarray, d_ddout: np.ndarray, axis: int) -> Gradients:
    x, y = ddx.shape if ctx.wants("d_ddx") else None, ddy.shape if ctx.wants("d_ddy") else None
    return _gradients(ctx, d_ddout, x, y, axis)


class _Plan(NamedTuple):
    """How to make two gradients. One that is unwanted, or is just a copy, has no axes."""

    x: Axes | None
    y: Axes | None
    fused: Pass | None


@lru_cache(maxsize=1024)
def _plan_gradients(full: Shape, x: Shape | None, y: Shape | None, axis: int, dtype: np.dtype, threads: int) -> _Plan:
    merged, *operands = collapse(full, *(full if each is None else place(each, len(full), axis) for each in (x, y)))
    left, right = (
        None if operand == merged else tuple((extent, own == 1) for extent, own in zip(merged, operand, strict=True))
        for operand in operands
    )
    if left and right and len(merged) > 1 and min(merged[-2:]) >= FUSE_EXTENT:
        for by_columns, by_rows in ((left, right), (right, left)):
            if [summed for _, summed in by_columns[-2:] + by_rows[-2:]] == [True, False, False, True]:
                return _Plan(left, right, plan_double_pass(by_columns, by_rows, dtype, threads))
    return _Plan(left, right, None)


def _gradients(ctx: Context, dout: np.ndarray, x: Shape | None, y: Shape | None, axis: int) -> Gradients:
    """`dout` summed to the shapes x and y, either of which may be None for unwanted."""
    dtype = dout.dtype
    if dout.size == 0:
        return _zeros(ctx, x, dtype), _zeros(ctx, y, dtype)
    left, right, fused = _plan_gradients(dout.shape, x, y, axis, dtype, ctx.threads)
    if x is not None and y is not None:
        if left and fused:
            if left[-2][1]:
                return _fused(ctx, dout, fused, x, y)
            dy, dx = _fused(ctx, dout, fused, y, x)
            return dx, dy
        if right and not left:
            dx = allocate(ctx, x, dtype)
            return dx, reduce(ctx, dout, right, y, dtype, copy=dx)
        if left and not right:
            dy = allocate(ctx, y, dtype)
            return reduce(ctx, dout, left, x, dtype, copy=dy), dy
    return _gradient(ctx, dout, left, x), _gradient(ctx, dout, right, y)


def _gradient(ctx: Context, dout: np.ndarray, axes: Axes | None, shape: Shape | None) -> np.ndarray | None:
    if shape is None:
        return None
    return reduce(ctx, dout, axes, shape, dout.dtype) if axes else copy(ctx, dout, shape)


def _fused(ctx: Context, dout: np.ndarray, plan: Pass, by_columns: Shape, by_rows: Shape) -> Gradients:
    assert plan.column_sums and plan.row_sums
    column_sums = allocate_sums(ctx, plan.column_sums, by_columns, dout.dtype)
    row_sums = allocate_sums(ctx, plan.row_sums, by_rows, dout.dtype)
    run_pass(plan, dout, column_sums, row_sums)
    return (
        reduce(ctx, column_sums, plan.column_sums, by_columns, dout.dtype),
        reduce(ctx, row_sums, plan.row_sums, by_rows, dout.dtype),
    )


def _zeros(ctx: Context, shape: Shape | None, dtype: np.dtype) -> np.ndarray | None:
    return None if shape is None else allocate_zeros(ctx, shape, dtype)


@lru_cache(maxsize=1024)
def _plan_add(full: Shape, x: Shape, y: Shape, axis: int, itemsize: int) -> tuple[np.ndarray, int, int, int]:
    """(extent, x's stride, y's stride) for each axis, innermost first; the rank; a stretch's rows and columns."""
    merged, *operands = collapse(full, place(x, len(full), axis), place(y, len(full), axis))
    axes = [
        (extent, *(0 if operand[index] == 1 else prod(operand[index + 1 :]) for operand in operands))
        for index, extent in enumerate(merged)
    ][::-1]
    axes += [(1, 0, 0)] * (2 - len(axes))
    return np.array(axes, np.int64), len(axes), stretch_rows(axes[0][0] * itemsize), STRETCH_BYTES // itemsize


def _broadcast_add(ctx: Context, x: np.ndarray, y: np.ndarray, shape: Shape, axis: int) -> np.ndarray:
    out = allocate(ctx, shape, x.dtype)
    if out.size:
        plan = _plan_add(shape, x.shape, y.shape, axis, out.itemsize)
        _add[out.dtype](*split(ctx.threads, out.nbytes), out, x, y, out.size, *plan)
    return out


@Loop
def _add(
    task: int,
    tasks: int,
    out: Values,
    x: Values,
    y: Values,
    size: int,
    axes: Int64s,
    rank: int,
    reach: int,
    breadth: int,
) -> None:
    width, x_step, y_step = axes[0], axes[1], axes[2]
    rows, x_row, y_row = axes[3], axes[4], axes[5]
    at, end = share(task, tasks, size)
    while at < end:
        # The next block: whole rows of one plane, or else a piece of one row.
        line, left = at // width, at % width
        x_at, y_at = left * x_step, left * y_step
        rest = line
        for axis in range(1, rank):
            index = rest % axes[3 * axis]
            rest //= axes[3 * axis]
            x_at += index * axes[3 * axis + 1]
            y_at += index * axes[3 * axis + 2]
        columns = min(breadth, width - left, end - at)
        count = min(rows - line % rows, (end - at) // width) if columns == width else 1

        top = 0
        while top < count:
            steps, gap, _, top = stretch(top, count, reach)
            outs, xs, ys = apart(gap * width), apart(gap * x_row), apart(gap * y_row)
            run = columns
            if gap == 0:
                # A lone row makes four streams of its quarters. They may overlap, since nothing accumulates.
                quarter = columns // STREAMS
                outs, xs, ys = apart(quarter), apart(quarter * x_step), apart(quarter * y_step)
                run = columns - 3 * quarter
            for row in steps:
                target, a, b = out + (at + row * width), x + (x_at + row * x_row), y + (y_at + row * y_row)
                column = 0
                while column <= run - lanes(out):
                    first = vector(a + column, xs) if x_step else spread(scalar(a, xs))
                    second = vector(b + column, ys) if y_step else spread(scalar(b, ys))
                    store(target + column, outs, first + second)
                    prefetch_streams(target + column, outs)
                    prefetch_streams(a + column, xs)
                    column += lanes(out)
                while column < run:
                    store(target + column, outs, scalar(a + column * x_step, xs) + scalar(b + column * y_step, ys))
                    column += 1
        at += count * columns
