"""What kernels are written in, beside numba.cuda itself: pointers, and packs of neighbouring elements.

A pack is a tuple in registers, and each operation emits LLVM.

A kernel gets an array of indices as a flat pointer, read with `pointer[i]`. It gets values as a pointer to packs,
each of one element or of 16 bytes, and holds a pack in its accumulator's type: float32 for the half types, and
otherwise the dtype itself. The operations below keep that type, where Numba's arithmetic would widen it, so one
source serves every dtype and width.

    load(packs, i), store(packs, i, pack)   one access, converting from or to the stored dtype
    zero(packs)                             a pack of zeros, like those that `load` gives
    plus(a, b), times(a, b)                 lane by lane; a pack of one element meets every lane. Bools add by or
    scaled(pack, factor)                    times a real number; integers and bools are never scaled
    fit(pack, packs)                        the pack, or the sum of its lanes where `packs` are single elements
    shared_packs(packs)                     the block's dynamic shared memory, as packs like these
    present(pointer)                        False for an absent or empty array
    take_ticket(counters, i)                adds one atomically, and gives the count before
    quotient(a, b)                          a // b for a >= 0 and b > 0, without the code for other signs
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from llvmlite import ir

from .arguments import PACK_BYTES

cuda: Any = import_module("numba.cuda")
types: Any = import_module("numba.cuda.types")
intrinsic: Any = import_module("numba.cuda.extending").intrinsic

device_function = cuda.jit(device=True, forceinline=True)

_I1, _I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (1, 8, 16, 32, 64))
_F32, _F64 = ir.FloatType(), ir.DoubleType()
_SHARED_SPACE = 3

#: By dtype name. Wrapping sums do not depend on the sign, so signed values share the kernels of unsigned ones.
ELEMENTS = {
    "float16": types.float16,
    "bfloat16": types.bfloat16,
    "float32": types.float32,
    "float64": types.float64,
    "bool": types.boolean,
    **{f"{sign}int{bits}": getattr(types, f"uint{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)},
}
_STORED = {
    types.float16: _I16,
    types.bfloat16: _I16,
    types.float32: _F32,
    types.float64: _F64,
    types.boolean: _I8,
    types.uint8: _I8,
    types.uint16: _I16,
    types.uint32: _I32,
    types.uint64: _I64,
}
_FLOATS = (types.float32, types.float64)


def held(packs: Any) -> Any:
    """The type in which a kernel holds one of these packs."""
    element = packs.dtype.dtype
    return types.UniTuple(types.float32 if element in (types.float16, types.bfloat16) else element, packs.dtype.count)


def _convert(builder: Any, instruction: str, registers: str, result: Any, value: Any) -> Any:
    # Numba's own half types convert through an external library, which would have to be linked.
    function = ir.InlineAsm(ir.FunctionType(result, [value.type]), f"{instruction} $0, $1;", registers)
    return builder.call(function, [value])


def _widen(builder: Any, element: Any, value: Any) -> Any:
    if element == types.float16:
        return _convert(builder, "cvt.f32.f16", "=f,h", _F32, value)
    if element == types.bfloat16:
        return builder.bitcast(builder.shl(builder.zext(value, _I32), _I32(16)), _F32)
    return builder.icmp_unsigned("!=", value, _I8(0)) if element == types.boolean else value


def _narrow(builder: Any, element: Any, value: Any) -> Any:
    if element == types.float16:
        return _convert(builder, "cvt.rn.f16.f32", "=h,f", _I16, value)
    if element == types.bfloat16:
        return _convert(builder, "cvt.rn.bf16.f32", "=h,f", _I16, value)
    return builder.zext(value, _I8) if element == types.boolean else value


class _Access:
    """One pack in memory, as words. Elements under 32 bits share a word: PTX has no vector of more than four."""

    def __init__(self, builder: Any, packs: Any, pointer: Any, index: Any) -> None:
        self.stored = _STORED[packs.dtype.dtype]
        width = packs.dtype.count
        self.bits = 32 if self.stored == _F32 else 64 if self.stored == _F64 else self.stored.width
        self.per_word = min(32 // self.bits, width) or 1
        self.word = ir.IntType(self.per_word * self.bits) if self.per_word > 1 else self.stored
        self.words = width // self.per_word
        self.type = ir.VectorType(self.word, self.words) if self.words > 1 else self.word
        self.alignment = min(PACK_BYTES, width * self.bits // 8)
        self.address = builder.gep(builder.bitcast(pointer, self.type.as_pointer()), [index], inbounds=True)


def lanes_of(builder: Any, pack: Any, width: int = 1) -> list[Any]:
    lanes = [builder.extract_value(pack, lane) for lane in range(pack.type.count)]
    return lanes * width if len(lanes) == 1 else lanes


def pack_of(builder: Any, lanes: list[Any]) -> Any:
    pack = ir.ArrayType(lanes[0].type, len(lanes))(ir.Undefined)
    for position, lane in enumerate(lanes):
        pack = builder.insert_value(pack, lane, position)
    return pack


def _add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b) if a.type in (_F32, _F64) else builder.or_(a, b) if a.type == _I1 else builder.add(a, b)


def _lane_by_lane(a: Any, b: Any, operation: Callable[[Any, Any, Any], Any]) -> Any:
    width = max(a.count, b.count)
    if a.dtype != b.dtype or not {a.count, b.count} <= {1, width}:
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(lanes_of(builder, values[0], width), lanes_of(builder, values[1], width), strict=True)
        return pack_of(builder, [operation(builder, left, right) for left, right in pairs])

    return types.UniTuple(a.dtype, width)(a, b), emit


@intrinsic
def load(typing: Any, packs: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        access = _Access(builder, packs, *values)
        loaded = builder.load(access.address, align=access.alignment)
        lanes = (
            [builder.extract_element(loaded, _I32(i)) for i in range(access.words)] if access.words > 1 else [loaded]
        )
        if access.per_word > 1:
            shifts = [access.word(place * access.bits) for place in range(access.per_word)]
            lanes = [builder.trunc(builder.lshr(word, shift), access.stored) for word in lanes for shift in shifts]
        return pack_of(builder, [_widen(builder, packs.dtype.dtype, lane) for lane in lanes])

    return held(packs)(packs, types.int64), emit


@intrinsic
def store(typing: Any, packs: Any, index: Any, pack: Any) -> Any:
    if pack != held(packs):
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        access = _Access(builder, packs, *values[:2])
        words = [_narrow(builder, packs.dtype.dtype, lane) for lane in lanes_of(builder, values[2])]
        if access.per_word > 1:
            lanes, words = words, [access.word(0)] * access.words
            for position, lane in enumerate(lanes):
                word, place = divmod(position, access.per_word)
                moved = builder.shl(builder.zext(lane, access.word), access.word(place * access.bits))
                words[word] = builder.or_(words[word], moved)
        whole = words[0]
        if access.words > 1:
            whole = access.type(ir.Undefined)
            for position, word in enumerate(words):
                whole = builder.insert_element(whole, word, _I32(position))
        builder.store(whole, access.address, align=access.alignment)
        return context.get_dummy_value()

    return types.void(packs, types.int64, pack), emit


@intrinsic
def zero(typing: Any, packs: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.get_constant_null(signature.return_type)

    return held(packs)(packs), emit


@intrinsic
def plus(typing: Any, a: Any, b: Any) -> Any:
    return _lane_by_lane(a, b, _add)


@intrinsic
def times(typing: Any, a: Any, b: Any) -> Any:
    return _lane_by_lane(a, b, ir.IRBuilder.fmul) if a.dtype in _FLOATS else None


@intrinsic
def scaled(typing: Any, pack: Any, factor: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if pack.dtype not in _FLOATS:
            return values[0]
        by = context.cast(builder, values[1], factor, pack.dtype)
        return pack_of(builder, [builder.fmul(lane, by) for lane in lanes_of(builder, values[0])])

    return pack(pack, factor), emit


@intrinsic
def fit(typing: Any, pack: Any, packs: Any) -> Any:
    if packs.dtype.count not in (1, pack.count):
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = lanes_of(builder, values[0])
        while len(lanes) > packs.dtype.count:
            lanes = [_add(builder, a, b) for a, b in zip(lanes[::2], lanes[1::2], strict=True)]
        return pack_of(builder, lanes)

    return types.UniTuple(pack.dtype, packs.dtype.count)(pack, packs), emit


@intrinsic
def shared_packs(typing: Any, packs: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # cuda.shared.array aligns no dtype to more than 8 bytes.
        name = f"shared_packs_{len(builder.module.globals)}"
        shared: Any = ir.GlobalVariable(builder.module, ir.ArrayType(_I8, 0), name, _SHARED_SPACE)
        shared.linkage, shared.align = "external", PACK_BYTES
        return builder.bitcast(builder.addrspacecast(shared, _I8.as_pointer()), values[0].type)

    return packs(packs), emit


@intrinsic
def present(typing: Any, pointer: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.icmp_unsigned("!=", values[0], values[0].type(None))

    return types.boolean(pointer), emit


@intrinsic
def take_ticket(typing: Any, counters: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.atomic_rmw("add", builder.gep(values[0], [values[1]]), _I64(1), "monotonic")

    return types.int64(types.CPointer(types.int64), types.int64), emit


@intrinsic
def quotient(typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.udiv(*values)

    return types.int64(types.int64, types.int64), emit
