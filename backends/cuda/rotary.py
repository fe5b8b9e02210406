"""Rotary position embedding, and its gradient. A thread makes one element, and finds its partner in the cache."""

from typing import Any

import numpy as np

from ..protocol import Context
from .arguments import Absent, Buffer, Packs, accumulator
from .formulas import converted, cospi, formula, sinpi
from .launch import Launcher
from .packs import cuda, load, plus, present, quotient, scaled, store, times

_waves = formula(lambda position, rate: (sinpi(position * rate), cospi(position * rate)))


@cuda.jit
def tabulate(count: int, ids: Any, rates: Any, width: int, sines: Any, cosines: Any) -> None:
    """A row for each of `ids`, or else for each position."""
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        row = quotient(i, width)
        position = converted((ids[row] if present(ids) else row,), rates)
        sine, cosine = _waves((position, load(rates, (i - row * width) >> 1)), ())
        store(sines, i, sine)
        store(cosines, i, cosine)


@cuda.jit
def rotate(count: int, x: Any, tables: Any, out: Any, sizes: Any, modes: Any) -> None:
    (sines, cosines, ids), (outer, inner, heads, size, width), (adjacent, time_major, by_token, back) = (
        tables,
        sizes,
        modes,
    )
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        head = quotient(i, size)
        at, token, value = i - head * size, quotient(head, heads), load(x, i)
        if at < width:
            major = quotient(token, inner)
            minor = token - major * inner
            token = minor * outer + major if time_major else token
            row = ids[token] if present(ids) else token if by_token else major if time_major else minor
            partner = at ^ 1 if adjacent else at + (width >> 1) if 2 * at < width else at - (width >> 1)
            sine = scaled(load(sines, row * width + (partner if back else at)), -1 if (at < partner) != back else 1)
            value = plus(times(value, load(cosines, row * width + at)), times(load(x, i + partner - at), sine))
        store(out, i, value)


def _tables(gpu: Launcher, x: Buffer, ids: Any, time_major: bool, base: float) -> list[Buffer]:
    size, held = x.shape[3], accumulator(x.dtype)
    tables = [gpu.scratch((ids.size if ids else x.shape[not time_major], size), held) for _ in range(2)]
    rates = Packs(gpu.constant(tuple((base ** (np.arange(0, size, 2) / -size) / np.pi).tolist()), held), held)
    gpu.each(tabulate, tables[0].size, ids or Absent(), rates, size, *(Packs(each, held) for each in tables))
    return tables


def _rotated(gpu: Launcher, ctx: Context, tensors: dict[str, Any], back: bool, given: dict[str, Any]) -> Any:
    """`tensors` are under the names of their results."""
    first, ids, time_major = next(iter(tensors.values())), given["position_ids"], given["time_major"]
    tables, own = [given["sin"], given["cos"]], given["sin"] is None
    tables = _tables(gpu, first, ids, time_major, given["rotary_emb_base"]) if own else tables
    operands = (*(Packs(each, each.dtype) for each in tables), Absent() if own or not ids else ids)
    modes = tuple(map(int, (given["use_neox_rotary_style"], time_major, own and bool(ids), back)))

    def turned(x: Buffer) -> Any:
        out: Any = ctx.empty(x.shape, x.dtype)
        gpu.each(
            rotate, x.size, Packs(x, x.dtype), operands, Packs(out, x.dtype), (*x.shape, tables[0].shape[-1]), modes
        )
        return out

    return tuple(turned(x) if ctx.wants(name) else None for name, x in tensors.items())


def rotary(gpu: Launcher, ctx: Context, **given: Any) -> Any:
    return _rotated(gpu, ctx, {f"out_{name}": given[name] for name in "qkv"}, False, given)


def rotary_grad(gpu: Launcher, ctx: Context, **given: Any) -> Any:
    return _rotated(gpu, ctx, {f"d{name}": given[f"dout_{name}"] for name in "qkv"}, True, given)


KERNELS = {"fused_rotary_position_embedding": rotary, "fused_rotary_position_embedding_grad": rotary_grad}
