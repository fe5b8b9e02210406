"""Sums, means and maxima, and their gradients. All are bound by memory."""

from collections.abc import Sequence
from math import inf, prod
from typing import Any

import numpy as np

from ..protocol import Context
from .blocks import apart, prefetch_streams
from .columns import FLOAT32, ByColumns
from .folds import highest, over, summed, within
from .jit import Loop, Sums, Values, share
from .lanes import Lanes, formula, where
from .mathematics import larger
from .pointers import prefetch
from .pointwise import Pointwise, Rows
from .sums import Axes, reduce, simplify
from .threads import split
from .tiles import STREAMS, scalar
from .vectors import FAR_BYTES, LANES, draw, full, put, take

Array = np.ndarray
Dims = Sequence[int]


def _axes(x: Array, dims: Dims, every: bool = False) -> tuple[Axes, int]:
    """Merged, and how many elements make each result."""
    chosen = {at % max(x.ndim, 1) for at in dims}
    axes = simplify(tuple((extent, every or not dims or at in chosen) for at, extent in enumerate(x.shape)))
    return axes, prod(extent for extent, reduced in axes if reduced)


def _matrix(axes: Axes) -> tuple[int, int, bool] | None:
    """Rows, width, and whether each row is reduced and not each column, if the axes are one of those two."""
    if len(axes) == 1 and axes[0][1]:
        return 1, axes[0][0], True
    return (axes[0][0], axes[1][0], axes[1][1]) if len(axes) == 2 else None


def _rounded(ctx: Context, values: Array, like: Array) -> Array:
    out = ctx.empty(ctx.shape("out"), like.dtype)
    out.reshape(-1)[:] = values.reshape(-1)
    return out


def sum_(ctx: Context, x: Array, dims: Dims, out_dtype: str | None, keep_dim: bool) -> Any:
    axes, count = _axes(x, dims)
    if count == 1 or ctx.dtype("out") != x.dtype:
        return NotImplemented
    return reduce(ctx, x, axes, ctx.shape("out"), x.dtype)


def mean(ctx: Context, x: Array, dims: Dims, keep_dim: bool) -> Any:
    axes, count = _axes(x, dims)
    if count == 1:
        return NotImplemented
    return _rounded(ctx, reduce(ctx, x, axes, (x.size // count,), FLOAT32) / np.float32(count), x)


def _same(x: Lanes) -> Lanes:
    return x


_repeat_row, _repeat_column = Pointwise(_same), Pointwise(_same, beside=True)


def _spread(ctx: Context, x: Array, shares: Array, axes: Axes) -> Any:
    if not (matrix := _matrix(axes)):
        return NotImplemented
    rows, width, along = matrix
    dx = ctx.empty(x.shape, x.dtype)
    (_repeat_column if along else _repeat_row).over(ctx, (rows, width), [Rows(dx, width)], [Rows(shares, int(along))])
    return dx


def sum_grad(ctx: Context, x: Array, out_grad: Array, dims: Dims, keep_dim: bool, reduce_all: bool) -> Any:
    return _spread(ctx, x, out_grad, _axes(x, dims, reduce_all)[0])


def mean_grad(ctx: Context, x: Array, out_grad: Array, dims: Dims, keep_dim: bool, reduce_all: bool) -> Any:
    axes, count = _axes(x, dims, reduce_all)
    return _spread(ctx, x, (out_grad.reshape(-1) / np.float32(count)).astype(x.dtype), axes)


def max_(ctx: Context, x: Array, dims: Dims, keep_dim: bool) -> Any:
    if not (matrix := _matrix(_axes(x, dims)[0])):
        return NotImplemented
    rows, width, along = matrix
    threads, tasks = split(ctx.threads, x.nbytes)
    tasks = max(1, min(tasks, rows // (2 * STREAMS)))
    peaks = ctx.empty((rows,) if along else (tasks, width), FLOAT32)
    _peaks[x.dtype](min(threads, tasks), tasks, peaks, x, rows, width, along)
    return _rounded(ctx, peaks if along else peaks.max(0), x)


def _ties(x: Lanes, peak: Lanes) -> Lanes:
    return where(x == peak, 1, 0)


def _to_ties(x: Lanes, peak: Lanes, part: Lanes) -> Lanes:
    return where(x == peak, part, 0)


_count_ties, _share_among = ByColumns(_ties, inputs=1, writes=False, sums=1), ByColumns(_to_ties, inputs=1, writes=True)
_tied, _shared, _larger = formula(_ties), formula(_to_ties), formula(larger)


def max_grad(ctx: Context, x: Array, out: Array, out_grad: Array, dims: Dims, keep_dim: bool, reduce_all: bool) -> Any:
    axes, count = _axes(x, dims, reduce_all)
    # Ties are counted in float32.
    if not (matrix := _matrix(axes)) or count > 2**24:
        return NotImplemented
    rows, width, along = matrix
    dx = ctx.empty(x.shape, x.dtype)
    if along:
        _row_ties[x.dtype](*split(ctx.threads, 2 * x.nbytes), dx, x, out, out_grad, rows, width, x.nbytes >= FAR_BYTES)
    else:
        peaks = out.astype(FLOAT32)
        _share_among(ctx, width, [x], peaks, out_grad.reshape(-1) / _count_ties(ctx, width, [x], peaks)[0], out=dx)
    return dx


@Loop
def _peaks(task: int, tasks: int, peaks: Sums, x: Values, rows: int, width: int, along: bool) -> None:
    """Four rows at a time, far apart. They may overlap, since a maximum can take an element twice."""
    top, bottom = share(task, tasks, rows)
    gap = (bottom - top) // STREAMS
    streams, own = apart(gap * width), peaks + task * width
    for row in range(top, bottom - 3 * gap):
        one = two = three = four = full(-inf)
        for at in range(0, width, LANES):
            left, source = width - at, x + (row * width + at)
            prefetch_streams(source, streams)
            a, b = take(source, streams[0], left), take(source, streams[1], left)
            c, d = take(source, streams[2], left), take(source, streams[3], left)
            if not along:
                a = _larger(_larger(a, b), _larger(c, d))
                put(own, at, left, _larger(take(own, at, left), a) if row > top else a, False)
                continue
            if left < LANES:
                a, b, c, d = within(a, left, -inf), within(b, left, -inf), within(c, left, -inf), within(d, left, -inf)
            one, two, three, four = _larger(one, a), _larger(two, b), _larger(three, c), _larger(four, d)
        if along:
            for stream, peak in enumerate((one, two, three, four)):
                put(peaks, row + stream * gap, 1, highest(peak), False)


@Loop
def _row_ties(
    task: int, tasks: int, dx: Values, x: Values, peaks: Values, up: Values, rows: int, width: int, far: bool
) -> None:
    for row in range(*share(task, tasks, rows)):
        source, peak, ties = x + row * width, scalar(peaks, row), full(0.0)
        for at in range(0, width, LANES):
            found = _tied(draw(source, at, width - at), peak)
            ties += found if width - at >= LANES else within(found, width - at, 0.0)
        part = over(scalar(up, row), summed(ties))
        for at in range(0, width, LANES):
            prefetch(source + (at + width))
            put(dx, row * width + at, width - at, _shared(take(source, at, width - at), peak, part), far)
