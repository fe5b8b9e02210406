"""Kernels that give the same elements another shape or another order of axes."""

from typing import Any

import numpy as np

from ..protocol import Context
from .copies import copy
from .launch import Launcher
from .strided import move, whole


def _copied(gpu: Launcher, ctx: Context, source: Any, shape: Any) -> Any:
    out = ctx.empty(shape, source.dtype)
    copy(gpu, source, out)
    return out


def transpose(gpu: Launcher, ctx: Context, x: Any, axis: Any) -> Any:
    source = whole(x).through(lambda each: each.transpose(axis))
    out = ctx.empty(source.places.shape, x.dtype)
    move(gpu, source, whole(out))
    return out


def transpose_grad(gpu: Launcher, ctx: Context, out_grad: Any, axis: Any) -> Any:
    return transpose(gpu, ctx, out_grad, np.argsort([each % len(axis) for each in axis]).tolist())


MOVERS = {
    **dict.fromkeys(("reshape", "unsqueeze"), lambda gpu, ctx, x, **_: _copied(gpu, ctx, x, ctx.shape("out"))),
    "reshape_grad": lambda gpu, ctx, x, out_grad: _copied(gpu, ctx, out_grad, x.shape),
    "unsqueeze_grad": lambda gpu, ctx, x, dout: _copied(gpu, ctx, dout, x.shape),
    "transpose": transpose,
    "transpose_grad": transpose_grad,
}
