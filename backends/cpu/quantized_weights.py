"""Products with int8 and int4 weights, for a few rows. Memory bounds one row, and the multipliers bound eight.

The weights are read as CUTLASS's layout has them, 64 rows of one column at a time, and x is put in that order.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..protocol import Context
from .folds import summed
from .jit import Bytes, Loop, Sums, Values, share
from .lanes import Lanes
from .memory import floats
from .pointers import I8, I32, I64, address, prefetch, primitive
from .products import PANEL, rounded_up
from .threads import split
from .tiles import TileType, repeated, scalar, streams_of
from .vectors import LANES, full, put, take

_BLOCK = 64
#: The lanes of one register, and the registers that hold sums.
_WIDTH, _SUMS = LANES if PANEL > LANES else LANES // 2, 8
#: So many elements of x stay in L1 while a strip of so many columns meets them.
_RESIDENT, _STRIP = 4096, 16
_VECTOR = ir.VectorType(ir.FloatType(), _WIDTH)


@cache
def _order(bits: int) -> np.ndarray:
    """The row of a block that each lane of its vectors holds. For int4, low nibbles come before high ones."""
    row, word = np.arange(_BLOCK), 32 // bits
    inner = row % (4 * word)
    rows = np.argsort(row - inner + inner % 8 // 2 * word + inner % 2 * (word // 2) + inner // 8)
    return rows if bits == 8 else rows.reshape(-1, _WIDTH, 2).swapaxes(1, 2).ravel()


def _codes(builder: Any, start: Any, bits: int) -> Iterator[Lanes]:
    """A block's 64 whole numbers. Each vector is made when it is asked for, so that few are alive at once."""
    lines = builder.bitcast(start, ir.VectorType(I8, _WIDTH).as_pointer())
    for at in range(8 * bits // _WIDTH):
        line = builder.load(builder.gep(lines, [I64(at)]), align=1)
        words = Lanes(builder, builder.zext(line, ir.VectorType(I32, _WIDTH)))
        for half in range(8 // bits):
            own = words if bits == 8 else words >> 4 if half else words & 15
            yield (own - (1 << bits - 1)).converted()


@primitive
def _no_sums(_: Any, like: Any, count: Any) -> Any:
    kind = TileType(like.element, count.literal_value, _WIDTH)
    return kind(like, count), lambda *_: ir.ArrayType(_VECTOR, kind.streams)(None)


def _stepper(bits: int, columns: int) -> Callable[..., Any]:
    def define(_: Any, sums: TileType, weights: Any, pair: Any, x: Any) -> Any:
        """Adds one block of each column. A second two lie `pair` bytes after the first two."""

        def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
            totals = [Lanes(builder, each) for each in streams_of(builder, args[0], sums)]
            places = (builder.add(builder.mul(args[2], I64(at // 2)), I64(at % 2 * 8 * bits)) for at in range(columns))
            blocks = [_codes(builder, builder.gep(args[1], [each]), bits) for each in places]
            for part, codes in enumerate(zip(*blocks, strict=True)):
                for row in range(sums.streams // columns):
                    place = I64(row * _BLOCK + part * _WIDTH)
                    value = Lanes(builder, builder.load(address(builder, x, args[3], place, _VECTOR), align=1))
                    for at, code in enumerate(codes):
                        totals[row * columns + at] += value * code
            return cgutils.pack_array(builder, [each.value for each in totals])

        return sums(sums, weights, types.int64, x), generate

    return primitive(define)


@primitive
def _add_scaled(_: Any, target: Any, sums: TileType, scales: TileType) -> Any:
    """Adds a group's sums, each times its column's scale, to the vectors at `target`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        factors = [builder.extract_element(each, I32(0)) for each in streams_of(builder, args[2], scales)]
        for at, each in enumerate(streams_of(builder, args[1], sums)):
            place = address(builder, target, args[0], I64(at * LANES), _VECTOR)
            scaled = Lanes(builder, each) * Lanes(builder, repeated(builder, factors[at % len(factors)], _WIDTH))
            builder.store((scaled + Lanes(builder, builder.load(place, align=1))).value, place, align=1)
        return context.get_dummy_value()

    return types.none(target, sums, scales), generate


@cache
def _loop(bits: int, rows: int) -> Loop:
    columns, woven = min(_SUMS // rows, 4), 16 // bits
    step, count_of_sums = _stepper(bits, columns), rows * columns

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
        own, pair = totals + task * _STRIP * _SUMS * LANES, 2 * k if bits == 8 else _BLOCK
        deep = _RESIDENT // rows
        for strip in range(*share(task, tasks, n // _STRIP)):
            left, start = strip * _STRIP, weight + strip * _STRIP // woven * 2 * k
            for top in range(0, count, rows):
                coming = start + _STRIP // woven * 2 * k
                for cell in range(_STRIP * rows):
                    put(own, cell * LANES, LANES, full(0.0), False)
                for begin in range(0, k, deep):
                    end = min(begin + deep, k)
                    for column in range(0, _STRIP, columns):
                        weights = start + (column // woven * 2 * k + column % woven * 8 * bits + 2 * begin)
                        scale = scales + (begin // group * n + left + column)
                        for first in range(begin, end, group):
                            sums = _no_sums(x, count_of_sums)
                            for at in range(first, min(first + group, end), _BLOCK):
                                for line in range(0, columns * 8 * bits, _BLOCK):
                                    prefetch(coming + line)
                                sums = step(sums, weights, pair, x + (top * k + at * rows))
                                weights, coming = weights + 2 * _BLOCK, coming + columns * 8 * bits
                            factors = scalar(scale, (0, 1 % columns, 2 % columns, 3 % columns))
                            _add_scaled(own + column * rows * LANES, sums, factors)
                            scale = scale + n
                for row in range(min(rows, count - top)):
                    for column in range(_STRIP):
                        cell = column // columns * count_of_sums + row * columns + column % columns
                        at, total = left + column, summed(take(own, cell * LANES, LANES))
                        put(out, (top + row) * n + at, 1, total + take(bias, at, 1) if bias else total, False)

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
    if arch == 70 or k % _BLOCK or n % _STRIP:
        return NotImplemented
    out, count = ctx.empty(ctx.shape("out"), x.dtype), x.size // k
    rows, (threads, tasks) = count if count < 3 else 4 if count < 5 else 8, split(ctx.threads, weight.nbytes * count)
    padded = np.zeros((rounded_up(count, rows), k // _BLOCK, _BLOCK), x.dtype)
    padded[:count] = x.reshape(count, -1, _BLOCK).take(_order(bits), 2)
    # The rows that are taken together lie side by side, block by block.
    ordered = floats(ctx, len(padded) // rows, k // _BLOCK, rows, _BLOCK)
    ordered[...] = padded.reshape(-1, rows, k // _BLOCK, _BLOCK).swapaxes(1, 2)
    sizes = count, k, n, group_size if group_size > 0 else k
    _loop(bits, rows)[x.dtype](
        threads, tasks, out, ordered, weight, weight_scale, bias, floats(ctx, tasks, _STRIP * _SUMS, LANES), *sizes
    )
    return out
