"""beta·input + alpha·(x @ y) for a sparse x, and its gradients.

They are bound by the latency of fetching dense rows at random. With x's entries grouped by column, one fetch of a row of
dout serves both dx and dy, and each row of dy is summed in registers. The forward kernel groups by row instead.
"""

from math import isqrt
from typing import Any

import numpy as np

from ..errors import Unimplemented
from ..protocol import Context
from ..tensors import Coo, Csr, with_values
from .elements import ACCUMULATORS
from .grouping import LOOKAHEAD, group
from .jit import Indices, Loop, Sums, Values, inline, share
from .memory import allocate
from .pointers import CACHE_LINE, if_present, item_size, prefetch
from .threads import split
from .tiles import constant, lanes, lanes_of, panel, scalar, spread, store, sum_lanes, vector, zero, zero_panel

#: Entries summed in registers before their sum joins the row's, unless √nnz is more.
RUN_ENTRIES = 128
PANEL_COLUMNS = 64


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
    # Sums are blocked by about the root of their length, which keeps a constant's sum within 4·√k·u·Σ|t|.
    run, breadth = min(max(RUN_ENTRIES, isqrt(values.size)), values.size), PANEL_COLUMNS * isqrt(n)
    # For each task, two sums for each entry of a run, a row of sums, and a gap between its cache lines and the next's.
    pitch = 2 * run + (0 if out is None else n) + (CACHE_LINE if tasks > 1 else 0)
    arrays = (out, dots, values, dense, addend, partner, ctx.empty((tasks, pitch), ACCUMULATORS[dtype]))
    sizes = (values.size, n, pitch, run, breadth)
    _gather[dtype, groups.starts.dtype](threads, tasks, *arrays, *groups, *sizes, alpha, beta)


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


@inline
def _fetch(like: Any, dense: Values, member: Indices, n: int) -> Any:
    """A panel of this member's dense row. The same panel of a later member's is prefetched."""
    coming, step = dense + member[2 * LOOKAHEAD] * n, CACHE_LINE // item_size(dense)
    for offset in range(0, lanes_of(like), step):
        prefetch(coming + offset)
    if lanes_of(like) > 1:
        prefetch(coming + (lanes_of(like) - 1))
    return panel(like, dense, member[0] * n)


@inline
def _panels(cleared: Any, column: int, end: int, job: Any) -> int:
    """Take a run of entries through panels as wide as `cleared`, while they fit. Returns the next column."""
    sums, products, values, dense, partner, dots, members, length, n = job
    while column <= end - lanes_of(cleared):
        # Three loops, because with a branch inside one, LLVM spills the sums to make room for the row.
        total, source, entry = cleared, dense + column, 0
        if not partner:
            while entry < length:
                prefetch(values + members[2 * (entry + LOOKAHEAD) + 1])
                total += scalar(values, members[2 * entry + 1]) * _fetch(cleared, source, members + 2 * entry, n)
                entry += 1
        elif not sums:
            own = panel(cleared, partner, column)
            while entry < length:
                row = _fetch(cleared, source, members + 2 * entry, n)
                store(products, entry, scalar(products, entry) + sum_lanes(row * own))
                entry += 1
        else:
            while entry < length:
                prefetch(values + members[2 * (entry + LOOKAHEAD) + 1])
                prefetch(dots + members[2 * (entry + LOOKAHEAD) + 1])
                row = _fetch(cleared, source, members + 2 * entry, n)
                total += scalar(values, members[2 * entry + 1]) * row
                store(products, entry, scalar(products, entry) + sum_lanes(row * panel(cleared, partner, column)))
                entry += 1
        if sums:
            store(sums, column, panel(cleared, sums, column) + total)
        column += lanes_of(cleared)
    return column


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
    scale, addend_scale = constant(dense, alpha), constant(dense, beta)
    products = scratch + task * pitch
    carried, sums = products + run, if_present(out, products + 2 * run)
    for at in range(pitch):
        store(products, at, zero(products))
    before, after = share(task, tasks, nnz + count)
    for key in range(_balance(starts, slices, count, before), _balance(starts, slices, count, after)):
        own = key * n
        for index in range(slices):
            slot, stop = starts[index * (count + 1) + key], starts[index * (count + 1) + key + 1]
            while slot < stop:
                entries, length = members + 2 * slot, min(stop - slot, run)
                job = (sums, products, values, dense, if_present(dots, partner + own), dots, entries, length, n)
                column = 0
                while column < n:
                    end = min(column + breadth, n)
                    column = _panels(zero_panel(dense, 64), column, end, job)
                    column = _panels(zero_panel(dense, 32), column, end, job)
                    column = _panels(zero_panel(dense, 16), column, end, job)
                    column = _panels(zero_panel(dense, 8), column, end, job)
                    column = _panels(zero_panel(dense, 4), column, end, job)
                    column = _panels(zero_panel(dense, 2), column, end, job)
                    column = _panels(zero_panel(dense, 1), column, end, job)
                    entry = 0
                    while entry < length and bool(dots):
                        product = scalar(carried, entry) + scalar(products, entry)
                        store(products, entry, zero(products))
                        if column == n:
                            store(dots, entries[2 * entry + 1], scale * product)
                            product = zero(products)
                        store(carried, entry, product)
                        entry += 1
                slot += length
        if out:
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
