"""Activations, and their gradients."""

from math import pi

import numpy as np

from ..protocol import Context
from . import mathematics
from .lanes import Lanes, where
from .mathematics import normal, sigmoid
from .pointwise import Pointwise, Rows

Array = np.ndarray
_CUBIC, _SLOPE = 0.044715, 2 * (2 / pi) ** 0.5


_gelu = Pointwise(mathematics.gelu)


@Pointwise
def _gelu_grad(x: Lanes, up: Lanes) -> Lanes:
    share, bell = normal(x)
    return up * (share + x * bell * (2 * pi) ** -0.5)


def _gate(x: Lanes) -> Lanes:
    return sigmoid(x * (_SLOPE + _SLOPE * _CUBIC * (x * x)))


@Pointwise
def _rough_gelu(x: Lanes) -> Lanes:
    return x * _gate(x)


@Pointwise
def _rough_gelu_grad(x: Lanes, up: Lanes) -> Lanes:
    gate = _gate(x)
    return up * (gate + x * gate * (1 - gate) * (_SLOPE + 3 * _SLOPE * _CUBIC * (x * x)))


@Pointwise
def _silu(x: Lanes) -> Lanes:
    return x * sigmoid(x)


@Pointwise
def _silu_grad(x: Lanes, up: Lanes) -> Lanes:
    gate = sigmoid(x)
    return up * (gate * (1 + x * (1 - gate)))


@Pointwise
def _swiglu(x: Lanes, y: Lanes) -> Lanes:
    return x * sigmoid(x) * y


@Pointwise
def _swiglu_grad(x: Lanes, y: Lanes, up: Lanes) -> tuple[Lanes, Lanes]:
    gate = sigmoid(x)
    return up * y * (gate * (1 + x * (1 - gate))), up * (x * gate)


@Pointwise
def _tanh_grad(out: Lanes, up: Lanes) -> Lanes:
    return up * (1 - out * out)


@Pointwise
def _relu(x: Lanes) -> Lanes:
    return where(x < 0, 0, x)


@Pointwise
def _relu_grad(out: Lanes, up: Lanes) -> Lanes:
    return where(out > 0, up, 0)


_tanh = Pointwise(mathematics.tanh)


def gelu(ctx: Context, x: Array, approximate: bool) -> Array:
    return (_rough_gelu if approximate else _gelu)(ctx, x)


def gelu_grad(ctx: Context, x: Array, out_grad: Array, approximate: bool) -> Array:
    return (_rough_gelu_grad if approximate else _gelu_grad)(ctx, x, out_grad)


def silu(ctx: Context, x: Array) -> Array:
    return _silu(ctx, x)


def silu_grad(ctx: Context, x: Array, out: Array, dout: Array) -> Array:
    return _silu_grad(ctx, x, dout)


def tanh(ctx: Context, x: Array) -> Array:
    return _tanh(ctx, x)


def tanh_grad(ctx: Context, out: Array, dout: Array) -> Array:
    return _tanh_grad(ctx, out, dout)


def relu(ctx: Context, x: Array) -> Array:
    return _relu(ctx, x)


def relu_grad(ctx: Context, out: Array, dout: Array) -> Array:
    return _relu_grad(ctx, out, dout)


def _halves(x: Array | None, width: int) -> list[Rows]:
    return [Rows(x, 2 * width), Rows(x, 2 * width, width)]


def swiglu(ctx: Context, x: Array, y: Array | None) -> Array:
    if y is not None:
        return _swiglu(ctx, x, y)
    z, width = ctx.empty(ctx.shape("z"), x.dtype), x.shape[-1] // 2
    _swiglu.over(ctx, (z.size // width, width), [Rows(z, width)], _halves(x, width))
    return z


def swiglu_grad(ctx: Context, x: Array, y: Array | None, dz: Array) -> tuple[Array | None, Array | None]:
    dx, dy = (ctx.empty(x.shape, x.dtype) if ctx.wants(name) else None for name in ("dx", "dy"))
    if y is not None:
        _swiglu_grad.over(ctx, (1, x.size), [Rows(dx, 0), Rows(dy, 0)], [Rows(each, 0) for each in (x, y, dz)])
    else:
        width = dz.shape[-1]
        _swiglu_grad.over(ctx, (dz.size // width, width), _halves(dx, width), [*_halves(x, width), Rows(dz, width)])
    return dx, dy
