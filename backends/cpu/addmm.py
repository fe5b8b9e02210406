"""beta·input + alpha·(x @ y) for a sparse x, and its gradients.

They are bound by the latency of fetching dense rows at random. With x's entries grouped by column, one fetch of a row of
dout serves both dx and dy, and each row of dy is summed in L1 by one thread. The forward kernel groups by row instead.
"""

from math import isqrt
from typing import Any

import numpy as np

from ..errors import Unimplemented
from ..protocol import Context
from ..tensors import Coo, Csr, with_values
from .elements import ACCUMULATORS
from .grouping import group
from .jit import Indices, Loop, Sums, Values, inline, share
from .memory import allocate
from .pointers import CACHE_LINE, item_size, prefetch
from .threads import split
from .tiles import STREAMS, constant, lanes, scalar, spread, store, sum_lanes, sum_streams, vector, zero, zeros

#: Entries between a row's prefetch and its use, and how much of the row is prefetched; the hardware follows from there.
PREFETCH_ENTRIES = 8
PREFETCH_BYTES = 512
#: A running sum takes this many terms, or 4·√k if that is more, so a constant's sum stays within 4·√k·u·Σ|t|.
SUM_TERMS = 512


def unimplemented(ctx: Context, input: Any, x: Any, y: Any, beta: float, alpha: float) -> None:
    raise Unimplemented("Not support CPU kernel of 'sparse.addmm' now.")


def unimplemented_grad(ctx: Context, input: Any, x: Any, y: Any, dout: Any, alpha: float, beta: float) -> None:
    raise Unimplemented("Not support CPU backward kernel of 'sparse.addmm' now.")


def addmm(ctx: Context, input: np.ndarray, x: Coo | Csr, y: np.ndarray, beta: float, alpha: float) -> np.ndarray:
    out = allocate(ctx, input.shape, input.dtype)
    if out.size:
        _multiply(ctx, x, False, y, alpha, out=out, addend=input if beta != 0 else None, beta=beta)
    return out


def addmm_grad(
    ctx: Context, input: np.ndarray, x: Coo | Csr, y: np.ndarray, dout: np.ndarray, alpha: float, beta: float
) -> tuple[np.ndarray | None, Coo | Csr | None, np.ndarray | None]:
    dtype = dout.dtype
    dinput = allocate(ctx, dout.shape, dtype) if ctx.wants("dinput") else None
    dots = allocate(ctx, x.values.shape, dtype) if ctx.wants("dx") else None
    dy = allocate(ctx, y.shape, dtype) if ctx.wants("dy") else None
    if dinput is not None:
        _scale[dtype](*split(ctx.threads, 2 * dout.nbytes), dinput, dout, dout.size, beta)
    if y.size == 0 or dout.size == 0:
        for sum_of_nothing in (dots, dy):
            if sum_of_nothing is not None:
                sum_of_nothing.fill(0)
    elif dy is not None:
        _multiply(ctx, x, True, dout, alpha, out=dy, dots=dots, partner=y)
    elif dots is not None:
        # Either grouping gives dx, and entries usually come in order of their rows.
        _multiply(ctx, x, False, y, alpha, dots=dots, partner=dout)
    return dinput, None if dots is None else with_values(x, dots), dy


