"""Sums, means and the squared norm, and their gradients."""

from collections.abc import Sequence
from math import nan, prod
from typing import Any

from ..protocol import Context
from ..tensors import Shape
from .arithmetic import convert, divide
from .launch import Launcher
from .operands import view
from .templates import pointwise, same, summed


def _axes(shape: Shape, dims: Sequence[int], every: bool = False) -> list[int]:
    return [at for at in range(len(shape)) if every or not dims or at in dims or at - len(shape) in dims]


def sum_(gpu: Launcher, ctx: Context, x: Any, dims: Sequence[int], out_dtype: str | None, keep_dim: bool) -> Any:
    out = ctx.empty(ctx.shape("out"), ctx.dtype("out"))
    if out.dtype != x.dtype:
        convert(gpu, x, x := gpu.scratch(x.shape, out.dtype))
    summed(gpu, same, x.shape, _axes(x.shape, dims), out, [x])
    return out


def mean(gpu: Launcher, ctx: Context, x: Any, dims: Sequence[int], keep_dim: bool) -> Any:
    out, axes = ctx.empty(ctx.shape("out"), x.dtype), _axes(x.shape, dims)
    if count := prod(x.shape[at] for at in axes):
        summed(gpu, same, x.shape, axes, out, [x], factor=1 / count)
    else:
        pointwise(gpu, same, out.shape, [out], [], nan)
    return out


def _spread(gpu: Launcher, ctx: Context, x: Any, up: Any, axes: Sequence[int], shared: bool) -> Any:
    dx, kept = ctx.empty(x.shape, up.dtype), view(up, tuple(1 if at in axes else n for at, n in enumerate(x.shape)))
    pointwise(gpu, divide if shared else same, x.shape, [dx], [kept], *[prod(x.shape[at] for at in axes)] * shared)
    return dx


def sum_grad(gpu: Launcher, ctx: Context, x: Any, out_grad: Any, dims: Any, keep_dim: bool, reduce_all: bool) -> Any:
    return _spread(gpu, ctx, x, out_grad, _axes(x.shape, dims, reduce_all), shared=False)


def mean_grad(gpu: Launcher, ctx: Context, x: Any, out_grad: Any, dims: Any, keep_dim: bool, reduce_all: bool) -> Any:
    return _spread(gpu, ctx, x, out_grad, _axes(x.shape, dims, reduce_all), shared=True)


def _square(x: Any) -> Any:
    return x * x


def _twice(x: Any, up: Any) -> Any:
    return 2 * up * x


def squared_l2_norm(gpu: Launcher, ctx: Context, x: Any) -> Any:
    out = ctx.empty(ctx.shape("out"), x.dtype)
    summed(gpu, _square, x.shape, range(len(x.shape)), out, [x])
    return out


def squared_l2_norm_grad(gpu: Launcher, ctx: Context, x: Any, dout: Any) -> Any:
    dx = ctx.empty(x.shape, x.dtype)
    pointwise(gpu, _twice, x.shape, [dx], [x, view(dout, ())])
    return dx


KERNELS = {
    each.__name__.rstrip("_"): each for each in (sum_, sum_grad, mean, mean_grad, squared_l2_norm, squared_l2_norm_grad)
}
