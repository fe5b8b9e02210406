"""Copies and transposes of matrices between float32 and any of the floating dtypes."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from . import halves
from .elements import Element, Kind
from .jit import called, inline
from .pointers import CACHE_LINE, I8, I32, I64, PointerType, address, prefetch, primitive
from .vectors import LANES, put, store_vector, take

_FLOATS = PointerType(Element(Kind.FLOAT, 32))
_ZIPS = [[start + at // 2 + at % 2 * LANES for at in range(LANES)] for start in (0, LANES // 2)]


@primitive
def _turn_block(
    _: Any, target: PointerType, target_pitch: Any, source: PointerType, source_pitch: Any, far: Any
) -> Any:
    """Four rounds of interleaving each row with the one eight below it are a transpose."""
    masks, half = [ir.VectorType(I32, LANES)(list(map(I32, each))) for each in _ZIPS], LANES // 2

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def rows(kind: PointerType, base: Any, pitch: Any) -> list[Any]:
            row = ir.VectorType(kind.element.part_type, LANES)
            return [address(builder, kind, base, builder.mul(pitch, I64(at)), row) for at in range(LANES)]

        block = [builder.load(each, align=1) for each in rows(source, *args[2:4])]
        if source.element.kind is not Kind.FLOAT:
            block = [halves.widen(builder, source.element.kind, each) for each in block]
        for _ in range(4):
            block = [builder.shuffle_vector(block[at], block[at + half], mask) for at in range(half) for mask in masks]
        if target.element.kind is not Kind.FLOAT:
            block = [halves.narrow(builder, target.element.kind, each) for each in block]
        for value, place in zip(block, rows(target, *args[:2]), strict=True):
            store_vector(builder, value, place, args[4], LANES * target.element.size)
        return context.get_dummy_value()

    return types.none(target, types.int64, source, types.int64, types.boolean), generate


@primitive
def _block_on_the_stack(_: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = cgutils.alloca_once(builder, ir.ArrayType(ir.FloatType(), LANES * LANES), zfill=False)
        block.align = CACHE_LINE
        return builder.bitcast(block, I8.as_pointer())

    return _FLOATS(), generate


@inline
def copy_row(target: Any, source: Any, count: int) -> None:
    for at in range(0, count, LANES):
        put(target, at, count - at, take(source, at, count - at), False)


@inline
def pad_row(target: Any, source: Any, count: int) -> None:
    """With zeros up to a whole vector."""
    for at in range(0, count, LANES):
        put(target, at, LANES, take(source, at, count - at), False)


@called
def turn(target: Any, target_pitch: int, source: Any, source_pitch: int, rows: int, columns: int, far: bool) -> None:
    """The source has so many rows and columns. A last block that is not whole overlaps the one before."""
    edge, high, wide = _block_on_the_stack(), min(rows, LANES), min(columns, LANES)
    for down in range(0, rows, LANES):
        for across in range(0, columns, LANES):
            top, left = min(down, rows - high), min(across, columns - wide)
            to, start = target + (left * target_pitch + top), source + (top * source_pitch + left)
            coming = start + 2 * LANES if columns > 4 * LANES else start + LANES * source_pitch
            for row in range(LANES):
                prefetch(coming + row * source_pitch)
            if high == wide == LANES:
                _turn_block(to, target_pitch, start, source_pitch, far)
                continue
            for row in range(high):
                put(edge, row * LANES, LANES, take(start, row * source_pitch, wide), False)
            _turn_block(edge, LANES, edge, LANES, False)
            for column in range(wide):
                put(to, column * target_pitch, high, take(edge, column * LANES, LANES), False)
