"""Products and transposes of tensors whose elements are found through tables of offsets."""

from functools import lru_cache
from math import gcd, prod
from typing import NamedTuple

import numpy as np

from ..protocol import Context
from ..tensors import Shape
from .jit import Int64s, Loop, Mixed, Sums, Values, called, share
from .memory import floats
from .pointers import prefetch
from .products import PANEL, ROWS, multiply
from .threads import split
from .turning import pad_row, turn
from .vectors import LANES

Array = np.ndarray
#: The terms of one block. Its panel of 96 KiB stays in L2.
_TERMS = 384
#: A thread is worth starting for so many products.
_THREAD_PRODUCTS = 1 << 20
#: The rows and the columns that a transpose takes at a time.
_HIGH, _WIDE = 4 * LANES, 16 * LANES


@lru_cache(maxsize=256)
def offsets(*axes: tuple[int, int], start: int = 0, tiled: bool = False) -> Array:
    """Of a box with these extents and strides. For a whole count of tiles, the last is repeated."""
    found = np.array(start)
    for extent, stride in axes:
        found = np.add.outer(found, np.arange(extent) * stride)
    return np.pad(found.ravel(), (0, -found.size % ROWS), "edge") if tiled and found.size else found.ravel()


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
def _pack(panel: Sums, b: Values, terms: Int64s, first: int, stop: int, width: int, pitch: int, run: int) -> None:
    term = first
    while term < stop:
        if pitch == 1:
            coming, count = b + terms[min(term + 8, stop - 1)], 1
            for at in range(0, width, LANES):
                prefetch(coming + at)
            pad_row(panel + (term - first) * PANEL, b + terms[term], width)
        else:
            count = min(run - term % run, stop - term)
            turn(panel + (term - first) * PANEL, PANEL, b + terms[term], pitch, width, count, False)
        term += count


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
    panels: Sums,
    rows: int,
    terms: int,
    bands: int,
    adds: bool,
) -> None:
    panel = panels + task * _TERMS * PANEL
    for job in range(*share(task, tasks, (columns + PANEL - 1) // PANEL * bands)):
        left, (top, bottom) = job // bands * PANEL, share(job % bands, bands, rows // ROWS)
        width, top = min(columns - left, PANEL), top * ROWS
        for first in range(0, max(terms, 1), _TERMS):
            stop = min(first + _TERMS, terms)
            _pack(panel, b + left * pitch, b_terms, first, stop, width, pitch, run)
            sizes = bottom * ROWS - top, width, stop - first
            multiply(c + left, c_rows + top, a, a_rows + top, a_terms + first, panel, PANEL, sizes, adds or first > 0)


def contract(ctx: Context, c: Array, c_rows: Array, a: Left, b: Right, adds: bool = False) -> None:
    """c = a @ b, or c += a @ b. Each row of c, in float32, has room for whole vectors."""
    threads = max(1, min(ctx.threads, len(a.rows) * len(a.terms) * b.columns // _THREAD_PRODUCTS))
    across = -(-b.columns // PANEL)
    bands = min(len(a.rows) // ROWS, threads // gcd(across, threads))
    tasks, sizes = min(threads, across * bands), (len(a.rows), len(a.terms), bands)
    _contract[b.array.dtype](tasks, tasks, c, c_rows, *a, *b, floats(ctx, tasks, _TERMS, PANEL), *sizes, adds)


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
