"""Root-mean-square normalisation, and its gradient. A row comes from memory once, and from the cache after that."""

from math import prod
from typing import Any

import numpy as np

from ..protocol import Context
from .columns import FLOAT32, bands, total
from .folds import minus, over, summed
from .jit import Loop, Sums, Values, share
from .lanes import Lanes, formula
from .memory import only_wanted
from .pointers import prefetch
from .threads import split
from .tiles import scalar
from .vectors import FAR_BYTES, LANES, full, put, take

Array = np.ndarray
#: Elements whose terms are added up before they join the rest, which keeps a long row's sum within the bound.
_RUN = 4096


def rms_norm(ctx: Context, x: Array, scale: Array | None, normalized_shape: list[int], epsilon: float) -> Any:
    y, inverse = ctx.empty(x.shape, x.dtype), ctx.empty(x.shape[: -len(normalized_shape)], FLOAT32)
    sizes = inverse.size, prod(normalized_shape), epsilon, x.nbytes >= FAR_BYTES
    _forward[x.dtype](*split(ctx.threads, 2 * x.nbytes), y, inverse, x, scale, *sizes)
    return only_wanted(ctx, y=y, invvar=inverse)


def rms_norm_grad(ctx: Context, x: Array, scale: Array | None, invvar: Array, y_grad: Array, **_: Any) -> Any:
    rows, width = invvar.size, x.size // invvar.size
    *team, count = bands(ctx.threads, rows, 3 * x.nbytes)
    dx = ctx.empty(x.shape, x.dtype) if ctx.wants("x_grad") else None
    partial = ctx.empty((count, width), FLOAT32) if ctx.wants("scale_grad") else None
    _backward[x.dtype](*team, dx, partial, x, scale, invvar, y_grad, count, rows, width, x.nbytes >= FAR_BYTES)
    return dx, None if partial is None else total(ctx, partial, x.dtype).reshape(ctx.shape("scale_grad"))


@formula
def _inverse(squares: Lanes, width: Lanes, epsilon: Lanes) -> Lanes:
    return 1 / (squares / width + epsilon).sqrt()


@Loop
def _forward(
    task: int,
    tasks: int,
    y: Values,
    inverses: Sums,
    x: Values,
    scale: Values,
    rows: int,
    width: int,
    epsilon: float,
    far: bool,
) -> None:
    for row in range(*share(task, tasks, rows)):
        source, squares = x + row * width, full(0.0)
        for first in range(0, width, _RUN):
            partial = full(0.0)
            for at in range(first, min(first + _RUN, width), LANES):
                value = take(source, at, width - at)
                partial += value * value
            squares += partial
        inverse = _inverse(summed(squares), float(width), epsilon)
        put(inverses, row, 1, inverse, False)
        for at in range(0, width, LANES):
            prefetch(source + (width + at))
            value = take(source, at, width - at) * inverse
            put(y, row * width + at, width - at, value * take(scale, at, width - at) if scale else value, far)


@Loop
def _backward(
    task: int,
    tasks: int,
    dx: Values,
    partials: Sums,
    x: Values,
    scale: Values,
    inverses: Sums,
    upstream: Values,
    count: int,
    rows: int,
    width: int,
    far: bool,
) -> None:
    for band in range(*share(task, tasks, count)):
        (top, bottom), sums = share(band, count, rows), partials + band * width
        for row in range(top, bottom):
            source, up, inverse, moment = (
                x + row * width,
                upstream + row * width,
                full(scalar(inverses, row)),
                full(0.0),
            )
            for first in range(0, width, _RUN):
                partial = full(0.0)
                for at in range(first, min(first + _RUN, width), LANES):
                    left = width - at
                    term = take(up, at, left) * (take(source, at, left) * inverse)
                    prefetch(source + (width + at))
                    if partials:
                        put(sums, at, left, take(sums, at, left) + term if row > top else term, False)
                    partial += term * take(scale, at, left) if scale else term
                moment += partial
            moment = over(summed(moment), float(width))
            for at in range(0, width if dx else 0, LANES):
                left = width - at
                prefetch(up + (width + at))
                slope = take(up, at, left) * take(scale, at, left) if scale else take(up, at, left)
                put(dx, row * width + at, left, minus(slope, take(source, at, left) * inverse * moment) * inverse, far)
