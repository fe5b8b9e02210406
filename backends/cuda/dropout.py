"""Dropout, and its gradient. A draw is a hash of the seed and the element's place, so the grid never shows in it."""

from typing import Any

import numpy as np

from ..protocol import Context
from .arguments import Absent, Entropy
from .formulas import where
from .launch import Launcher
from .packs import cuda, device_function, present
from .templates import pointwise

_WORD = 0xFFFFFFFF


@device_function
def mixed(word: int) -> int:
    """Two rounds of a multiplication, which spreads bits upward, and a shift, which brings them down."""
    word = (word & _WORD) * 0x2C9277B5 & _WORD
    word = (word ^ word >> 15) * 0x5F356495 & _WORD
    return word ^ word >> 15


@device_function
def key_of(seed: int) -> int:
    return mixed(seed + mixed(seed >> 32))


@device_function
def drawn(key: int, place: int) -> int:
    """32 random bits."""
    return mixed(mixed(place ^ key) + key + (place >> 32))


@cuda.jit
def draw_mask(count: int, seeds: Any, seed: int, threshold: int, mask: Any) -> None:
    key = key_of(seeds[0] if present(seeds) else seed)
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        mask[i] = 1 if drawn(key, i) >= threshold else 0


def _masked(x: Any, mask: Any, kept: Any) -> Any:
    return where(mask != 0, x / kept, 0)


def _weakened(x: Any, kept: Any) -> Any:
    return x * kept


def _apply(gpu: Launcher, out: Any, x: Any, mask: Any, p: float, is_test: bool, mode: str) -> Any:
    upscale = mode == "upscale_in_train"
    if is_test:
        pointwise(gpu, _weakened, x.shape, [out], [x], 1 if upscale else 1 - p)
    else:
        pointwise(gpu, _masked, x.shape, [out], [x, mask], 1 - p if upscale and p < 1 else 1)
    return out


def dropout(gpu: Launcher, ctx: Context, x: Any, seed_tensor: Any, seed: int, fix_seed: bool, **attrs: Any) -> Any:
    out, mask = ctx.empty(x.shape, x.dtype) if ctx.wants("out") else None, None
    if not attrs["is_test"]:
        mask = (ctx.empty if ctx.wants("mask") else gpu.scratch)(x.shape, np.uint8)
        seeds = seed_tensor or Absent(np.dtype(np.int32)), seed if fix_seed else Entropy()
        gpu.each(draw_mask, x.size, *seeds, round(attrs["p"] * 2**32), mask)
    return _apply(gpu, out, x, mask, **attrs), mask if ctx.wants("mask") else None


def dropout_grad(gpu: Launcher, ctx: Context, mask: Any, out_grad: Any, **attrs: Any) -> Any:
    return _apply(gpu, ctx.empty(out_grad.shape, out_grad.dtype), out_grad, mask, **attrs)


KERNELS = {"dropout": dropout, "dropout_grad": dropout_grad}
