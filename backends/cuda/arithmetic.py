"""Arithmetic, comparisons and selection, with their gradients, and casts."""

from functools import partial
from typing import Any

from ..errors import Unsupported
from ..protocol import Context
from ..shapes import align
from .arguments import accumulator
from .formulas import where
from .launch import Launcher
from .operands import view
from .packs import ELEMENTS
from .templates import Formula, pointwise, same, summed


def _multiply(x: Any, y: Any) -> Any:
    return x * y


def _multiply_grad(x: Any, y: Any, up: Any) -> Any:
    return up * y, up * x


def divide(x: Any, y: Any) -> Any:
    return x / y


def _divide_grad(x: Any, y: Any, out: Any, up: Any) -> Any:
    return up / y, -up * out / y


def maximum(x: Any, y: Any) -> Any:
    return where((x > y) | (x != x), x, y)


def _maximum_grad(x: Any, y: Any, up: Any) -> Any:
    tied = where(x == y, 0.5 * up, up)
    return where(x < y, 0, tied), where(x > y, 0, tied)


def _equal(x: Any, y: Any) -> Any:
    return x == y


def _not_equal(x: Any, y: Any) -> Any:
    return x != y


def _binary(function: Formula, gpu: Launcher, ctx: Context, x: Any, y: Any) -> Any:
    out = ctx.empty(ctx.shape("out"), ctx.dtype("out"))
    pointwise(gpu, function, out.shape, [out], [x, y])
    return out


def _binary_grad(function: Formula, gpu: Launcher, ctx: Context, x: Any, y: Any, axis: int = -1, **whole: Any) -> Any:
    """`whole` are the inputs in the broadcast shape. Gradients of that shape share a pass."""
    *placed, shape = align(x.shape, y.shape, axis)
    inputs = [*map(view, (x, y), placed), *whole.values()]
    outputs = [ctx.empty(each.shape, x.dtype) if ctx.wants(name) else None for name, each in (("dx", x), ("dy", y))]
    direct = [view(out, shape) if out and own == shape else None for out, own in zip(outputs, placed, strict=True)]
    pointwise(gpu, function, shape, direct, inputs)
    for at, out in enumerate(outputs):
        if out and not direct[at]:
            axes = [axis for axis, extent in enumerate(shape) if extent != placed[at][axis]]
            summed(gpu, function, shape, axes, out, inputs, result=at)
    return tuple(outputs)


def _where(condition: Any, x: Any, y: Any) -> Any:
    return where(condition, x, y)


def _where_grad(condition: Any, up: Any) -> Any:
    return where(condition, up, 0), where(condition, 0, up)


def where_(gpu: Launcher, ctx: Context, condition: Any, x: Any, y: Any) -> Any:
    out = ctx.empty(x.shape, x.dtype)
    pointwise(gpu, _where, x.shape, [out], [condition, x, y])
    return out


def where_grad(gpu: Launcher, ctx: Context, condition: Any, x: Any, y: Any, out_grad: Any) -> Any:
    outputs = tuple(ctx.empty(x.shape, x.dtype) if ctx.wants(name) else None for name in ("x_grad", "y_grad"))
    pointwise(gpu, _where_grad, x.shape, outputs, [condition, out_grad])
    return outputs


def _scale(x: Any, scale: Any, bias: Any, after: Any) -> Any:
    return where(after != 0, scale * x + bias, scale * (x + bias))


def scale_(gpu: Launcher, ctx: Context, x: Any, scale: float, bias: float, bias_after_scale: bool) -> Any:
    out = ctx.empty(x.shape, x.dtype)
    pointwise(gpu, _scale, x.shape, [out], [x], scale, bias, bias_after_scale)
    return out


def cast(gpu: Launcher, ctx: Context, x: Any, out_dtype: str | None) -> Any:
    out = ctx.empty(x.shape, ctx.dtype("out"))
    convert(gpu, x, out)
    return out


def convert(gpu: Launcher, x: Any, out: Any) -> None:
    if out.dtype.name not in ELEMENTS:
        raise Unsupported(f"it does not convert to {out.dtype.name}")
    pointwise(gpu, same, x.shape, [out], [x])


def _total(*terms: Any) -> Any:
    return sum(terms[1:], terms[0])


def add_n(gpu: Launcher, ctx: Context, x: list[Any]) -> Any:
    """Four tensors a launch, beside the sum so far."""
    out, earlier = ctx.empty(x[0].shape, x[0].dtype), []
    running = gpu.scratch(out.shape, accumulator(out.dtype)) if len(x) > 4 else None
    for at in range(0, len(x), 4):
        pointwise(gpu, _total, out.shape, [running if at + 4 < len(x) else out], [*x[at : at + 4], *earlier])
        earlier = [running]
    return out


KERNELS = {
    **{each.__name__.lstrip("_"): partial(_binary, each) for each in (_multiply, divide, maximum, _equal, _not_equal)},
    **{each.__name__[1:]: partial(_binary_grad, each) for each in (_multiply_grad, _divide_grad, _maximum_grad)},
    **{each.__name__.rstrip("_"): each for each in (where_, where_grad, scale_, cast, add_n)},
}
