"""Explicit SIMD for Numba, as portable LLVM vectors.

A tile is a block of values in registers, 1 or 4 streams by 1 or `lanes(p)` elements. It is loaded at one offset, or at
four. Loading widens float16 and bfloat16, and storing rounds them. `+` and `*` broadcast as in NumPy, wrap for integers
and are `or` for bools; a product may fuse with a sum, but nothing is reordered, so NaN and infinity survive.
"""

import operator
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from . import halves
from .elements import Element, Kind
from .pointers import I32, I64, PointerType, address, primitive

#: One core of an EPYC 7003 reads 11 GB/s from one stream of addresses, 19 GB/s from four, and no more from eight.
STREAMS = 4


class TileType(types.Type):
    def __init__(self, element: Element, streams: int, lanes: int) -> None:
        self.element, self.streams, self.lanes = element, streams, lanes
        super().__init__(f"tile_{element}_{streams}x{lanes}")

    @property
    def stream_type(self) -> ir.VectorType:
        return ir.VectorType(self.element.part_type, self.lanes * self.element.parts)


@register_model(TileType)
class _TileModel(models.PrimitiveModel):
    def __init__(self, manager: Any, tile: TileType) -> None:
        super().__init__(manager, tile, ir.ArrayType(tile.stream_type, tile.streams))


def shuffle(builder: Any, vector: Any, picks: Any) -> Any:
    mask = [I32(pick) for pick in picks]
    return builder.shuffle_vector(vector, vector, ir.VectorType(I32, len(mask))(mask))


def repeated(builder: Any, number: Any, count: int) -> Any:
    return shuffle(
        builder, builder.insert_element(ir.VectorType(number.type, count)(None), number, I32(0)), [0] * count
    )


