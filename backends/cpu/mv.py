"""The matrix-vector product and its gradients. Each is one pass, bound by memory."""

from functools import lru_cache

import numpy as np

from ..protocol import Context
from .blocks import Blocks, apart, cut, locate, phase
from .elements import ACCUMULATORS
from .jit import Loop, Sums, Values, share
from .memory import allocate
from .sums import allocate_sums, reduce
from .tiles import lanes, scalar, store, sum_lanes, sum_streams, vector, zero, zeros


def mv(ctx: Context, x: np.ndarray, vec: np.ndarray) -> np.ndarray:
    (m, n), dtype = x.shape, x.dtype
    if x.size == 0:
        out = ctx.empty((m,), dtype)
        out.fill(0)
        return out
    blocks = _plan(ctx.threads, m, n, dtype, False, 1)
    partial = ((m, False), (blocks.across, True))
    sums = allocate_sums(ctx, partial, (m,), dtype)
    _mv[dtype](*blocks, sums, x, vec, m, n)
    return reduce(ctx, sums, partial, (m,), dtype)


def mv_grad(
    ctx: Context, x: np.ndarray, vec: np.ndarray, out_grad: np.ndarray
) -> tuple[np.ndarray | None, np.ndarray | None]:
    (m, n), dtype = x.shape, x.dtype
    x_grad = allocate(ctx, x.shape, dtype) if ctx.wants("x_grad") else None
    if not ctx.wants("vec_grad"):
        if x.size:
            _mv_grad[dtype](*_plan(ctx.threads, m, n, dtype, False, 1), x_grad, None, x, vec, out_grad, m, n)
        return x_grad, None
    if x.size == 0:
        vec_grad = ctx.empty((n,), dtype)
        vec_grad.fill(0)
        return x_grad, vec_grad
    blocks = _plan(ctx.threads, m, n, dtype, True, 1 if x_grad is None else 2)
    partial = ((blocks.down, True), (n, False))
    sums = allocate_sums(ctx, partial, (n,), dtype)
    _mv_grad[dtype](*blocks, x_grad, sums, x, vec, out_grad, m, n)
    return x_grad, reduce(ctx, sums, partial, (n,), dtype)


@lru_cache(maxsize=1024)
def _plan(threads: int, m: int, n: int, dtype: np.dtype, sums_rows: bool, passes: int) -> Blocks:
    return cut(threads, 1, m, n, ACCUMULATORS[dtype].itemsize, sums_rows=sums_rows, passes=passes)


@Loop
def _mv(
    task: int,
    tasks: int,
    height: int,
    breadth: int,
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
        for which in range(2):
            start, stop, gap, _ = phase(which, min(height, m - top))
            streams = apart(gap * n)
            for row in range(top + start, top + stop):
                running = zeros(x)
                column = left
                while column <= right - lanes(x):
                    running += vector(x + (row * n + column), streams) * vector(vec, column)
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
        for which in range(2):
            start, stop, gap, live = phase(which, min(height, m - top))
            streams = apart(gap * n)
            for row in range(top + start, top + stop):
                weights = scalar(out_grad + row, apart(gap))
                column = left
                while column <= right - lanes(x):
                    at = row * n + column
                    if column_sums:
                        store(sums, column, vector(sums, column) + sum_streams(weights * vector(x + at, streams), live))
                    if x_grad:
                        store(x_grad + at, streams, weights * vector(vec, column))
                    column += lanes(x)
                while column < right:
                    at = row * n + column
                    if column_sums:
                        store(sums, column, scalar(sums, column) + sum_streams(weights * scalar(x + at, streams), live))
                    if x_grad:
                        store(x_grad + at, streams, weights * scalar(vec, column))
                    column += 1
