"""Formulas over packs, written as plain Python that emits LLVM. The mathematical functions are libdevice's own.

    formula(function)(packs, numbers)   function(*packs, *numbers), lane by lane, as a tuple of its results
    converted(pack, packs)              in the type and the width that `packs` hold. Integers are signed
    highest(pack, packs)                as `fit`, with the largest lane in place of the sum

A constant takes the type of what it meets, so float32 never becomes float64.
"""

from collections.abc import Callable
from functools import partial, reduce
from importlib import import_module
from typing import Any

from llvmlite import ir

from .packs import held, intrinsic, lanes_of, pack_of, types

_cgutils: Any = import_module("numba.cuda.cgutils")

_I1, _I64, _F32, _F64 = ir.IntType(1), ir.IntType(64), ir.FloatType(), ir.DoubleType()
_TYPES = {_I1: types.boolean, _F32: types.float32, _F64: types.float64}
_TYPES |= {ir.IntType(bits): getattr(types, f"uint{bits}") for bits in (8, 16, 32, 64)}
_IR = {numba: llvm for llvm, numba in _TYPES.items()} | {types.int64: _I64}


def _operator(real: str, whole: str, swapped: bool = False) -> Callable[["_Lane", Any], "_Lane"]:
    def apply(self: "_Lane", other: Any) -> "_Lane":
        operands = (self.value, self.like(other))[:: -1 if swapped else 1]
        return _Lane(self.builder, getattr(self.builder, real if self.real else whole)(*operands))

    return apply


def _comparison(symbol: str) -> Callable[["_Lane", Any], "_Lane"]:
    def apply(self: "_Lane", other: Any) -> "_Lane":
        builder = self.builder
        if self.real:
            compare = builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered
            return _Lane(builder, compare(symbol, self.value, self.like(other)))
        theirs = _cast(builder, other.value, _I64) if isinstance(other, _Lane) else _I64(other)
        return _Lane(builder, builder.icmp_signed(symbol, _cast(builder, self.value, _I64), theirs))

    return apply


class _Lane:
    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value, self.real = builder, value, value.type in (_F32, _F64)

    def like(self, other: Any) -> Any:
        return other.value if isinstance(other, _Lane) else self.value.type(float(other) if self.real else other)

    __add__ = __radd__ = _operator("fadd", "add")
    __mul__ = __rmul__ = _operator("fmul", "mul")
    __sub__, __rsub__ = _operator("fsub", "sub"), _operator("fsub", "sub", swapped=True)
    __truediv__, __rtruediv__ = _operator("fdiv", ""), _operator("fdiv", "", swapped=True)
    __and__, __or__ = _operator("", "and_"), _operator("", "or_")
    __lt__, __gt__ = map(_comparison, ("<", ">"))

    def __eq__(self, other: object) -> Any:
        return _comparison("==")(self, other)

    def __ne__(self, other: object) -> Any:
        return _comparison("!=")(self, other)

    def __neg__(self) -> "_Lane":
        # NVVM's dialect has no fneg.
        return -0.0 - self


def where(condition: _Lane, chosen: Any, otherwise: Any) -> _Lane:
    like = chosen if isinstance(chosen, _Lane) else otherwise
    return _Lane(like.builder, like.builder.select(condition.value, like.like(chosen), like.like(otherwise)))


def _library(name: str, x: _Lane) -> _Lane:
    kind = x.value.type
    declared = ir.FunctionType(kind, [kind]), f"__nv_{name}{'f' * (kind == _F32)}"
    return _Lane(x.builder, x.builder.call(_cgutils.get_or_insert_function(x.builder.module, *declared), [x.value]))


exp, log, erf, tanh, sqrt = (partial(_library, name) for name in ("exp", "log", "erf", "tanh", "sqrt"))
# Of half turns, since libdevice reduces large radians in local memory.
sinpi, cospi = (partial(_library, name) for name in ("sinpi", "cospi"))


def _cast(builder: Any, value: Any, target: Any) -> Any:
    source, reals = value.type, (_F32, _F64)
    if source == target:
        return value
    if target == _I1:
        return (_Lane(builder, value) != 0).value
    if source in reals:
        if target in reals:
            return (builder.fpext if target == _F64 else builder.fptrunc)(value, target)
        # Only uint64 holds such a number.
        large = builder.fcmp_ordered(">=", value, source(2.0**63))
        return _cast(builder, builder.select(large, builder.fptoui(value, _I64), builder.fptosi(value, _I64)), target)
    if target in reals:
        return (builder.uitofp if source == _I1 else builder.sitofp)(value, target)
    widen = builder.zext if source == _I1 else builder.sext
    return (builder.trunc if target.width < source.width else widen)(value, target)


def formula(function: Callable[..., Any]) -> Callable[..., Any]:
    def run(builder: Any, values: list[Any]) -> list[Any]:
        results = function(*(_Lane(builder, each) for each in values))
        return [each.value for each in (results if isinstance(results, tuple) else [results])]

    def apply(typing: Any, packs: Any, numbers: Any) -> Any:
        width = max((each.count for each in packs), default=1)
        # A run into a module that is thrown away gives the types of the results.
        trial = ir.IRBuilder(ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), []), "trial").append_basic_block())
        results = run(trial, [_IR[each](None) for each in (*(pack.dtype for pack in packs), *numbers)])

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = [
                lanes_of(builder, each, width) for each in _cgutils.unpack_tuple(builder, values[0], len(packs))
            ]
            fixed = _cgutils.unpack_tuple(builder, values[1], len(numbers))
            lanes = [run(builder, [*(each[lane] for each in operands), *fixed]) for lane in range(width)]
            return context.make_tuple(
                builder, signature.return_type, [pack_of(builder, list(each)) for each in zip(*lanes, strict=True)]
            )

        return types.BaseTuple.from_types([types.UniTuple(_TYPES[each.type], width) for each in results])(
            packs, numbers
        ), emit

    return intrinsic(apply)


@intrinsic
def converted(typing: Any, pack: Any, packs: Any) -> Any:
    target = held(packs)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = lanes_of(builder, values[0], target.count)
        return pack_of(builder, [_cast(builder, each, _IR[target.dtype]) for each in lanes])

    return target(pack, packs), emit


@intrinsic
def highest(typing: Any, pack: Any, packs: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if packs.dtype.count == pack.count:
            return values[0]
        lanes = (_Lane(builder, each) for each in lanes_of(builder, values[0]))
        return pack_of(builder, [reduce(lambda a, b: where(b > a, b, a), lanes).value])

    return types.UniTuple(pack.dtype, packs.dtype.count)(pack, packs), emit
