"""Kernels that make a tensor: constant, one-hot or random."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ..dtypes import format_of
from ..protocol import Context
from .counterparts import Counterparts, lacking


def _filled(ctx: Context, val: float, **others: Any) -> Tensor:
    out = ctx.empty(ctx.shape("out"), ctx.dtype("out"))
    if (own := format_of(ctx.dtype("out"))).saturates:
        # PyTorch leaves saturation to its caller. A NaN passes through, since it compares as false.
        val = min(max(val, own.lowest), own.largest)
    try:
        return out.fill_(val)
    except RuntimeError:
        lacking("value outside the dtype's range")


def _drawn(ctx: Context, seed: int, draw: Callable[[Tensor, Any], Any]) -> Tensor:
    out = ctx.empty(ctx.shape("out"), ctx.dtype("out"))
    draw(out, torch.Generator(out.device).manual_seed(seed) if seed else None)
    return out


def _uniform(ctx: Context, min: float, max: float, seed: int, **others: Any) -> Tensor:
    return _drawn(ctx, seed, lambda out, source: out.uniform_(min, max, generator=source))


def _gaussian(ctx: Context, mean: float, std: float, seed: int, **others: Any) -> Tensor:
    return _drawn(ctx, seed, lambda out, source: out.normal_(mean, std, generator=source))


COUNTERPARTS: Counterparts = {
    **dict.fromkeys(("full", "full_like"), _filled),
    "one_hot": lambda x, classes: functional.one_hot(x.long(), int(classes)),
    "uniform": _uniform,
    "gaussian": _gaussian,
}
