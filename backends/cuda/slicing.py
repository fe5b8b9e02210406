"""Kernels that read or write a box of a tensor, or a triangle."""

from functools import partial
from typing import Any

import numpy as np

from ..numpy import slicing
from ..protocol import Context
from .arguments import Packs
from .copies import UNSIGNED, clear, copy
from .launch import Launcher
from .packs import cuda, load, quotient, store, zero
from .strided import constant, move, whole


def slice_(gpu: Launcher, ctx: Context, input: Any, **attrs: Any) -> Any:
    out = ctx.empty(ctx.shape("out"), input.dtype)
    move(gpu, whole(input).through(partial(slicing.slice_, **attrs)), whole(out))
    return out


def slice_grad(gpu: Launcher, ctx: Context, input: Any, out_grad: Any, **attrs: Any) -> Any:
    dx = ctx.empty(input.shape, out_grad.dtype)
    clear(gpu, dx)
    move(gpu, whole(out_grad), whole(dx).through(partial(slicing.slice_, **attrs)))
    return dx


def set_value(gpu: Launcher, ctx: Context, x: Any, shape: Any, values: Any, **box: Any) -> Any:
    out, order = ctx.empty(x.shape, x.dtype), ("starts", "ends", "steps", "axes", "decrease_axes", "none_axes")
    target = whole(out).through(lambda each: slicing.assigned(each, *map(box.get, order)))  # type: ignore
    copy(gpu, x, out)
    with np.errstate(all="ignore"):
        # A value may have more leading axes of 1 than its target.
        given = np.reshape(values, shape[max(len(shape) - target.places.ndim, 0) :]).astype(x.dtype)
    move(gpu, constant(gpu, given), target)
    return out


@cuda.jit
def keep_band(count: int, source: Any, target: Any, rows: int, columns: int, low: int, high: int) -> None:
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        line = quotient(i, columns)
        above = i - line * columns - (line - quotient(line, rows) * rows)
        store(target, i, load(source, i) if low <= above <= high else zero(source))


def _triangle(lower: bool, gpu: Launcher, ctx: Context, diagonal: int, **given: Any) -> Any:
    [x] = given.values()
    out, (rows, columns), size = ctx.empty(x.shape, x.dtype), x.shape[-2:], x.dtype.itemsize
    both = (Packs(each, UNSIGNED[min(size, 8)], max(size // 8, 1)) for each in (x, out))
    gpu.each(keep_band, x.size, *both, rows, columns, *((-rows, int(diagonal)) if lower else (int(diagonal), columns)))
    return out


MOVERS = {
    "slice": slice_,
    "slice_grad": slice_grad,
    "set_value": set_value,
    **{name + order: partial(_triangle, name == "tril") for name in ("tril", "triu") for order in ("", "_grad")},
}