def streams_of(builder: Any, value: Any, tile: TileType, target: TileType | None = None) -> list[Any]:
    """The tile's vectors, broadcast to the shape of `target`."""
    target = target or tile
    vectors = cgutils.unpack_tuple(builder, value, tile.streams)
    if tile.lanes != target.lanes:
        vectors = [shuffle(builder, each, list(range(tile.element.parts)) * target.lanes) for each in vectors]
    return vectors * (target.streams // tile.streams)


def _add(builder: Any, element: Element, left: Any, right: Any) -> Any:
    if element.kind is Kind.FLOAT:
        return builder.fadd(left, right, flags=("contract",))
    return builder.or_(left, right) if element.kind is Kind.BOOL else builder.add(left, right)


def _multiply(builder: Any, element: Element, left: Any, right: Any) -> Any:
    assert element.kind is Kind.FLOAT and element.parts == 1, "only real floats are ever multiplied"
    return builder.fmul(left, right, flags=("contract",))


def _define_operator(symbol: Any, combine: Any) -> None:
    def broadcast(left: Any, right: Any) -> TileType | None:
        if isinstance(left, TileType) and isinstance(right, TileType) and left.element == right.element:
            return TileType(left.element, max(left.streams, right.streams), max(left.lanes, right.lanes))
        return None

    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = signature.return_type
        left, right = (streams_of(builder, arg, tile, result) for arg, tile in zip(args, signature.args, strict=True))
        pairs = zip(left, right, strict=True)
        return cgutils.pack_array(builder, [combine(builder, result.element, *pair) for pair in pairs])

    type_callable(symbol)(lambda _: broadcast)
    lower_builtin(symbol, TileType, TileType)(generate)


_define_operator(operator.add, _add)
_define_operator(operator.iadd, _add)
_define_operator(operator.mul, _multiply)


def _offsets_type(at: Any) -> tuple[Any, int]:
    return (types.UniTuple(types.int64, STREAMS), STREAMS) if isinstance(at, types.BaseTuple) else (types.int64, 1)


def _addresses(builder: Any, pointer: PointerType, base: Any, at: Any, lanes: int) -> list[Any]:
    stored = ir.VectorType(pointer.element.part_type, lanes * pointer.element.parts)
    offsets = [at] if at.type == I64 else cgutils.unpack_tuple(builder, at)
    return [address(builder, pointer, base, offset, stored) for offset in offsets]


def _load(pointer: PointerType, at: Any, lanes: int) -> Any:
    element = pointer.element
    offsets, streams = _offsets_type(at)

    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = [builder.load(each, align=1) for each in _addresses(builder, pointer, args[0], args[1], lanes)]
        if element != element.accumulator:
            vectors = [halves.widen(builder, element.kind, each) for each in vectors]
        return cgutils.pack_array(builder, vectors)

    return TileType(element.accumulator, streams, lanes)(pointer, offsets), generate


@primitive
def vector(_: Any, pointer: PointerType, at: Any) -> Any:
    return _load(pointer, at, pointer.element.lanes)


@primitive
def scalar(_: Any, pointer: PointerType, at: Any) -> Any:
    return _load(pointer, at, 1)


@primitive
def store(_: Any, pointer: PointerType, at: Any, tile: TileType) -> Any:
    element = pointer.element
    offsets, streams = _offsets_type(at)
    assert (tile.element, tile.streams) == (element.accumulator, streams)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        targets = _addresses(builder, pointer, args[0], args[1], tile.lanes)
        for value, target in zip(streams_of(builder, args[2], tile), targets, strict=True):
            stored = value if element == element.accumulator else halves.narrow(builder, element.kind, value)
            builder.store(stored, target, align=1)
        return context.get_dummy_value()

    return types.none(pointer, offsets, tile), generate


@primitive
def lanes(_: Any, pointer: PointerType) -> Any:
    """The number of elements that `vector` loads for each stream."""
    return types.int64(pointer), lambda *_: I64(pointer.element.lanes)


@primitive
def constant(_: Any, pointer: PointerType, number: Any) -> Any:
    """A real number as a 1×1 tile, in the precision that the pointer's values are computed in."""
    result = TileType(pointer.element.accumulator, 1, 1)

    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        part = builder.fptrunc(args[1], result.element.part_type)
        return cgutils.pack_array(builder, [builder.insert_element(result.stream_type(None), part, I32(0))])

    return result(pointer, types.float64), generate


def _zeros(pointer: PointerType, streams: int, lanes: int) -> Any:
    result = TileType(pointer.element.accumulator, streams, lanes)
    return result(pointer), lambda *_: ir.ArrayType(result.stream_type, streams)(None)


@primitive
def zero(_: Any, pointer: PointerType) -> Any:
    return _zeros(pointer, 1, 1)


@primitive
def zeros(_: Any, pointer: PointerType) -> Any:
    """A whole tile of zeros, 4 streams by all lanes."""
    return _zeros(pointer, STREAMS, pointer.element.lanes)


@primitive
def spread(_: Any, tile: TileType) -> Any:
    """Each stream's one element, repeated in every lane."""
    result = TileType(tile.element, tile.streams, tile.element.lanes)
    return result(tile), lambda _, builder, __, args: cgutils.pack_array(
        builder, streams_of(builder, args[0], tile, result)
    )


@primitive
def sum_lanes(_: Any, tile: TileType) -> Any:
    def fold(builder: Any, value: Any) -> Any:
        while (count := value.type.count) > tile.element.parts:
            low, high = shuffle(builder, value, range(count // 2)), shuffle(builder, value, range(count // 2, count))
            value = _add(builder, tile.element, low, high)
        return value

    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.pack_array(builder, [fold(builder, each) for each in streams_of(builder, args[0], tile)])

    return TileType(tile.element, tile.streams, 1)(tile), generate


def _masked(builder: Any, tile: TileType, value: Any, mask: Any) -> Any:
    return builder.bitcast(builder.and_(builder.bitcast(value, mask.type), mask), tile.stream_type)


def _words(builder: Any, tile: TileType, word: Any) -> Any:
    """An int64, cut to the size of the tile's parts and repeated for each in a stream."""
    return repeated(builder, builder.trunc(word, ir.IntType(tile.element.bits)), tile.stream_type.count)


@primitive
def keep_lanes(_: Any, tile: TileType, count: Any) -> Any:
    """The first `count` lanes of each stream, with zeros in the rest."""

    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        limit = _words(builder, tile, args[1])
        places = limit.type([limit.type.element(part // tile.element.parts) for part in range(limit.type.count)])
        mask = builder.sext(builder.icmp_signed("<", places, limit), limit.type)
        return cgutils.pack_array(
            builder, [_masked(builder, tile, each, mask) for each in streams_of(builder, args[0], tile)]
        )

    return tile(tile, types.int64), generate


@primitive
def sum_streams(_: Any, tile: TileType, live: Any) -> Any:
    """The sum of the first `live` streams, at least one. The rest are masked, since a weight of 0 would keep a NaN."""

    def masked(builder: Any, value: Any, stream: int, count: Any) -> Any:
        # A shift, not a comparison: LLVM would turn that into a branch for each stream.
        mask = builder.ashr(builder.sub(I64(stream), count), I64(63))
        return _masked(builder, tile, value, _words(builder, tile, mask))

    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        first, *rest = streams_of(builder, args[0], tile)
        terms = [masked(builder, value, stream, args[1]) for stream, value in enumerate(rest, 1)]
        total = reduce(lambda left, right: _add(builder, tile.element, left, right), [*terms, first])
        return cgutils.pack_array(builder, [total])

    return TileType(tile.element, 1, tile.lanes)(tile, types.int64), generate
