"""The matrix-vector product and its gradients. They are bound by memory, and by page faults on x_grad."""

from functools import lru_cache

import numpy as np

from ..protocol import Context
from .blocks import COLUMN_SUM_BYTES, Blocks, apart, cut, locate, prefetch_ahead, prefetch_streams, stretch
from .elements import ACCUMULATORS
from .jit import Loop, Sums, Values, share
from .memory import allocate, allocate_zeros
from .sums import allocate_sums, reduce
from .tiles import lanes, scalar, store, sum_lanes, sum_streams, vector, zero, zeros


def mv(ctx: Context, x: np.ndarray, vec: np.ndarray) -> np.ndarray:
    (m, n), dtype = x.shape, x.dtype
    if x.size == 0:
        return allocate_zeros(ctx, (m,), dtype)
    blocks = _plan(ctx.threads, m, n, dtype, False, True, False)
    partial = ((m, False), (blocks.across, True))
    sums = allocate_sums(ctx, partial, (m,), dtype)
    _mv[dtype](*blocks, sums, x, vec, m, n)
    return reduce(ctx, sums, partial, (m,), dtype)


def mv_grad(
    ctx: Context, x: np.ndarray, vec: np.ndarray, out_grad: np.ndarray
) -> tuple[np.ndarray | None, np.ndarray | None]:
    (m, n), dtype = x.shape, x.dtype
    x_grad = allocate(ctx, x.shape, dtype) if ctx.wants("x_grad") else None
    sums_too = ctx.wants("vec_grad")
    if x.size == 0:
        return x_grad, allocate_zeros(ctx, (n,), dtype) if sums_too else None
    # The sums go through wide rows strip by strip. Written in that order, x_grad's new pages would leave the cache
    # half filled, which costs an eighth more than a pass of its own.
    fused = x_grad if sums_too and n * dtype.itemsize <= COLUMN_SUM_BYTES else None
    if x_grad is not None and fused is None:
        _mv_grad[dtype](*_plan(ctx.threads, m, n, dtype, False, False, True), x_grad, None, x, vec, out_grad, m, n)
    if not sums_too:
        return x_grad, None
    blocks = _plan(ctx.threads, m, n, dtype, True, False, fused is not None)
    partial = ((blocks.down, True), (n, False))
    sums = allocate_sums(ctx, partial, (n,), dtype)
    _mv_grad[dtype](*blocks, fused, sums, x, vec, out_grad, m, n)
    return x_grad, reduce(ctx, sums, partial, (n,), dtype)


@lru_cache(maxsize=1024)
def _plan(threads: int, m: int, n: int, dtype: np.dtype, column_sums: bool, row_sums: bool, writes: bool) -> Blocks:
    itemsize = ACCUMULATORS[dtype].itemsize
    return cut(threads, (1, m, n), itemsize, column_sums=column_sums, row_sums=row_sums, writes=writes)


@Loop
def _mv(
    task: int,
    tasks: int,
    height: int,
    breadth: int,
    reach: int,
    down: int,
    across: int,
    row_sums: Sums,
    x: Values,
    vec: Values,
    m: int,
    n: int,
) -> None:
    """`row_sums` is [m, across]."""
    first, last = share(task, tasks, down * across)
    for block in range(first, last):
        _, band, strip = locate(block, down, across)
        top, left = band * height, strip * breadth
        right = min(left + breadth, n)
        bottom = min(top + height, m)
        while top < bottom:
            steps, gap, _, top = stretch(top, bottom, reach)
            streams = apart(gap * n)
            for row in steps:
                running = zeros(x)
                column = left
                while column <= right - lanes(x):
                    running += vector(x + (row * n + column), streams) * vector(vec, column)
                    prefetch_streams(x + (row * n + column), streams)
                    column += lanes(x)
                totals = sum_lanes(running)
                while column < right:
                    totals += scalar(x + (row * n + column), streams) * scalar(vec, column)
                    column += 1
                store(row_sums + (row * across + strip), apart(gap * across), totals)


@Loop
def _mv_grad(
    task: int,
    tasks: int,
    height: int,
    breadth: int,
    reach: int,
    down: int,
    across: int,
    x_grad: Values,
    column_sums: Sums,
    x: Values,
    vec: Values,
    out_grad: Values,
    m: int,
    n: int,
) -> None:
    """`column_sums` is [down, n]. The gradients share no data, but in one loop the writes overlap the reads."""
    first, last = share(task, tasks, down * across)
    for block in range(first, last):
        _, band, strip = locate(block, down, across)
        top, left = band * height, strip * breadth
        right = min(left + breadth, n)
        sums = column_sums + band * n
        if column_sums:
            for column in range(left, right):
                store(sums, column, zero(sums))
        bottom = min(top + height, m)
        while top < bottom:
            steps, gap, live, top = stretch(top, bottom, reach)
            streams = apart(gap * n)
            for row in steps:
                weights = scalar(out_grad + row, apart(gap))
                column = left
                while column <= right - lanes(x):
                    at = row * n + column
                    if column_sums:
                        store(sums, column, vector(sums, column) + sum_streams(weights * vector(x + at, streams), live))
                        prefetch_streams(x + at, streams)
                    if x_grad:
                        store(x_grad + at, streams, weights * vector(vec, column))
                        prefetch_streams(x_grad + at, streams)
                        prefetch_ahead(vec + column)
                    column += lanes(x)
                while column < right:
                    at = row * n + column
                    if column_sums:
                        store(sums, column, scalar(sums, column) + sum_streams(weights * scalar(x + at, streams), live))
                    if x_grad:
                        store(x_grad + at, streams, weights * scalar(vec, column))
                    column += 1
