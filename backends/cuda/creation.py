"""Kernels that make a tensor: constant or uniform."""

from typing import Any

import numpy as np

from ..dtypes import format_of
from ..protocol import Context
from .arguments import Entropy, Packs, accumulator
from .dropout import drawn, key_of
from .formulas import converted, formula
from .launch import Launcher
from .packs import cuda, store
from .strided import constant, move, whole


def full(gpu: Launcher, ctx: Context, val: Any, **_: Any) -> Any:
    out = ctx.empty(ctx.shape("out"), ctx.dtype("out"))
    with np.errstate(all="ignore"):
        move(gpu, constant(gpu, np.asarray(format_of(out.dtype).rounded(np.asarray(val)))), whole(out))
    return out


_between = formula(lambda bits, step, low, high: bits * step * high + (1 - bits * step) * low)


@cuda.jit
def draw_uniform(count: int, seed: int, bits: int, numbers: Any, out: Any) -> None:
    key = key_of(seed)
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        word = (drawn(key, 2 * i) << 21 ^ drawn(key, 2 * i + 1)) >> (53 - bits)
        store(out, i, _between((converted((word,), out),), numbers)[0])


def uniform(gpu: Launcher, ctx: Context, min: float, max: float, seed: int, **_: Any) -> Any:
    out = ctx.empty(ctx.shape("out"), ctx.dtype("out"))
    held = accumulator(out.dtype)
    bits = format_of(held).bits
    numbers = tuple(map(held.type, (2.0**-bits, min, max)))
    gpu.each(draw_uniform, out.size, seed or Entropy(), bits, numbers, Packs(out, out.dtype))
    return out


KERNELS = {"uniform": uniform}
MOVERS = {"full": full, "full_like": full}
