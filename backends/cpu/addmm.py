"""beta·input + alpha·(x @ y) for a sparse x, and its gradients.

They are bound by the cache lines fetched at random. With x's entries grouped by column, one fetch of a row of dout
serves both dx and dy, and no two threads add to one row of dy. The forward kernel groups by row instead.
"""

from functools import lru_cache
from math import isqrt
from typing import Any

import numpy as np

from ..protocol import Context
from ..tensors import Coo, Csr, with_values
from .blocks import prefetch_each
from .elements import ACCUMULATORS
from .grouping import LOOKAHEAD, balance, group
from .jit import Indices, Loop, Sums, Values, inline, share
from .memory import allocate, copy
from .pointers import CACHE_LINE, prefetch
from .threads import split
from .tiles import STREAMS, constant, lanes, scalar, spread, store, sum_lanes, sum_streams, vector, zero, zeros

#: Entries in one running sum of a row, unless √nnz is more. A constant's sum then stays within 4·√k·u·Σ|t|.
RUN_ENTRIES = 128
#: Likewise, the columns in one running sum of a dot product, as a multiple of √n. Whole vectors divide it.
RUN_COLUMNS = 16


def addmm(ctx: Context, input: np.ndarray, x: Coo | Csr, y: np.ndarray, beta: float, alpha: float) -> np.ndarray:
    out = allocate(ctx, input.shape, input.dtype)
    if out.size:
        product(ctx, x, x.values, False, y, alpha, out=out, addend=input if beta != 0 else None, beta=beta)
    return out


def addmm_grad(
    ctx: Context, input: np.ndarray, x: Coo | Csr, y: np.ndarray, dout: np.ndarray, alpha: float, beta: float
) -> tuple[np.ndarray | None, Coo | Csr | None, np.ndarray | None]:
    dtype = dout.dtype
    dinput = allocate(ctx, dout.shape, dtype) if ctx.wants("dinput") else None
    if dinput is not None:
        _scale[dtype](*split(ctx.threads, 2 * dout.nbytes), dinput, dout, dout.size, beta)
    return dinput, *product_grad(ctx, x, y, dout, alpha)


def product_grad(ctx: Context, x: Any, y: np.ndarray, dout: np.ndarray, alpha: float) -> tuple[Any, np.ndarray | None]:
    dtype, dots, values = dout.dtype, None, x.values
    dy = allocate(ctx, y.shape, dtype) if ctx.wants("dy") else None
    if ctx.wants("dx") and dy is not None:
        # Each of dx's values then replaces x's own, which saves one line fetched at random: a tenth of the time.
        dots = values = copy(ctx, values, values.shape)
    elif ctx.wants("dx"):
        dots = allocate(ctx, values.shape, dtype)
    if y.size == 0 or dout.size == 0:
        for sum_of_nothing in (dots, dy):
            if sum_of_nothing is not None:
                sum_of_nothing.fill(0)
    elif dy is not None:
        product(ctx, x, values, True, dout, alpha, out=dy, dots=dots, partner=y)
    elif dots is not None:
        # Either grouping gives dx, and entries usually come in order of their rows.
        product(ctx, x, values, False, y, alpha, dots=dots, partner=dout)
    return None if dots is None else with_values(x, dots), dy


def product(
    ctx: Context,
    x: Coo | Csr,
    values: np.ndarray,
    by_columns: bool,
    dense: np.ndarray,
    alpha: float,
    *,
    out: np.ndarray | None = None,
    addend: np.ndarray | None = None,
    beta: float = 0.0,
    dots: np.ndarray | None = None,
    partner: np.ndarray | None = None,
) -> None:
    """For each group g of x's entries, with `dense[e]` the row at entry e's other coordinate:

    out[g] = alpha·Σ values[e]·dense[e] + beta·addend[g], and dots[e] = alpha·(dense[e] · partner[g]).
    """
    groups = group(ctx, x, by_columns)
    dtype = dense.dtype
    team, scratch, sizes = _plan(ctx.threads, values.size, groups.keys, dense.shape[-1], dtype, out is not None)
    arrays = (out, dots, values, dense, addend, partner, ctx.empty(scratch, ACCUMULATORS[dtype]))
    _gather[dtype, groups.starts.dtype](*team, *arrays, *groups, *sizes, alpha, beta)


