"""Root-mean-square normalisation, and its gradient."""

from math import prod
from typing import Any

from ..protocol import Context
from .arguments import accumulator
from .formulas import sqrt
from .launch import Launcher
from .norm import parameter
from .operands import view
from .rows import Rows, by_rows
from .templates import summed


def _inverse(squares: Any, _: Any, count: Any, epsilon: Any) -> Any:
    return 1 / sqrt(squares / count + epsilon)


def _x_grad(x: Any, up: Any, inverse: Any, scale: Any, moment: Any, _: Any, count: Any) -> Any:
    return inverse * (up * scale - x * inverse * (moment / count))


def _scale_grad(x: Any, up: Any, inverse: Any) -> Any:
    return up * (x * inverse)


_FORWARD = Rows(
    "rms_norm",
    lambda x, *_: x * x,
    None,
    lambda x, scale, *rest: x * _inverse(*rest) * scale,
    lambda *known: (_inverse(*known), known[0]),
)
_BACKWARD = Rows("rms_norm_grad", lambda x, up, inverse, scale, _: up * scale * (x * inverse), None, _x_grad)


def rms_norm(gpu: Launcher, ctx: Context, x: Any, scale: Any, normalized_shape: Any, epsilon: float) -> Any:
    rank, held = len(x.shape), accumulator(x.dtype)
    axis = rank - len(normalized_shape)
    y = (ctx.empty if ctx.wants("y") else gpu.scratch)(x.shape, x.dtype)
    kept = [make(x.shape[:axis], held) for make in (ctx.empty if ctx.wants("invvar") else gpu.scratch, gpu.scratch)]
    inputs, numbers = [x, parameter(gpu, scale, 1.0, x, axis)], (prod(normalized_shape), epsilon)
    by_rows(gpu, _FORWARD, x.shape, range(axis, rank), y, inputs, *numbers, statistics=kept)
    return y if ctx.wants("y") else None, kept[0] if ctx.wants("invvar") else None


def rms_norm_grad(gpu: Launcher, ctx: Context, x: Any, scale: Any, invvar: Any, y_grad: Any, **_: Any) -> Any:
    rank, axis = len(x.shape), len(invvar.shape)
    inputs = [x, y_grad, view(invvar, invvar.shape + (1,) * (rank - axis))]
    dx = ctx.empty(x.shape, x.dtype) if ctx.wants("x_grad") else None
    dscale = ctx.empty(scale.shape, scale.dtype) if ctx.wants("scale_grad") else None
    if dx:
        scaled = [*inputs, parameter(gpu, scale, 1.0, x, axis)]
        by_rows(gpu, _BACKWARD, x.shape, range(axis, rank), dx, scaled, prod(x.shape[axis:]))
    if dscale:
        summed(gpu, _scale_grad, x.shape, range(axis), dscale, inputs)
    return dx, dscale


KERNELS = {"rms_norm": rms_norm, "rms_norm_grad": rms_norm_grad}
