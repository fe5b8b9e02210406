"""Softmax and its logarithm along the rows or down the columns of a matrix, and their gradients.

Each reads memory once, and makes its other passes in the cache. The next row is fetched meanwhile.
"""

from math import inf

from . import mathematics
from .folds import highest, minus, over, summed, within
from .jit import Int64s, Loop, Sums, Values, inline, share
from .lanes import Lanes, formula, where
from .pointers import prefetch
from .vectors import LANES, draw, full, put, take

_decay, _log = formula(mathematics.decay), formula(mathematics.log)


@formula
def _higher(peak: Lanes, x: Lanes) -> Lanes:
    """It passes over NaN, which the exponentials then carry into the sum."""
    return where(x > peak, x, peak)


@formula
def _log_slope(log: Lanes, up: Lanes, total: Lanes) -> Lanes:
    """A logarithm of a softmax is never above 0, but a caller's may be."""
    return up - where(log > 88, inf, mathematics.decay(log)) * total


@inline
def _row(row: int, width: int, starts: Int64s) -> tuple[int, int]:
    """Its first element and its length. A sparse tensor's rows have `starts`."""
    return (starts[row], starts[row + 1] - starts[row]) if starts else (row * width, width)


@Loop
def along_rows(
    task: int,
    tasks: int,
    rows: int,
    width: int,
    starts: Int64s,
    far: bool,
    logs: bool,
    out: Values,
    x: Values,
    scratch: Sums,
    peaks: Sums,
    log_sums: Sums,
) -> None:
    kept = scratch + task * width
    for row in range(*share(task, tasks, rows)):
        first, count = _row(row, width, starts)
        source, target, whole = x + first, out + first, count - count % LANES
        peak, total = within(take(source, whole, count - whole), count - whole, -inf), full(0.0)
        other = peak
        # Two chains, so that each comparison need not wait for the last.
        for at in range(0, whole, LANES):
            peak, other = other, _higher(peak, take(source, at, LANES))
        peak = highest(_higher(peak, other))
        for at in range(0, whole, LANES):
            prefetch(source + (at + count))
            power = _decay(minus(take(source, at, LANES), peak))
            put(kept, at, LANES, power, False)
            total += power
        end = full(0.0)
        if whole < count:
            end = within(_decay(minus(take(source, whole, count - whole), peak)), count - whole, 0.0)
        total = summed(total + end)
        if peaks:
            put(peaks, row, 1, peak, False)
            put(log_sums, row, 1, _log(total), False)
        if logs:
            shift = _log(total)
            for at in range(0, count, LANES):
                put(target, at, count - at, minus(minus(take(source, at, count - at), peak), shift), far)
        else:
            factor = over(full(1.0), total)
            for at in range(0, whole, LANES):
                put(target, at, LANES, take(kept, at, LANES) * factor, far)
            if whole < count:
                put(target, whole, count - whole, end * factor, False)


@Loop
def back_along_rows(
    task: int,
    tasks: int,
    rows: int,
    width: int,
    starts: Int64s,
    far: bool,
    logs: bool,
    dx: Values,
    out: Values,
    up: Values,
) -> None:
    top, bottom = share(task, tasks, rows)
    for row in range(top, bottom):
        first, count = _row(row, width, starts)
        total, end = full(0.0), first + count
        # A masked store takes longer than a short row's arithmetic. The task's next rows overwrite what spills here.
        if starts and count <= LANES <= starts[bottom] - first:
            given, slope = draw(out, first, LANES), draw(up, first, LANES)
            put(dx, first, LANES, given * minus(slope, summed(within(given * slope, count, 0.0))), False)
            continue
        for at in range(first, end, LANES):
            total += take(up, at, end - at) if logs else take(up, at, end - at) * take(out, at, end - at)
        total, whole = summed(total), first if logs else end - count % LANES
        for at in range(first, whole, LANES):
            prefetch(out + (at + count))
            prefetch(up + (at + count))
            put(dx, at, LANES, take(out, at, LANES) * minus(take(up, at, LANES), total), far)
        for at in range(whole, end, LANES):
            given, slope = draw(out, at, end - at), draw(up, at, end - at)
            put(dx, at, end - at, _log_slope(given, slope, total) if logs else given * minus(slope, total), far)