@lru_cache(maxsize=1024)
def _plan(threads: int, nnz: int, count: int, n: int, dtype: np.dtype, sums: bool) -> tuple[tuple[int, ...], ...]:
    """The threads and tasks, the shape of their scratch, and `_gather`'s sizes."""
    threads, tasks = split(threads, (nnz + count) * max(n * dtype.itemsize, CACHE_LINE))
    # Each task has two rows of sums, so with at most this many they have no more elements than `out`.
    tasks = min(tasks, max(1, count // 2))
    pitch = 2 * n + (CACHE_LINE if tasks > 1 else 0) if sums else 0
    return (threads, tasks), (tasks, pitch), (nnz, n, pitch, max(RUN_ENTRIES, isqrt(nnz)), RUN_COLUMNS * isqrt(n))


@inline
def _four(field: Indices, live: int, scale: int) -> tuple[int, int, int, int]:
    """One field of the next four members, scaled. Those past the `live` ones repeat the last of them."""
    last = 2 * (live - 1)
    return field[0] * scale, field[min(2, last)] * scale, field[min(4, last)] * scale, field[last] * scale


@Loop
def _gather(
    task: int,
    tasks: int,
    out: Values,
    dots: Values,
    values: Values,
    dense: Values,
    addend: Values,
    partner: Values,
    scratch: Sums,
    starts: Indices,
    members: Indices,
    slices: int,
    count: int,
    nnz: int,
    n: int,
    pitch: int,
    run: int,
    breadth: int,
    alpha: float,
    beta: float,
) -> None:
    """Takes a group's entries four at a time. `dots` may be `values`."""
    scale, addend_scale = constant(dense, alpha), constant(dense, beta)
    sums = scratch + task * pitch
    earlier = sums + n
    for at in range(pitch):
        store(sums, at, zero(sums))
    before, after = share(task, tasks, nnz + count)
    for key in range(balance(starts, slices, count, before), balance(starts, slices, count, after)):
        own, summed = key * n, 0
        for index in range(slices):
            slot, stop = starts[index * (count + 1) + key], starts[index * (count + 1) + key + 1]
            while slot < stop:
                member, live = members + 2 * slot, min(stop - slot, STREAMS)
                rows, entries = _four(member, live, n), _four(member + 1, live, 1)
                coming = _four(member + 2 * LOOKAHEAD, STREAMS, n)
                prefetch_each(values, _four(member + (2 * LOOKAHEAD + 1), STREAMS, 1))
                weights = scalar(values, entries)
                products = sum_lanes(zeros(dense))
                column = 0
                while column <= n - lanes(dense):
                    running, last = zeros(dense), min(column + breadth, n) - lanes(dense)
                    while column <= last:
                        prefetch_each(dense + column, coming)
                        tile = vector(dense + column, rows)
                        if out:
                            store(sums, column, vector(sums, column) + sum_streams(weights * tile, live))
                        if dots:
                            running += tile * vector(partner, own + column)
                        column += lanes(dense)
                    products += sum_lanes(running)
                prefetch_each(dense + (n - 1), coming)
                while column < n:
                    cells = scalar(dense + column, rows)
                    if out:
                        store(sums, column, scalar(sums, column) + sum_streams(weights * cells, live))
                    if dots:
                        products += cells * scalar(partner, own + column)
                    column += 1
                if dots:
                    store(dots, entries, scale * products)
                slot += live
                summed += live
                if summed >= run and bool(out):
                    summed = 0
                    for at in range(n):
                        store(earlier, at, scalar(earlier, at) + scalar(sums, at))
                        store(sums, at, zero(sums))
        if out:
            column = 0
            while column <= n - lanes(dense):
                result = scale * (vector(earlier, column) + vector(sums, column))
                if addend:
                    result += addend_scale * vector(addend, own + column)
                store(out, own + column, result)
                store(sums, column, spread(zero(sums)))
                store(earlier, column, spread(zero(sums)))
                # The random fetches hide these two streams from the hardware's prefetcher.
                prefetch(out + (own + 2 * n + column))
                if dots:
                    prefetch(partner + (own + 2 * n + column))
                column += lanes(dense)
            while column < n:
                cell = scale * (scalar(earlier, column) + scalar(sums, column))
                if addend:
                    cell += addend_scale * scalar(addend, own + column)
                store(out, own + column, cell)
                store(sums, column, zero(sums))
                store(earlier, column, zero(sums))
                column += 1


@Loop
def _scale(task: int, tasks: int, target: Values, source: Values, count: int, factor: float) -> None:
    scale = constant(source, factor)
    at, stop = share(task, tasks, count)
    while at <= stop - lanes(source):
        store(target, at, scale * vector(source, at))
        at += lanes(source)
    for rest in range(at, stop):
        store(target, rest, scale * scalar(source, rest))
