"""Activations and roots, and their gradients."""

from math import pi
from typing import Any

from ..protocol import Context
from . import formulas
from .formulas import erf, exp, tanh, where
from .launch import Launcher
from .operands import View
from .templates import Formula, pointwise
from .walk import strides_of

_CUBIC, _SLOPE = 0.044715, (2 / pi) ** 0.5


def mapped(gpu: Launcher, ctx: Context, function: Formula, *inputs: Any) -> Any:
    """For inputs and an output of one shape and dtype."""
    out = ctx.empty(inputs[0].shape, inputs[0].dtype)
    pointwise(gpu, function, out.shape, [out], inputs)
    return out


def _gelu(x: Any) -> Any:
    return 0.5 * x * (1 + erf(x * 0.5**0.5))


def _gelu_grad(x: Any, up: Any) -> Any:
    return up * (0.5 * (1 + erf(x * 0.5**0.5)) + x * exp(-0.5 * x * x) * (2 * pi) ** -0.5)


def _rough_gelu(x: Any) -> Any:
    return 0.5 * x * (1 + tanh(_SLOPE * (x + _CUBIC * x * x * x)))


def _rough_gelu_grad(x: Any, up: Any) -> Any:
    t = tanh(_SLOPE * (x + _CUBIC * x * x * x))
    return up * (0.5 * (1 + t) + 0.5 * _SLOPE * x * (1 - t * t) * (1 + 3 * _CUBIC * x * x))


def _sigmoid(x: Any) -> Any:
    small = exp(where(x < 0, x, -x))
    return where(x < 0, small, 1) / (1 + small)


def _silu(x: Any) -> Any:
    return x * _sigmoid(x)


def _silu_grad(x: Any, up: Any) -> Any:
    gate = _sigmoid(x)
    return up * (gate * (1 + x * (1 - gate)))


def _swiglu(x: Any, y: Any) -> Any:
    return _silu(x) * y


def _swiglu_grad(x: Any, y: Any, up: Any) -> Any:
    return _silu_grad(x, up * y), up * _silu(x)


def _sqrt(x: Any) -> Any:
    return formulas.sqrt(x)


def _sqrt_grad(out: Any, up: Any) -> Any:
    return 0.5 * up / out


def _rsqrt(x: Any) -> Any:
    return 1 / formulas.sqrt(x)


def _rsqrt_grad(out: Any, up: Any) -> Any:
    return -0.5 * up * (out * out * out)


def _halves(x: Any) -> list[View]:
    return [View(x, strides_of(x.shape), start) for start in (0, x.shape[-1] // 2)]


def swiglu(gpu: Launcher, ctx: Context, x: Any, y: Any) -> Any:
    z = ctx.empty(ctx.shape("z"), x.dtype)
    pointwise(gpu, _swiglu, z.shape, [z], _halves(x) if y is None else [x, y])
    return z


def swiglu_grad(gpu: Launcher, ctx: Context, x: Any, y: Any, dz: Any) -> Any:
    dx, dy = (ctx.empty(x.shape, x.dtype) if ctx.wants(name) else None for name in ("dx", "dy"))
    outputs, inputs = (_halves(dx), _halves(x)) if y is None else ([dx, dy], [x, y])
    pointwise(gpu, _swiglu_grad, dz.shape, outputs, [*inputs, dz])
    return dx, dy


KERNELS = {
    "gelu": lambda gpu, ctx, x, approximate: mapped(gpu, ctx, _rough_gelu if approximate else _gelu, x),
    "gelu_grad": lambda gpu, ctx, x, out_grad, approximate: mapped(
        gpu, ctx, _rough_gelu_grad if approximate else _gelu_grad, x, out_grad
    ),
    "silu": lambda gpu, ctx, x: mapped(gpu, ctx, _silu, x),
    "silu_grad": lambda gpu, ctx, x, out, dout: mapped(gpu, ctx, _silu_grad, x, dout),
    "sqrt": lambda gpu, ctx, x: mapped(gpu, ctx, _sqrt, x),
    "sqrt_grad": lambda gpu, ctx, out, dout: mapped(gpu, ctx, _sqrt_grad, out, dout),
    "rsqrt": lambda gpu, ctx, x: mapped(gpu, ctx, _rsqrt, x),
    "rsqrt_grad": lambda gpu, ctx, out, dout: mapped(gpu, ctx, _rsqrt_grad, out, dout),
    "swiglu": swiglu,
    "swiglu_grad": swiglu_grad,
}