@inline
def _strip(index: int, rows: int, width: int, breadth: int) -> tuple[int, int, int]:
    """Its first element, its columns, and its place among the results of a reduction."""
    plane, strip = divmod(index, (width + breadth - 1) // breadth)
    return (
        plane * rows * width + strip * breadth,
        min(breadth, width - strip * breadth),
        plane * width + strip * breadth,
    )


@Loop
def down_columns(
    task: int,
    tasks: int,
    strips: int,
    rows: int,
    width: int,
    breadth: int,
    logs: bool,
    out: Values,
    x: Values,
    scratch: Sums,
    peaks: Sums,
    log_sums: Sums,
) -> None:
    """Of [planes, rows, width], in strips of `breadth` columns. Each part of the scratch has a vector to spare."""
    tops = scratch + task * (rows * breadth + 2 * breadth + 3 * LANES)
    totals = tops + (breadth + LANES)
    kept = totals + (breadth + LANES)
    for index in range(*share(task, tasks, strips)):
        first, count, place = _strip(index, rows, width, breadth)
        for at in range(0, count, LANES):
            put(tops, at, LANES, full(-inf), False)
            put(totals, at, LANES, full(0.0), False)
        for start in range(first, first + rows * width, width):
            for at in range(0, count, LANES):
                put(tops, at, LANES, _higher(take(tops, at, LANES), draw(x, start + at, count - at)), False)
        for row in range(rows):
            for at in range(0, count, LANES):
                power = _decay(minus(take(x, first + row * width + at, count - at), take(tops, at, LANES)))
                put(kept, row * count + at, LANES, power, False)
                put(totals, at, LANES, take(totals, at, LANES) + power, False)
        for at in range(0, count, LANES):
            total = take(totals, at, LANES)
            put(totals, at, LANES, _log(total) if logs else over(full(1.0), total), False)
            if peaks:
                put(peaks, place + at, count - at, take(tops, at, LANES), False)
                put(log_sums, place + at, count - at, _log(total), False)
        for row in range(rows):
            for at in range(0, count, LANES):
                cell, factor = first + row * width + at, take(totals, at, LANES)
                if logs:
                    value = minus(minus(take(x, cell, count - at), take(tops, at, LANES)), factor)
                else:
                    value = take(kept, row * count + at, LANES) * factor
                prefetch(out + (cell + 4 * width))
                put(out, cell, count - at, value, False)


@Loop
def back_down_columns(
    task: int,
    tasks: int,
    strips: int,
    rows: int,
    width: int,
    breadth: int,
    logs: bool,
    dx: Values,
    out: Values,
    up: Values,
    scratch: Sums,
) -> None:
    totals = scratch + task * (breadth + LANES)
    for index in range(*share(task, tasks, strips)):
        first, count, _ = _strip(index, rows, width, breadth)
        for at in range(0, count, LANES):
            put(totals, at, LANES, full(0.0), False)
        for start in range(first, first + rows * width, width):
            for at in range(0, count, LANES):
                slope = draw(up, start + at, count - at)
                term = slope if logs else slope * draw(out, start + at, count - at)
                put(totals, at, LANES, take(totals, at, LANES) + term, False)
        for start in range(first, first + rows * width, width):
            for at in range(0, count, LANES):
                given, slope = take(out, start + at, count - at), take(up, start + at, count - at)
                total = take(totals, at, LANES)
                prefetch(dx + (start + at + 4 * width))
                value = _log_slope(given, slope, total) if logs else given * minus(slope, total)
                put(dx, start + at, count - at, value, False)
