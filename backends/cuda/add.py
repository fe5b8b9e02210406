"""add and its gradients. All are bound by memory, so each reads a tensor once, 16 bytes a thread where it can."""

from math import prod
from typing import Any

from ..protocol import Context
from ..shapes import align, collapse, place
from ..tensors import Shape
from .arguments import Packs, real_part
from .copies import clear, copy
from .launch import Launcher
from .operands import view
from .packs import cuda, load, plus, present, store, zero
from .reduction import reduce, sum_axes
from .templates import pointwise
from .walk import in_packs, offset, strides_of, walk


@cuda.jit
def add_broadcast(count: int, x: Any, x_axes: Any, y: Any, y_axes: Any, out: Any) -> None:
    """x has the width of out. y may have a width of 1, where it is broadcast along the last axis."""
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        at_x, at_y = offset(x_axes, i), offset(y_axes, i)
        a = load(x, at_x) if present(x) else zero(x)
        b = load(y, at_y) if present(y) else zero(y)
        store(out, i, plus(a, b))


def add(gpu: Launcher, ctx: Context, x: Any, y: Any, axis: int) -> Any:
    if y.dtype == x.dtype:
        return _broadcast_sum(gpu, ctx, ctx.shape("out"), x.dtype, x, y, axis)
    left, right, full = align(x.shape, y.shape, axis)
    out = ctx.empty(full, x.dtype)
    pointwise(gpu, _mixed_sum, full, [out], [view(x, left), view(y, right)])
    return out


def _mixed_sum(x: Any, y: Any) -> Any:
    return x + y


def add_grad(gpu: Launcher, ctx: Context, x: Any, y: Any, dout: Any, axis: int) -> tuple[Any, Any]:
    return _unbroadcast(gpu, ctx, ("dx", "dy"), x.shape, y.shape, dout, axis)


def add_double_grad(gpu: Launcher, ctx: Context, y: Any, dout: Any, ddx: Any, ddy: Any, axis: int) -> Any:
    return _broadcast_sum(gpu, ctx, ctx.shape("ddout"), dout.dtype, ddx, ddy, axis)


def add_triple_grad(gpu: Launcher, ctx: Context, ddx: Any, ddy: Any, d_ddout: Any, axis: int) -> tuple[Any, Any]:
    return _unbroadcast(gpu, ctx, ("d_ddx", "d_ddy"), ddx.shape, ddy.shape, d_ddout, axis)


def _broadcast_sum(gpu: Launcher, ctx: Context, shape: Shape, dtype: Any, x: Any, y: Any, axis: int) -> Any:
    out = ctx.empty(shape, dtype)
    if not out.size:
        return out
    part = real_part(dtype)
    pair = (dtype.itemsize // part.itemsize,)
    if x is not None and y is not None:
        placed = align(x.shape, y.shape, axis)[:2]
    else:
        placed = [shape if operand is None else operand.shape for operand in (x, y)]
    full, x_shape, y_shape = collapse(shape + pair, *(place(each, len(shape), axis) + pair for each in placed))
    if x_shape[-1:] != full[-1:]:
        x, x_shape, y, y_shape = y, y_shape, x, x_shape
    x_runs, y_runs = x_shape[-1:] == full[-1:], y_shape[-1:] == full[-1:]
    width = gpu.width(part, prod(full[-1:]), out, x, y if y_runs else None) if x_runs else 1
    y_width = width if y_runs else 1
    full = in_packs(full, width)

    def axes(operand: Shape) -> Any:
        # Axes that only the other operand kept apart would each cost a division.
        extents, own = collapse(full, operand)
        return walk(gpu, zip(extents, strides_of(own), strict=True))

    gpu.each(
        add_broadcast,
        prod(full),
        Packs(x, part, width),
        axes(in_packs(x_shape, width)),
        Packs(y, part, y_width),
        axes(in_packs(y_shape, y_width)),
        Packs(out, part, width),
    )
    return out


def _unbroadcast(
    gpu: Launcher, ctx: Context, names: tuple[str, str], x: Shape, y: Shape, dout: Any, axis: int
) -> tuple[Any, Any]:
    *placed, full = align(x, y, axis)
    dx, dy = (ctx.empty(ctx.shape(name), dout.dtype) if ctx.wants(name) else None for name in names)
    wanted = [(out, shape) for out, shape in zip((dx, dy), placed, strict=True) if out is not None]
    if not dout.size:
        for out, _ in wanted:
            clear(gpu, out)
        return dx, dy
    copies = [out for out, shape in wanted if shape == full]
    for out, shape in wanted:
        if shape != full:
            _sum_to(gpu, dout, full, out, shape, copies.pop() if copies else None)
    if copies:
        copy(gpu, dout, *copies)
    return dx, dy


def _sum_to(gpu: Launcher, source: Any, full: Shape, out: Any, shape: Shape, duplicate: Any) -> None:
    """Sum `source` over the axes where `shape` is 1, and copy it to `duplicate`, if any, in the same pass."""
    part = real_part(source.dtype)
    pair = (source.dtype.itemsize // part.itemsize,)
    full, shape = collapse(full + pair, shape + pair)
    along_rows = shape[-1] == 1
    width = gpu.width(part, full[-1], source, duplicate, None if along_rows else out)
    full = in_packs(full, width)
    axes = list(zip(full, strides_of(full), strict=True))
    kept = [axis for axis, extent in zip(axes, shape, strict=True) if extent != 1]
    summed = [axis for axis, extent in zip(axes, shape, strict=True) if extent == 1]
    outputs = prod(extent for extent, _ in kept)
    operands = Packs(source, part, width), Packs(duplicate, part, width), walk(gpu, kept), walk(gpu, summed)
    target = Packs(out, part, 1 if along_rows else width)
    reduce(gpu, sum_axes, operands, target, outputs, prod(full) // outputs, along_rows)
