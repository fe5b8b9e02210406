"""Layer normalisation, and its gradient."""

from math import prod
from typing import Any

from ..protocol import Context
from .arguments import accumulator
from .formulas import sqrt
from .launch import Launcher
from .operands import view
from .rows import Rows, by_rows
from .templates import summed


def _square(x: Any, scale: Any, bias: Any, total: Any, count: Any, epsilon: Any) -> Any:
    return (x - total / count) * (x - total / count)


def _normalised(x: Any, scale: Any, bias: Any, total: Any, squares: Any, count: Any, epsilon: Any) -> Any:
    return (x - total / count) * (1 / sqrt(squares / count + epsilon)) * scale + bias


def _parameter_terms(x: Any, up: Any, mean: Any, variance: Any, epsilon: Any) -> Any:
    return up * ((x - mean) * (1 / sqrt(variance + epsilon))), up


def _moment(x: Any, up: Any, mean: Any, variance: Any, scale: Any, level: Any, count: Any, epsilon: Any) -> Any:
    return _parameter_terms(x, up * scale, mean, variance, epsilon)[0]


def _x_grad(
    x: Any, up: Any, mean: Any, variance: Any, scale: Any, level: Any, moment: Any, count: Any, epsilon: Any
) -> Any:
    inverse = 1 / sqrt(variance + epsilon)
    return inverse * (up * scale - level / count - (x - mean) * inverse * (moment / count))


_FORWARD = Rows("layer_norm", lambda x, *_: x, _square, _normalised, lambda a, b, count, _: (a / count, b / count))
_BACKWARD = Rows("layer_norm_grad", lambda x, up, mean, variance, scale, *_: up * scale, _moment, _x_grad)


def parameter(gpu: Launcher, given: Any, default: float, x: Any, axis: int) -> Any:
    return view(given, x.shape[axis:]) if given else view(gpu.constant((default,), x.dtype), ())


def layer_norm(gpu: Launcher, ctx: Context, x: Any, scale: Any, bias: Any, epsilon: float, begin_norm_axis: int) -> Any:
    axis, held = begin_norm_axis % len(x.shape), accumulator(x.dtype)
    made = {"out": (x.shape, x.dtype), **dict.fromkeys(("mean", "variance"), (x.shape[:axis], held))}
    outputs = {name: (ctx.empty if ctx.wants(name) else gpu.scratch)(*made[name]) for name in made}
    out, *statistics = outputs.values()
    inputs = [x, parameter(gpu, scale, 1.0, x, axis), parameter(gpu, bias, 0.0, x, axis)]
    numbers = prod(x.shape[axis:]), epsilon
    by_rows(gpu, _FORWARD, x.shape, range(axis, len(x.shape)), out, inputs, *numbers, statistics=statistics)
    return tuple(each if ctx.wants(name) else None for name, each in outputs.items())


def layer_norm_grad(
    gpu: Launcher, ctx: Context, x: Any, scale: Any, out_grad: Any, epsilon: float, **others: Any
) -> Any:
    rank, axis = len(x.shape), others["begin_norm_axis"] % len(x.shape)
    inputs = [
        x,
        out_grad,
        *(view(others[name], x.shape[:axis] + (1,) * (rank - axis)) for name in ("mean", "variance")),
    ]
    dx, *sums = (
        ctx.empty(ctx.shape(name), ctx.dtype(name)) if ctx.wants(name) else None
        for name in ("x_grad", "scale_grad", "bias_grad")
    )
    if dx:
        scaled = [*inputs, parameter(gpu, scale, 1.0, x, axis)]
        by_rows(gpu, _BACKWARD, x.shape, range(axis, rank), dx, scaled, prod(x.shape[axis:]), epsilon)
    for at, out in ((at, out) for at, out in enumerate(sums) if out):
        summed(gpu, _parameter_terms, x.shape, range(axis), out, inputs, epsilon, result=at)
    return dx, *sums


KERNELS = {"layer_norm": layer_norm, "layer_norm_grad": layer_norm_grad}
