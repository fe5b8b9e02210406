"""Transposes. Rows that stay whole are copied, and otherwise square tiles are turned in registers."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from ..protocol import Context
from ..tensors import Shape
from .jit import Bytes, Int64s, Loop, Values, inline, share
from .memory import copy
from .pointers import I32, I64, PointerType, address, item_size, primitive
from .threads import split
from .vectors import FAR_BYTES, as_bytes, move

#: A block in registers has this many rows and columns. A tile, which stays in L1 until it is written, has `_TILE`.
_BLOCK, _TILE = 8, 64


def transpose(ctx: Context, x: np.ndarray, axis: Sequence[int]) -> Any:
    order = tuple(at % x.ndim for at in axis)
    shape, (axes, own, theirs) = tuple(x.shape[at] for at in order), _plan(x.shape, order)
    if not len(axes) and own == theirs:
        return copy(ctx, x, shape)
    out, far = ctx.empty(shape, x.dtype), x.nbytes >= FAR_BYTES
    threads, tasks = split(ctx.threads, 2 * x.nbytes)
    if own == theirs:
        # Scattered rows miss the caches sooner than a stream does.
        far = 2 * x.nbytes >= FAR_BYTES
        _copy_rows[()](threads, tasks, out, x, axes, len(axes), x.size // own[0], own[0] * x.itemsize, x.itemsize, far)
    else:
        tiles = ctx.empty((tasks, min(own[0], _TILE) * min(theirs[0], _TILE)), x.dtype)
        sizes = x.size // (own[0] * theirs[0]), own[0], own[2], theirs[0], theirs[1]
        _turn[f"u{x.itemsize}"](threads, tasks, out, x, tiles, axes, len(axes), *sizes, far)
    return out


def transpose_grad(ctx: Context, out_grad: np.ndarray, axis: Sequence[int]) -> Any:
    return transpose(ctx, out_grad, np.argsort([at % out_grad.ndim for at in axis]).tolist())


@lru_cache(maxsize=1024)
def _plan(shape: Shape, order: Shape) -> tuple[np.ndarray, Shape, Shape]:
    """Merged axes, each an extent, x's stride and the output's: the others, innermost first; x's last; the output's."""
    merged: list[Shape] = []
    for at in (at for at in reversed(range(len(shape))) if shape[at] > 1):
        strides = prod(shape[at + 1 :]), prod(shape[each] for each in order[order.index(at) + 1 :])
        if merged and strides[1] == merged[-1][0] * merged[-1][2]:
            merged[-1] = (merged[-1][0] * shape[at], *merged[-1][1:])
        else:
            merged.append((shape[at], *strides))
    own, theirs = (next((each for each in merged if each[side] == 1), (1, 1, 1)) for side in (1, 2))
    return np.array([each for each in merged if each not in (own, theirs)], np.int64), own, theirs


@inline
def _offsets(index: int, axes: Int64s, rank: int) -> tuple[int, int]:
    source = target = 0
    for at in range(0, 3 * rank, 3):
        index, place = divmod(index, axes[at])
        source, target = source + place * axes[at + 1], target + place * axes[at + 2]
    return source, target


@Loop
def _copy_rows(
    task: int, tasks: int, out: Bytes, x: Bytes, axes: Int64s, rank: int, rows: int, width: int, size: int, far: bool
) -> None:
    """In x's order, so that the reads are one stream. Stores past the caches do not mind being scattered."""
    row, stop = share(task, tasks, rows)
    while row < stop:
        target, end = _offsets(row, axes, rank)[1] * size, min(stop, row + axes[0] - row % axes[0])
        for each in range(row, end):
            move(out + target, x + each * width, width, far, x + (each * width + 2048))
            target += axes[2] * size
        row = end


@primitive
def _turn_block(_: Any, target: PointerType, target_pitch: Any, source: PointerType, source_pitch: Any) -> Any:
    """Three rounds of interleaving each row with the one four below it are a transpose."""
    row, half = ir.VectorType(source.element.part_type, _BLOCK), _BLOCK // 2
    zips = [
        ir.VectorType(I32, _BLOCK)([I32(start + at // 2 + at % 2 * _BLOCK) for at in range(_BLOCK)])
        for start in (0, half)
    ]

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def rows(base: Any, pitch: Any) -> list[Any]:
            return [address(builder, source, base, builder.mul(pitch, I64(at)), row) for at in range(_BLOCK)]

        block = [builder.load(each, align=1) for each in rows(args[2], args[3])]
        for _ in range(3):
            block = [builder.shuffle_vector(block[at], block[at + half], mask) for at in range(half) for mask in zips]
        for value, place in zip(block, rows(args[0], args[1]), strict=True):
            builder.store(value, place, align=1)
        return context.get_dummy_value()

    return types.none(target, types.int64, source, types.int64), generate


@Loop
def _turn(
    task: int,
    tasks: int,
    out: Values,
    x: Values,
    tiles: Values,
    axes: Int64s,
    rank: int,
    planes: int,
    width: int,
    out_pitch: int,
    height: int,
    x_pitch: int,
    far: bool,
) -> None:
    """Each plane of x is [height, width], and the output's is [width, height]."""
    down, across, size = (height + _TILE - 1) // _TILE, (width + _TILE - 1) // _TILE, item_size(x)
    tile = tiles + task * min(height, _TILE) * min(width, _TILE)
    for index in range(*share(task, tasks, planes * down * across)):
        top, left = index // across % down * _TILE, index % across * _TILE
        rows, columns = min(_TILE, height - top), min(_TILE, width - left)
        start, end = _offsets(index // (down * across), axes, rank)
        source, target = x + (start + top * x_pitch + left), out + (end + left * out_pitch + top)
        whole_rows, whole_columns = rows - rows % _BLOCK, columns - columns % _BLOCK
        for row in range(0, whole_rows, _BLOCK):
            for column in range(0, whole_columns, _BLOCK):
                _turn_block(tile + (column * rows + row), rows, source + (row * x_pitch + column), x_pitch)
        for row in range(0 if whole_columns < columns else whole_rows, rows):
            for column in range(whole_columns if row < whole_rows else 0, columns):
                tile[column * rows + row] = source[row * x_pitch + column]
        for column in range(columns):
            coming = as_bytes(source + (column * x_pitch + _TILE))
            move(as_bytes(target + column * out_pitch), as_bytes(tile + column * rows), rows * size, far, coming)
