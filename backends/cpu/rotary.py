"""Rotary position embedding, and its gradient. Memory bounds both."""

from typing import Any

import numpy as np

from ..protocol import Context
from .jit import Int64s, Loop, Mixed, Sums, Values, share
from .lanes import Lanes, formula, where
from .memory import floats
from .threads import split
from .turning import copy_row
from .vectors import FAR_BYTES, LANES, draw, put, take

Array = np.ndarray


@formula
def _signed(sine: Lanes, back: Lanes) -> Lanes:
    """The factor of each element's neighbour."""
    signed = where((sine.places() & 1) == 0, -sine, sine)
    return where(back, signed.partners(), signed)


@formula
def _neighbours(x: Lanes, sine: Lanes, cosine: Lanes) -> Lanes:
    return x * cosine + x.partners() * sine


@formula
def _crossed(first: Lanes, second: Lanes, back: Lanes) -> tuple[Lanes, Lanes]:
    """The factor of the other half, in each half."""
    return where(back, second, -first), where(back, -first, second)


@Loop
def _rotate(
    task: int,
    tasks: int,
    out: Values,
    x: Values,
    sines: Mixed,
    cosines: Mixed,
    rows: Int64s,
    scratch: Sums,
    tokens: int,
    heads: int,
    size: int,
    width: int,
    adjacent: bool,
    back: bool,
    far: bool,
) -> None:
    half, sine = width // 2, scratch + task * 2 * (width + LANES)
    cosine = sine + (width + LANES)
    for token in range(*share(task, tasks, tokens)):
        # All its heads share one row of each table, which is widened and signed once.
        given = sines + rows[token] * width
        copy_row(cosine, cosines + rows[token] * width, width)
        for at in range(0, width if adjacent else 0, LANES):
            put(sine, at, LANES, _signed(take(given, at, width - at), back), False)
        for at in range(0, 0 if adjacent else half, LANES):
            a, b = _crossed(take(given, at, half - at), take(given, half + at, half - at), back)
            put(sine, at, half - at, a, False)
            put(sine, half + at, half - at, b, False)
        for start in range(token * heads * size, (token + 1) * heads * size, size):
            for at in range(0, width if adjacent else 0, LANES):
                turned = _neighbours(draw(x, start + at, width - at), take(sine, at, LANES), take(cosine, at, LANES))
                put(out, start + at, width - at, turned, far)
            for at in range(0, 0 if adjacent else half, LANES):
                left, other = half - at, half + at
                a, b = draw(x, start + at, left), draw(x, start + other, left)
                put(out, start + at, left, a * take(cosine, at, LANES) + b * take(sine, at, LANES), far)
                put(out, start + other, left, b * take(cosine, other, LANES) + a * take(sine, other, LANES), far)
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
        threads, tasks = split(ctx.threads, 2 * x.nbytes)
        scratch = floats(ctx, tasks, 2, sizes[-1] + LANES)
        _rotate[x.dtype, tables[0].dtype](threads, tasks, out, x, *tables, rows, scratch, *sizes, *modes)
        return out

    return tuple(turned(x) if ctx.wants(name) else None for name, x in tensors.items())


def fused_rotary_position_embedding(ctx: Context, **given: Any) -> Any:
    return _rotated(ctx, {f"out_{name}": given[name] for name in "qkv"}, False, given)


def fused_rotary_position_embedding_grad(ctx: Context, **given: Any) -> Any:
    return _rotated(ctx, {f"d{name}": given[f"dout_{name}"] for name in "qkv"}, True, given)