def _multiply(
    ctx: Context,
    x: Coo | Csr,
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

    out[g] = alpha·Σ x[e]·dense[e] + beta·addend[g], and dots[e] = alpha·(dense[e] · partner[g]).
    """
    groups, values = group(ctx, x, by_columns), x.values
    dtype, n = dense.dtype, dense.shape[-1]
    threads, tasks = split(ctx.threads, (values.size + groups.count) * max(n * dense.itemsize, CACHE_LINE))
    tasks = min(tasks, groups.count)
    # Two rows of sums for each task, and a gap that keeps tasks off each other's cache lines.
    pitch = 2 * n + (CACHE_LINE if tasks > 1 else 0)
    scratch = None if out is None else ctx.empty((tasks, pitch), ACCUMULATORS[dtype])
    breadth = max(SUM_TERMS, 4 * isqrt(n) // SUM_TERMS * SUM_TERMS)
    arrays = (out, dots, values, dense, addend, partner, scratch)
    _gather[dtype, groups.starts.dtype](threads, tasks, *arrays, *groups, values.size, n, pitch, breadth, alpha, beta)


@inline
def _balance(starts: Indices, slices: int, count: int, work: int) -> int:
    """The first group with `work` before it, where each entry and each group counts as one."""
    low, high = 0, count
    while low < high:
        middle = before = (low + high) >> 1
        for index in range(slices):
            before += starts[index * (count + 1) + middle] - starts[index * (count + 1)]
        if before < work:
            low = middle + 1
        else:
            high = middle
    return low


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
    breadth: int,
    alpha: float,
    beta: float,
) -> None:
    scale, addend_scale = constant(dense, alpha), constant(dense, beta)
    sums, totals = scratch + task * pitch, scratch + (task * pitch + n)
    if out:
        for column in range(2 * n):
            store(sums, column, zero(sums))
    reach, line = min(n, PREFETCH_BYTES // item_size(dense)), CACHE_LINE // item_size(dense)
    before, after = share(task, tasks, nnz + count)
    for key in range(_balance(starts, slices, count, before), _balance(starts, slices, count, after)):
        own = key * n
        pending = flushed = 0
        for index in range(slices):
            slot, stop = starts[index * (count + 1) + key], starts[index * (count + 1) + key + 1]
            while slot < stop:
                # Four entries at a time. Past the group's end the last is repeated, and masked out of the sums.
                live = min(stop - slot, STREAMS)
                a, b, c, d = 2 * slot, 2 * min(slot + 1, stop - 1), 2 * min(slot + 2, stop - 1), 2 * (slot + live - 1)
                rows = (members[a] * n, members[b] * n, members[c] * n, members[d] * n)
                entries = (members[a + 1], members[b + 1], members[c + 1], members[d + 1])
                for coming in range(slot + PREFETCH_ENTRIES, min(slot + PREFETCH_ENTRIES + live, nnz)):
                    row = dense + members[2 * coming] * n
                    column = 0
                    while column < reach:
                        prefetch(row + column)
                        column += line
                    prefetch(row + (reach - 1))
                    prefetch(values + members[2 * coming + 1])

                weights = scalar(values, entries)
                products = sum_lanes(zeros(dense))
                column = 0
                while column <= n - lanes(dense):
                    running = zeros(dense)
                    end = min(column + breadth, n)
                    while column <= end - lanes(dense):
                        tile = vector(dense + column, rows)
                        if out:
                            store(sums, column, vector(sums, column) + sum_streams(weights * tile, live))
                        if dots:
                            running += tile * vector(partner, own + column)
                        column += lanes(dense)
                    products += sum_lanes(running)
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
                pending += live
                if pending >= SUM_TERMS and pending * pending >= 16 * flushed and bool(out):
                    for column in range(n):
                        store(totals, column, scalar(totals, column) + scalar(sums, column))
                        store(sums, column, zero(sums))
                    flushed += pending
                    pending = 0
        if out:
            if flushed:
                for column in range(n):
                    store(sums, column, scalar(totals, column) + scalar(sums, column))
                    store(totals, column, zero(sums))
            column = 0
            while column <= n - lanes(dense):
                result = scale * vector(sums, column)
                if addend:
                    result += addend_scale * vector(addend, own + column)
                store(out, own + column, result)
                store(sums, column, spread(zero(sums)))
                column += lanes(dense)
            while column < n:
                cell = scale * scalar(sums, column)
                if addend:
                    cell += addend_scale * scalar(addend, own + column)
                store(out, own + column, cell)
                store(sums, column, zero(sums))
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
