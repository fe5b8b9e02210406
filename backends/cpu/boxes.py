"""Products and transposes of tensors whose elements are found through tables of offsets."""

from functools import lru_cache
from math import gcd, prod
from typing import NamedTuple

import numpy as np

from ..protocol import Context
from ..tensors import Shape
from .jit import Int64s, Loop, Mixed, Sums, Values, called, inline, share
from .memory import floats
from .pointers import prefetch
from .products import PANEL, ROWS, multiply_panels, rounded_up
from .threads import split
from .turning import turn
from .vectors import LANES, put, take

Array = np.ndarray
#: The terms and the columns of one block, whose 192 KiB stay in L2. A row of it is a run of 8 cache lines.
_TERMS, _COLUMNS = 384, 128
#: A thread is worth starting for so many products.
_THREAD_PRODUCTS = 1 << 20
#: The rows and the columns that a transpose takes at a time.
_HIGH, _WIDE = 4 * LANES, 16 * LANES
#: The longest table that is kept between calls, so that all of them stay within 64 MiB.
_KEPT_OFFSETS = 1 << 15


def offsets(*axes: tuple[int, int], start: int = 0, tiled: bool = False) -> Array:
    """Of a box with these extents and strides. For a whole count of tiles, the last is repeated."""
    small = prod(extent for extent, _ in axes) <= _KEPT_OFFSETS
    return (_kept_offsets if small else _offsets)(axes, start, tiled)


def _offsets(axes: tuple[tuple[int, int], ...], start: int, tiled: bool) -> Array:
    found = np.array(start)
    for extent, stride in axes:
        found = np.add.outer(found, np.arange(extent) * stride)
    return np.pad(found.ravel(), (0, -found.size % ROWS), "edge") if tiled and found.size else found.ravel()


_kept_offsets = lru_cache(maxsize=256)(_offsets)


def steps(array: Array) -> Shape:
    return tuple(each // array.itemsize for each in array.strides)


class Left(NamedTuple):
    """float32, with the offsets of its rows, in whole tiles, and of its terms."""

    array: Array
    rows: Array
    terms: Array


class Right(NamedTuple):
    """With the offsets of its terms. Its columns are neighbours, or else each `run` of its terms are."""

    array: Array
    terms: Array
    columns: int
    pitch: int = 1
    run: int = 1


@called
def _pack(block: Sums, b: Values, terms: Int64s, count: int, width: int, pitch: int, run: int, first: int) -> None:
    """`count` terms from the `first`, as panels that lie an odd count of rows apart."""
    for term in range(count if pitch == 1 else 0):
        line, coming = b + terms[first + term], b + terms[first + min(term + 4, count - 1)]
        for at in range(0, width, LANES):
            prefetch(coming + at)
            place = (at // PANEL * (count | 1) + term) * PANEL + at % PANEL
            put(block, place, LANES, take(line, at, width - at), False)
    for left in range(0, 0 if pitch == 1 else width, PANEL):
        term, panel = 0, block + left * (count | 1)
        while term < count:
            together, start = min(run - (first + term) % run, count - term), b + (left * pitch + terms[first + term])
            turn(panel + term * PANEL, PANEL, start, pitch, min(width - left, PANEL), together, False)
            term += together


@inline
def _evenly(count: int, most: int, unit: int) -> int:
    """The size of the fewest equal parts, in whole units."""
    parts = max((count + most - 1) // most, 1)
    return max((count + parts * unit - 1) // (parts * unit), 1) * unit


@Loop
def _contract(
    task: int,
    tasks: int,
    c: Sums,
    c_rows: Int64s,
    a: Sums,
    a_rows: Int64s,
    a_terms: Int64s,
    b: Values,
    b_terms: Int64s,
    columns: int,
    pitch: int,
    run: int,
    blocks: Sums,
    rows: int,
    terms: int,
    wide: int,
    bands: int,
    adds: bool,
    products: int,
    c_step: int,
    b_step: int,
) -> None:
    block, deep = blocks + task * (_TERMS + 1) * _COLUMNS, _evenly(terms, _TERMS, LANES)
    across = (columns + wide - 1) // wide
    for job in range(*share(task, tasks, products * across * bands)):
        product, strip = divmod(job // bands, across)
        left, (top, bottom) = strip * wide, share(job % bands, bands, rows // ROWS)
        out, right = c + (product * c_step + left), b + (product * b_step + left * pitch)
        width, top = min(columns - left, wide), top * ROWS
        for first in range(0, max(terms, 1), deep):
            count = min(deep, terms - first)
            _pack(block, right, b_terms, count, width, pitch, run, first)
            how = (PANEL, (count | 1) * PANEL), (bottom * ROWS - top, width, count), adds or first > 0
            multiply_panels(out, c_rows + top, a, a_rows + top, a_terms + first, block, *how)


def contract(
    ctx: Context, c: Array, c_rows: Array, a: Left, b: Right, adds: bool = False, stacked: bool = False
) -> None:
    """c = a @ b, or c += a @ b. Each row of c, in float32, has room for whole vectors.

    With `stacked`, there is a product for each index on the first axis of c and b.
    """
    stack = (len(c), steps(c)[0], steps(b.array)[0]) if stacked else (1, 0, 0)
    threads = max(1, min(ctx.threads, stack[0] * len(a.rows) * len(a.terms) * b.columns // _THREAD_PRODUCTS))
    # Each band of rows packs the same block again, so few rows are better shared out by columns.
    parts = max(-(-b.columns // _COLUMNS), threads // gcd(stack[0], threads) if len(a.rows) < 2048 else 1)
    wide = rounded_up(-(-b.columns // parts), PANEL)
    strips = stack[0] * -(-b.columns // wide)
    bands = 1 if strips > 8 * threads else min(len(a.rows) // ROWS, threads // gcd(strips, threads))
    tasks, sizes = min(threads, strips * bands), (len(a.rows), len(a.terms), wide, bands)
    blocks = floats(ctx, tasks, _TERMS + 1, _COLUMNS)
    _contract[b.array.dtype](tasks, tasks, c, c_rows, *a, *b, blocks, *sizes, adds, *stack)


@Loop
def _turn_planes(
    task: int,
    tasks: int,
    target: Values,
    source: Mixed,
    target_planes: Int64s,
    source_planes: Int64s,
    planes: int,
    target_pitch: int,
    source_pitch: int,
    rows: int,
    columns: int,
    far: bool,
) -> None:
    down, across = (rows + _HIGH - 1) // _HIGH, (columns + _WIDE - 1) // _WIDE
    for job in range(*share(task, tasks, planes * down * across)):
        plane, top, left = job // (down * across), job % down * _HIGH, job // down % across * _WIDE
        to = target + (target_planes[plane] + left * target_pitch + top)
        start = source + (source_planes[plane] + top * source_pitch + left)
        turn(to, target_pitch, start, source_pitch, min(rows - top, _HIGH), min(columns - left, _WIDE), far)


def transpose(ctx: Context, target: Array, source: Array, far: bool = False) -> None:
    """Exchanges the last two axes. Both may be views whose last axis is contiguous."""
    (*planes, rows, columns), to, start = source.shape, steps(target), steps(source)
    tables = (offsets(*zip(planes, each, strict=False)) for each in (to, start))
    sizes = (
        prod(planes),
        to[-2],
        start[-2],
        rows,
        columns,
        far and target.strides[-2] % 64 == 0 and target.itemsize == 4,
    )
    _turn_planes[target.dtype, source.dtype](*split(ctx.threads, 8 * source.size), target, source, *tables, *sizes)
