"""Kernels that join tensors, cut one into several, or repeat one, and the gradients that sum the repeats."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..protocol import Context
from ..tensors import Shape
from .launch import Launcher
from .operands import view
from .strided import Part, move, whole
from .templates import same, summed


def _pieces(joined: Any, parts: Sequence[Any], axis: int) -> list[tuple[Part, Part]]:
    """Each part, with its place in `joined`. Parts of a lower rank are stacked."""
    axis, places = int(axis) % len(joined.shape), whole(joined).places
    shapes = [
        each.shape if len(each.shape) == places.ndim else (*each.shape[:axis], 1, *each.shape[axis:]) for each in parts
    ]
    cut = np.split(places, np.cumsum([shape[axis] for shape in shapes[:-1]], dtype=int), axis)
    return [(whole(part, shape), Part(joined, each)) for part, shape, each in zip(parts, shapes, cut, strict=True)]


def concat(gpu: Launcher, ctx: Context, x: list[Any], axis: int) -> Any:
    out = ctx.empty(ctx.shape("out"), x[0].dtype)
    for part, place in _pieces(out, x, axis):
        move(gpu, part, place)
    return out


def _cut(gpu: Launcher, ctx: Context, name: str, joined: Any, axis: int) -> list[Any]:
    parts = [ctx.empty(shape, joined.dtype) for shape in ctx.shapes(name)]
    for part, place in _pieces(joined, parts, axis):
        move(gpu, place, part)
    return parts


def _repeats(shape: Shape, whole_shape: Shape) -> tuple[Shape, Shape]:
    """The result with an axis of copies before each axis, and one copy in that rank."""
    pairs = list(zip((1,) * (len(whole_shape) - len(shape)) + shape, whole_shape, strict=True))
    return tuple(n for own, total in pairs for n in (total // own if own else 1, own)), tuple(
        n for own, _ in pairs for n in (1, own)
    )


def repeat(gpu: Launcher, ctx: Context, x: Any, **_: Any) -> Any:
    out = ctx.empty(ctx.shape("out"), x.dtype)
    copies, one = _repeats(x.shape, out.shape)
    move(gpu, whole(x, one), whole(out, copies))
    return out


def repeat_grad(gpu: Launcher, ctx: Context, x: Any, out_grad: Any, **_: Any) -> Any:
    dx, (copies, _one) = ctx.empty(x.shape, out_grad.dtype), _repeats(x.shape, out_grad.shape)
    summed(gpu, same, copies, range(0, len(copies), 2), dx, [view(out_grad, copies)])
    return dx


def _split(gpu: Launcher, ctx: Context, x: Any, axis: int, **_: Any) -> list[Any]:
    return _cut(gpu, ctx, "out", x, axis)


KERNELS = {"expand_grad": repeat_grad, "tile_grad": repeat_grad}
MOVERS = {
    **dict.fromkeys(("concat", "stack"), concat),
    **dict.fromkeys(("split", "split_with_num"), _split),
    **dict.fromkeys(("expand", "tile"), repeat),
    "concat_grad": lambda gpu, ctx, x, out_grad, axis_scalar: _cut(gpu, ctx, "x_grad", out_grad, axis_scalar),
    "stack_grad": lambda gpu, ctx, out_grad, axis: _cut(gpu, ctx, "x_grad", out_grad, axis),
}
