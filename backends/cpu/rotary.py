"""Rotary position embedding, and its gradient. Memory bounds both."""

from typing import Any

import numpy as np

from ..protocol import Context
from .jit import Int64s, Loop, Mixed, Values, share
from .lanes import Lanes, formula, where
from .threads import split
from .turning import copy_row
from .vectors import FAR_BYTES, LANES, draw, put, take

Array = np.ndarray


@formula
def _neighbours(x: Lanes, sine: Lanes, cosine: Lanes, back: Lanes) -> Lanes:
    signed = where((x.places() & 1) == 0, -sine, sine)
    return x * cosine + x.partners() * where(back, signed.partners(), signed)


@formula
def _halves(
    a: Lanes, b: Lanes, a_sine: Lanes, b_sine: Lanes, a_cosine: Lanes, b_cosine: Lanes, back: Lanes
) -> tuple[Lanes, Lanes]:
    return a * a_cosine + b * where(back, b_sine, -a_sine), b * b_cosine + a * where(back, -a_sine, b_sine)


@Loop
def _rotate(
    task: int,
    tasks: int,
    out: Values,
    x: Values,
    sines: Mixed,
    cosines: Mixed,
    rows: Int64s,
    tokens: int,
    heads: int,
    size: int,
    width: int,
    adjacent: bool,
    back: bool,
    far: bool,
) -> None:
    half = width // 2
    for token in range(*share(task, tasks, tokens)):
        sine, cosine = sines + rows[token] * width, cosines + rows[token] * width
        for start in range(token * heads * size, (token + 1) * heads * size, size):
            for at in range(0, width if adjacent else 0, LANES):
                left = width - at
                turned = _neighbours(draw(x, start + at, left), take(sine, at, left), take(cosine, at, left), back)
                put(out, start + at, left, turned, far)
            for at in range(0, 0 if adjacent else half, LANES):
                left, other = half - at, half + at
                a, b = _halves(
                    draw(x, start + at, left),
                    draw(x, start + other, left),
                    take(sine, at, left),
                    take(sine, other, left),
                    take(cosine, at, left),
                    take(cosine, other, left),
                    back,
                )
                put(out, start + at, left, a, far)
                put(out, start + other, left, b, far)
            copy_row(out + (start + width), x + (start + width), size - width)


def _rotated(ctx: Context, tensors: dict[str, Any], back: bool, given: dict[str, Any]) -> Any:
    """`tensors` are under the names of their results."""
    shape, ids, time_major = next(iter(tensors.values())).shape, given["position_ids"], given["time_major"]
    ids = np.arange(shape[not time_major])[None] if ids is None else ids
    tables = given["sin"], given["cos"]
    if tables[0] is None:
        angles = ids[..., None] * given["rotary_emb_base"] ** (np.arange(0, shape[3], 2) / -shape[3])
        tables = [each(angles).astype(np.float32).repeat(2, -1) for each in (np.sin, np.cos)]
        ids = np.arange(ids.size).reshape(ids.shape)
    rows = np.ascontiguousarray(np.broadcast_to(ids.T if time_major else ids, shape[:2]), np.int64)

    def turned(x: Array) -> Array:
        out, sizes = ctx.empty(x.shape, x.dtype), (rows.size, *x.shape[2:], tables[0].shape[-1])
        modes = given["use_neox_rotary_style"], back, x.nbytes >= FAR_BYTES
        _rotate[x.dtype, tables[0].dtype](*split(ctx.threads, 2 * x.nbytes), out, x, *tables, rows, *sizes, *modes)
        return out

    return tuple(turned(x) if ctx.wants(name) else None for name, x in tensors.items())


def fused_rotary_position_embedding(ctx: Context, **given: Any) -> Any:
    return _rotated(ctx, {f"out_{name}": given[name] for name in "qkv"}, False, given)


def fused_rotary_position_embedding_grad(ctx: Context, **given: Any) -> Any:
    return _rotated(ctx, {f"d{name}": given[f"dout_{name}"] for name in "qkv"}, True, given)
