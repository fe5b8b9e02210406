"""Loads and stores of 16 floats, for loops that treat the end of a row like the rest of it.

`left` is how many elements remain. Where it is under 16 the access is masked, and the other lanes read as 0.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..dtypes import DTYPES, HALF
from . import halves
from .elements import Element, Kind
from .jit import Bytes, Values, inline
from .pointers import CACHE_LINE, I8, I32, I64, PointerType, address, copy_bytes, prefetch, primitive
from .tiles import TileType, repeated, streams_of

#: A cache line of float32: one register of AVX-512, or two of AVX2, whose latencies then overlap.
LANES = 16
FOUR = 4 * LANES
#: The dtypes that these loops serve.
FLOATS = tuple(DTYPES[name] for name in ("float32", *HALF))
#: Larger outputs are stored past the caches, which saves reading their old lines: a third of a copy's time on a Zen 3.
FAR_BYTES = 16 << 20
_AHEAD_BYTES = 2048

_TILE, _FOUR = (TileType(Element(Kind.FLOAT, 32), streams, LANES) for streams in (1, 4))


def _below(builder: Any, limit: Any, count: int) -> Any:
    places = ir.VectorType(I32, count)(list(map(I32, range(count))))
    return builder.icmp_signed("<", places, repeated(builder, builder.trunc(limit, I32), count))


def _masked(builder: Any, target: Any, left: Any, value: Any, loads: bool) -> Any:
    """Stores the first lanes of `value`, or loads them into it."""
    stored, mask = value.type, _below(builder, left, value.type.count)
    arguments = [target, I32(1), mask, value] if loads else [value, target, I32(1), mask]
    declared = ir.FunctionType(stored if loads else ir.VoidType(), [each.type for each in arguments])
    name = f"llvm.masked.{'load' if loads else 'store'}.v{stored.count}{stored.element.intrinsic_name}.p0"
    return builder.call(cgutils.get_or_insert_function(builder.module, declared, name), arguments)


def _end(builder: Any, target: Any, left: Any, slot: Any, loads: bool) -> None:
    """Between a row's end and `slot`. AVX2 cannot mask 16 bits, so halves go in pairs, and an odd one alone."""
    value = builder.load(slot)
    stored, halved = value.type, value.type.element == ir.IntType(16)
    words = ir.VectorType(I32, LANES // 2) if halved else stored
    count = builder.ashr(left, I64(int(halved)))
    result = _masked(builder, builder.bitcast(target, words.as_pointer()), count, builder.bitcast(value, words), loads)
    if loads:
        builder.store(value := builder.bitcast(result, stored), slot)
    if not halved:
        return
    with builder.if_then(builder.icmp_signed("==", builder.srem(left, I64(2)), I64(1))):
        place = builder.sub(left, I64(1))
        last = builder.gep(builder.bitcast(target, stored.element.as_pointer()), [place])
        if loads:
            builder.store(builder.insert_element(value, builder.load(last), place), slot)
        else:
            builder.store(builder.extract_element(value, place), last)


@primitive
def take(_: Any, pointer: PointerType, at: Any, left: Any) -> Any:
    """Half precision is widened, and bytes are converted."""
    kind, stored = pointer.element.kind, ir.VectorType(pointer.element.part_type, LANES)

    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        source, slot = address(builder, pointer, args[0], args[1], stored), cgutils.alloca_once(builder, stored)
        whole = builder.icmp_signed(">=", args[2], I64(LANES))
        with builder.if_else(whole, likely=True) as (body, end):
            with body:
                builder.store(builder.load(source, align=1), slot)
            with end:
                builder.store(stored(None), slot)
                _end(builder, source, args[2], slot, loads=True)
        value = builder.load(slot)
        if kind is not Kind.FLOAT:
            value = (
                builder.uitofp(value, _TILE.stream_type) if kind is Kind.INTEGER else halves.widen(builder, kind, value)
            )
        return cgutils.pack_array(builder, [value])

    return _TILE(pointer, types.int64, types.int64), generate


def store_vector(builder: Any, value: Any, target: Any, far: Any, size: int) -> None:
    aligned = builder.icmp_unsigned("==", builder.and_(builder.ptrtoint(target, I64), I64(size - 1)), I64(0))
    with builder.if_else(builder.and_(far, aligned)) as (past_the_caches, usual):
        with past_the_caches:
            builder.store(value, target, align=size).set_metadata("nontemporal", builder.module.add_metadata([I32(1)]))
            # Or LLVM would merge the two stores, and drop the mark.
            builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        with usual:
            builder.store(value, target, align=1)


@primitive
def put(_: Any, pointer: PointerType, at: Any, left: Any, tile: TileType, far: Any) -> Any:
    """`far` says that nothing will read it soon. The atomic ticket that follows each task publishes such stores."""
    kind, stored = pointer.element.kind, ir.VectorType(pointer.element.part_type, LANES)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        [value], target = streams_of(builder, args[3], tile, _TILE), address(builder, pointer, args[0], args[1], stored)
        if kind is not Kind.FLOAT:
            value = builder.fptoui(value, stored) if kind is Kind.INTEGER else halves.narrow(builder, kind, value)
        with builder.if_else(builder.icmp_signed(">=", args[2], I64(LANES)), likely=True) as (body, end):
            with body:
                store_vector(builder, value, target, args[4], LANES * pointer.element.size)
            with end:
                _end(builder, target, args[2], cgutils.alloca_once_value(builder, value), loads=False)
        return context.get_dummy_value()

    return types.none(pointer, types.int64, types.int64, tile, types.boolean), generate


@primitive
def full(_: Any, number: Any) -> Any:
    """A number, or a tile of one element, in every lane."""

    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(number, TileType):
            return cgutils.pack_array(builder, streams_of(builder, args[0], number, _TILE))
        return cgutils.pack_array(builder, [repeated(builder, builder.fptrunc(args[0], ir.FloatType()), LANES)])

    return _TILE(number if isinstance(number, TileType) else types.float64), generate


@primitive
def _ahead(_: Any, pointer: PointerType) -> Any:
    return pointer(pointer), lambda _, builder, __, args: builder.gep(args[0], [I64(_AHEAD_BYTES)])


@inline
def draw(source: Values, at: int, left: int) -> Any:
    """`take`, from a stream that comes from memory."""
    prefetch(_ahead(source + at))
    return take(source, at, left)


@primitive
def _stacked(_: Any, vectors: Any) -> Any:
    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.pack_array(builder, [builder.extract_value(args[0], [at, 0]) for at in range(4)])

    return _FOUR(vectors), generate


@primitive
def _unstacked(_: Any, four: TileType) -> Any:
    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = streams_of(builder, args[0], four, _FOUR)
        return cgutils.pack_array(builder, [cgutils.pack_array(builder, [each]) for each in vectors])

    return types.UniTuple(_TILE, 4)(four), generate


@inline
def take_four(source: Values, at: int) -> Any:
    """Neighbouring whole vectors, as one tile for a long formula."""
    first, second = take(source, at, LANES), take(source, at + LANES, LANES)
    return _stacked((first, second, take(source, at + 2 * LANES, LANES), take(source, at + 3 * LANES, LANES)))


@inline
def draw_four(source: Values, at: int) -> Any:
    """`take_four`, from a stream that comes from memory."""
    for place in range(at, at + FOUR, LANES):
        prefetch(_ahead(source + place))
    return take_four(source, at)


@inline
def put_four(target: Values, at: int, four: Any, far: bool) -> None:
    first, second, third, fourth = _unstacked(four)
    put(target, at, LANES, first, far)
    put(target, at + LANES, LANES, second, far)
    put(target, at + 2 * LANES, LANES, third, far)
    put(target, at + 3 * LANES, LANES, fourth, far)


@inline
def four_of(one: Any) -> Any:
    return _stacked((one, one, one, one))


@primitive
def _move_line(_: Any, target: PointerType, source: PointerType, far: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        to, start = (builder.bitcast(each, ir.VectorType(I64, CACHE_LINE // 8).as_pointer()) for each in args[:2])
        store_vector(builder, builder.load(start, align=1), to, args[2], CACHE_LINE)
        return context.get_dummy_value()

    return types.none(target, source, types.boolean), generate


@primitive
def as_bytes(_: Any, pointer: PointerType) -> Any:
    return PointerType(Element(Kind.INTEGER, I8.width))(pointer), lambda _, __, ___, args: args[0]


@inline
def move(target: Bytes, source: Bytes, count: int, far: bool, coming: Bytes) -> None:
    """Copy `count` bytes, and start loading as many from `coming`."""
    at = 0
    while at <= count - CACHE_LINE:
        prefetch(coming + at)
        _move_line(target + at, source + at, far)
        at += CACHE_LINE
    if at < count:
        copy_bytes(target + at, source + at, count - at)
