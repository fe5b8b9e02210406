"""Max pooling with channels first, and its gradient.

A plane is copied into a frame of −∞, with its columns sorted by their remainder in the stride. Each tap of 16
neighbouring windows is then one load, with no test of the edges.
"""

from functools import lru_cache
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from ..protocol import Context
from ..tensors import Shape
from .columns import FLOAT32
from .folds import within
from .jit import Int32s, Int64s, Loop, Sums, Values, share
from .lanes import Lanes, formula, where
from .mathematics import larger
from .pointers import I32, prefetch
from .threads import split
from .tiles import scalar, store
from .vectors import FAR_BYTES, LANES, draw, full, put, take

Array = np.ndarray


class _Frame(NamedTuple):
    height: int
    width: int
    rows: int
    columns: int
    top: int
    left: int
    down: int
    across: int
    #: The length of one remainder's columns, and of the whole frame.
    run: int
    size: int
    taps: int


@lru_cache(maxsize=256)
def _plan(shape: Shape, out: Shape, window: Shape, strides: Shape, before: Shape) -> tuple[_Frame, Array]:
    """With each tap's offset in the frame and in x, in row-major order."""
    (height, width), (rows, columns), (down, across) = shape[2:], out[2:], strides
    run = max(columns + (window[1] - 1) // across, -(-(before[1] + width) // across)) + LANES
    size = max(before[0] + height, (rows - 1) * down + window[0]) * across * run
    taps = [((i * across + j % across) * run + j // across, i * width + j) for i, j in np.ndindex(window)]
    frame = _Frame(height, width, rows, columns, before[0], before[1], down, across, run, size, len(taps))
    return frame, np.array(taps, np.int64)


def _framed(ctx: Context, x: Array, out: Shape, attrs: dict[str, Any], frames: int) -> tuple[Any, ...] | None:
    """The team and the arguments that the loop starts with, if it serves these attributes."""
    paddings, (down, across) = attrs["paddings"], attrs["strides"]
    usual = {"pooling_type": "max", "data_format": "NCHW", "global_pooling": False, "adaptive": False}
    if not usual.items() <= attrs.items() or attrs["padding_algorithm"] == "SAME" or across > 2:
        return None
    before = tuple(each * (attrs["padding_algorithm"] == "EXPLICIT") for each in paddings[:: len(paddings) // 2])
    frame, taps = _plan(x.shape, out, tuple(attrs["kernel_size"]), (down, across), before)
    if frame.size >= 2**31:
        return None
    planes, (threads, tasks) = x.shape[0] * x.shape[1], split(ctx.threads, 2 * x.nbytes)
    tasks = max(1, min(tasks, x.nbytes // (4 * frames * frame.size)))
    scratch = ctx.empty((tasks, frames, frame.size), FLOAT32)
    return min(threads, tasks), tasks, scratch, scratch, taps, planes, *frame, x


def pool2d(ctx: Context, x: Array, **attrs: Any) -> Any:
    if not (common := _framed(ctx, x, ctx.shape("out"), attrs, 1)):
        return NotImplemented
    out = ctx.empty(ctx.shape("out"), x.dtype)
    _pool[x.dtype](*common, out, None, None, False)
    return out


def pool2d_grad(ctx: Context, x: Array, out: Array, dout: Array, **attrs: Any) -> Any:
    if not (common := _framed(ctx, x, out.shape, attrs, 3)):
        return NotImplemented
    dx = ctx.empty(x.shape, x.dtype)
    _pool[x.dtype](*common, out, dout, dx, x.nbytes >= FAR_BYTES)
    return dx


@formula
def _unzipped(a: Lanes, b: Lanes) -> tuple[Lanes, Lanes]:
    picks = (ir.VectorType(I32, LANES)([I32(at) for at in range(odd, 2 * LANES, 2)]) for odd in (0, 1))
    even, odd = (Lanes(a.builder, a.builder.shuffle_vector(a.value, b.value, each)) for each in picks)
    return even, odd


@formula
def _found(x: Lanes, peak: Lanes, offset: Lanes, otherwise: Lanes) -> Lanes:
    """Offsets are words, which ride in the bits of floats."""
    return where(x == peak, offset.floats(), otherwise)


@formula
def _cells(offsets: Lanes, corner: Lanes, stride: Lanes, nowhere: Lanes) -> Lanes:
    return where(offsets.bits() < 0, nowhere, offsets.bits() + corner + stride * offsets.places()).floats()


_larger = formula(larger)


@Loop
def _pool(
    task: int,
    tasks: int,
    scratch: Sums,
    words: Int32s,
    offsets: Int64s,
    planes: int,
    height: int,
    width: int,
    rows: int,
    columns: int,
    top: int,
    left: int,
    down: int,
    across: int,
    run: int,
    size: int,
    taps: int,
    x: Values,
    out: Values,
    up: Values,
    dx: Values,
    far: bool,
) -> None:
    """With `dx` it reads `out`, and the frame is of NaN, which equals no peak. `words` is the scratch too."""
    own, pitch, padding, area = (3 if dx else 1) * task * size, across * run, nan if dx else -inf, height * width
    frame, sums, winners = scratch + own, scratch + (own + size), own + 2 * size
    for at in range(0, size if dx else 0, LANES):
        put(sums, at, size - at, full(0.0), False)
    for at in range(0, size, LANES):
        put(frame, at, size - at, full(padding), False)
    for plane in range(*share(task, tasks, planes)):
        for row in range(height):
            source, target = x + (plane * height + row) * width, frame + (top + row) * pitch
            evens, odds = target + ((left & 1) * run + (left >> 1)), target + ((~left & 1) * run + ((left + 1) >> 1))
            for at in range(0, width, across * LANES):
                rest = min(width - at, 2 * LANES)
                first = within(draw(source, at, rest), rest, padding)
                if across == 1:
                    put(target, left + at, LANES, first, False)
                else:
                    even, odd = _unzipped(first, within(draw(source, at + LANES, rest - LANES), rest - LANES, padding))
                    put(evens, at >> 1, LANES, even, False)
                    put(odds, at >> 1, LANES, odd, False)
        for row in range(rows):
            for at in range(0, columns, LANES):
                corner, cell, rest = row * down * pitch + at, (plane * rows + row) * columns + at, columns - at
                if dx:
                    peak, first = draw(out, cell, rest), full(-1.0)
                    for tap in range(2 * taps - 2, -1, -2):
                        first = _found(take(frame, corner + offsets[tap], LANES), peak, offsets[tap + 1], first)
                    first = _cells(first, (row * down - top) * width + at * across - left, across, area)
                    put(scratch, winners + row * columns + at, LANES, first, False)
                    prefetch(up + cell)
                else:
                    peak = take(frame, corner, LANES)
                    for tap in range(2, 2 * taps, 2):
                        peak = _larger(peak, take(frame, corner + offsets[tap], LANES))
                    put(out, cell, rest, peak, False)
        for window in range(rows * columns if dx else 0):
            cell = words[winners + window]
            store(sums, cell, scalar(sums, cell) + scalar(up, plane * rows * columns + window))
        for at in range(0, area if dx else 0, LANES):
            put(dx, plane * area + at, area - at, take(sums, at, LANES), far)
            put(sums, at, LANES, full(0.0), False)
