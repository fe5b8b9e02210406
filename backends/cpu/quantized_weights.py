"""Products with int8 and int4 weights, for a few rows. Memory bounds one row, and the multipliers bound eight.

The weights are read as CUTLASS's layout has them, 64 rows of one column at a time, and x is put in that order.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..protocol import Context
from .jit import Bytes, Loop, Sums, Values, inline, share
from .lanes import Lanes
from .memory import floats
from .pointers import I8, I32, I64, address, prefetch, primitive
from .threads import split
from .tiles import TileType, repeated, scalar, store, streams_of
from .vectors import LANES

_BLOCK, _COLUMNS = 64, 4
_AHEAD_BYTES = 1024
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


@cache
def _order(bits: int) -> np.ndarray:
    """The row of a block that each lane of its four vectors holds. For int4, low nibbles come before high ones."""
    row, word = np.arange(_BLOCK), 32 // bits
    inner = row % (4 * word)
    rows = np.argsort(row - inner + inner % 8 // 2 * word + inner % 2 * (word // 2) + inner // 8)
    return rows if bits == 8 else rows.reshape(2, LANES, 2).swapaxes(1, 2).ravel()


def _codes(builder: Any, start: Any, bits: int) -> list[Lanes]:
    """A block's 64 whole numbers."""
    lines = (
        builder.gep(builder.bitcast(start, ir.VectorType(I8, LANES).as_pointer()), [I64(at)]) for at in range(bits // 2)
    )
    words = [Lanes(builder, builder.zext(builder.load(each, align=1), ir.VectorType(I32, LANES))) for each in lines]
    words = words if bits == 8 else [half for each in words for half in (each & 15, each >> 4)]
    return [(each - (1 << bits - 1)).converted() for each in words]


@primitive
def _no_sums(_: Any, like: Any, rows: Any) -> Any:
    kind = TileType(like.element, rows.literal_value * _COLUMNS, LANES)
    return kind(like, rows), lambda *_: ir.ArrayType(_VECTOR, kind.streams)(None)


def _stepper(bits: int) -> Callable[..., Any]:
    def define(_: Any, sums: TileType, weights: Any, pair: Any, x: Any, pitch: Any, scales: TileType) -> Any:
        """Adds one block of four columns. The last two lie `pair` bytes after the first two."""

        def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
            totals = [Lanes(builder, each) for each in streams_of(builder, args[0], sums)]
            columns = []
            for at, scale in enumerate(streams_of(builder, args[5], scales)):
                start = builder.gep(args[1], [builder.add(builder.mul(args[2], I64(at // 2)), I64(at % 2 * 8 * bits))])
                factor = Lanes(builder, repeated(builder, builder.extract_element(scale, I32(0)), LANES))
                columns.append([each * factor for each in _codes(builder, start, bits)])
            for part in range(_BLOCK // LANES):
                for row in range(sums.streams // _COLUMNS):
                    place = builder.add(builder.mul(args[4], I64(row)), I64(part * LANES))
                    value = Lanes(builder, builder.load(address(builder, x, args[3], place, _VECTOR), align=1))
                    for at, column in enumerate(columns):
                        totals[row * _COLUMNS + at] += value * column[part]
            return cgutils.pack_array(builder, [each.value for each in totals])

        return sums(sums, weights, types.int64, x, types.int64, scales), generate

    return primitive(define)


@primitive
def _finish(_: Any, target: Any, sums: TileType) -> Any:
    """Writes the total of each vector."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for at, each in enumerate(streams_of(builder, args[1], sums)):
            total = builder.extract_element(Lanes(builder, each).folded(Lanes.__add__).value, I32(0))
            builder.store(total, address(builder, target, args[0], I64(at), ir.FloatType()))
        return context.get_dummy_value()

    return types.none(target, sums), generate


@cache
def _loop(bits: int, rows: int) -> Loop:
    step, stride = _stepper(bits), 8 * bits * (16 // bits)

    @inline
    def four(scales: Values, at: int) -> Any:
        return scalar(scales, (at, at + 1, at + 2, at + 3))

    def loop(
        task: int,
        tasks: int,
        out: Values,
        x: Sums,
        weight: Bytes,
        scales: Values,
        bias: Values,
        totals: Sums,
        count: int,
        k: int,
        n: int,
        group: int,
    ) -> None:
        own, pitch, pair = totals + task * LANES, k + LANES, 2 * k if bits == 8 else _BLOCK
        for quad in range(*share(task, tasks, n // _COLUMNS)):
            column = quad * _COLUMNS
            for top in range(0, count, rows):
                sums, weights = _no_sums(x, rows), weight + column * k * bits // 8
                for first in range(0, k, group):
                    factors = four(scales, first // group * n + column)
                    for at in range(first, min(first + group, k), _BLOCK):
                        prefetch(weights + _AHEAD_BYTES)
                        prefetch(weights + (_AHEAD_BYTES + _BLOCK))
                        if bits == 8:
                            prefetch(weights + (pair + _AHEAD_BYTES))
                            prefetch(weights + (pair + _AHEAD_BYTES + _BLOCK))
                        sums = step(sums, weights, pair, x + (top * pitch + at), pitch, factors)
                        weights = weights + stride
                _finish(own, sums)
                for cell in range(min(rows, count - top) * _COLUMNS):
                    at = column + cell % _COLUMNS
                    total = scalar(own, cell) + scalar(bias, at) if bias else scalar(own, cell)
                    store(out, (top + cell // _COLUMNS) * n + at, total)

    return Loop(loop, f"int{bits}x{rows}")


def weight_only_linear(
    ctx: Context,
    x: np.ndarray,
    weight: np.ndarray,
    bias: Any,
    weight_scale: np.ndarray,
    weight_dtype: str,
    arch: int,
    group_size: int,
) -> Any:
    k, n, bits = x.shape[-1], ctx.shape("out")[-1], int(weight_dtype[-1])
    if arch == 70 or k % _BLOCK or n % _COLUMNS:
        return NotImplemented
    out, count = ctx.empty(ctx.shape("out"), x.dtype), x.size // k
    rows, (threads, tasks) = count if count < 3 else 4, split(ctx.threads, weight.nbytes * count)
    ordered = floats(ctx, -(-count // rows) * rows, k + LANES)
    ordered[count:], ordered[:count, :k] = 0, x.reshape(count, -1, _BLOCK).take(_order(bits), 2).reshape(count, k)
    sizes = count, k, n, group_size if group_size > 0 else k
    _loop(bits, rows)[x.dtype](
        threads, tasks, out, ordered, weight, weight_scale, bias, floats(ctx, tasks, LANES), *sizes
    )
    return out
