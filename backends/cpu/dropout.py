"""Dropout, and its gradient. A draw is a hash of the seed and the element's place, so the threads never show in it."""

from typing import Any

import numpy as np

from ..protocol import Context
from .jit import Bytes, Loop, Values, share
from .lanes import Lanes, formula, where
from .threads import split
from .vectors import FAR_BYTES, LANES, draw, full, put

Array = np.ndarray


def dropout(
    ctx: Context, x: Array, seed_tensor: Array | None, p: float, is_test: bool, mode: str, seed: int, fix_seed: bool
) -> Any:
    if is_test:
        return NotImplemented
    chosen = seed * fix_seed if seed_tensor is None else int(seed_tensor[0])
    keys = np.random.SeedSequence(chosen % 2**64 or None).generate_state(2).tolist()
    out, mask = ctx.empty(x.shape, x.dtype), ctx.empty(x.shape, np.uint8)
    team, far = split(ctx.threads, 2 * x.nbytes), x.nbytes >= FAR_BYTES
    _drop[x.dtype](*team, out, mask, x, x.size, far, *keys, round(p * 2**30), _kept(p, mode))
    return out if ctx.wants("out") else None, mask if ctx.wants("mask") else None


def dropout_grad(ctx: Context, mask: Array, out_grad: Array, p: float, is_test: bool, mode: str) -> Any:
    if is_test:
        return NotImplemented
    x_grad, team = ctx.empty(out_grad.shape, out_grad.dtype), split(ctx.threads, 2 * out_grad.nbytes)
    _drop_again[x_grad.dtype](*team, x_grad, mask, out_grad, x_grad.size, x_grad.nbytes >= FAR_BYTES, _kept(p, mode))
    return x_grad


def _kept(p: float, mode: str) -> float:
    return 1.0 - p if mode == "upscale_in_train" and p < 1 else 1.0


@formula
def _mask(like: Lanes, first: Lanes, key: Lanes, other_key: Lanes, threshold: Lanes) -> Lanes:
    """Three rounds of a multiplication, which spreads bits upward, and a shift, which brings them down."""
    word = (like.places() + first) ^ key
    for at, odd in enumerate((0x2C9277B5, 0x5F356495, 0x6C8E9CF5)):
        word = (word + other_key if at == 1 else word) * odd
        word = word ^ (word >> 15)
    return where(word >> 2 >= threshold, 1, 0)


@formula
def _masked(x: Lanes, mask: Lanes, kept: Lanes) -> Lanes:
    return where(mask != 0, x / kept, 0)


@Loop
def _drop(
    task: int,
    tasks: int,
    out: Values,
    mask: Bytes,
    x: Values,
    size: int,
    far: bool,
    key: int,
    other_key: int,
    threshold: int,
    kept: float,
) -> None:
    first, last = share(task, tasks, (size + LANES - 1) // LANES)
    for at in range(first * LANES, last * LANES, LANES):
        drawn = _mask(full(0.0), at, key, other_key + (at >> 32), threshold)
        put(out, at, size - at, _masked(draw(x, at, size - at), drawn, kept), far)
        put(mask, at, size - at, drawn, False)


@Loop
def _drop_again(task: int, tasks: int, out: Values, mask: Bytes, x: Values, size: int, far: bool, kept: float) -> None:
    first, last = share(task, tasks, (size + LANES - 1) // LANES)
    for at in range(first * LANES, last * LANES, LANES):
        put(out, at, size - at, _masked(draw(x, at, size - at), draw(mask, at, size - at), kept), far)
