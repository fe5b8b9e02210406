"""Kernels see an array as a pointer to its first element, and None as a null one.

So rank, signedness and writability add no signature, float16 compiles, and no call pays for a view or a reshape.
`p + i` moves a pointer by elements, `if p:` tests for None, and `p[i]` reads or writes an index as an int64.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, intrinsic, lower_builtin, models, register_model, type_callable, unbox

from .elements import Element, Kind

I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
CACHE_LINE = 64


def primitive(define: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's `intrinsic`, whose callers leave out the first parameter."""
    return intrinsic(prefer_literal=True)(define)


class PointerType(types.Type):
    def __init__(self, element: Element) -> None:
        self.element = element
        super().__init__(f"pointer_{element}")


@register_model(PointerType)
class _PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, pointer: PointerType) -> None:
        super().__init__(manager, pointer, I8.as_pointer())


@unbox(PointerType)
def _unbox(pointer: PointerType, array: Any, c: Any) -> NativeValue:
    # Numba's array structure: four words, the data, then a shape and strides of at most 64 axes.
    words = cgutils.alloca_once(c.builder, I8.as_pointer(), size=5 + 2 * 64)
    data = c.builder.gep(words, [I32(4)])
    c.builder.store(I8.as_pointer()(None), data)
    refused = c.builder.and_(
        c.builder.icmp_unsigned("!=", array, c.pyapi.borrow_none()),
        cgutils.is_not_null(c.builder, c.pyapi.numba_array_adaptor(array, c.builder.bitcast(words, I8.as_pointer()))),
    )
    with c.builder.if_then(refused, likely=False):
        c.pyapi.err_set_string("PyExc_TypeError", "the cpu backend takes C-contiguous NumPy arrays")
    return NativeValue(c.builder.load(data), is_error=refused)


def address(builder: Any, pointer: PointerType, base: Any, offset: Any, target: ir.Type) -> Any:
    """A pointer to `target`, `offset` elements after `base`."""
    moved = builder.gep(base, [builder.mul(offset, I64(pointer.element.size))])
    return builder.bitcast(moved, target.as_pointer())


def _indexes(pointer: Any, offset: Any) -> bool:
    return isinstance(pointer, PointerType) and types.unliteral(offset) in (types.int64, types.uint64)


def _holds_indices(pointer: Any, offset: Any) -> bool:
    return _indexes(pointer, offset) and pointer.element.kind is Kind.INTEGER


@type_callable(operator.add)
def _type_move(_: Any) -> Any:
    return lambda pointer, offset: pointer if _indexes(pointer, offset) else None


@lower_builtin(operator.add, PointerType, types.Integer)
def _move(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    return address(builder, signature.args[0], args[0], args[1], I8)


@type_callable(bool)
def _type_present(_: Any) -> Any:
    return lambda pointer: types.boolean if isinstance(pointer, PointerType) else None


@lower_builtin(bool, PointerType)
def _present(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.is_not_null(builder, args[0])


@type_callable(operator.getitem)
def _type_get(_: Any) -> Any:
    return lambda pointer, offset: types.int64 if _holds_indices(pointer, offset) else None


@lower_builtin(operator.getitem, PointerType, types.Integer)
def _get(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer = signature.args[0]
    return builder.sext(builder.load(address(builder, pointer, args[0], args[1], pointer.element.part_type)), I64)


@type_callable(operator.setitem)
def _type_set(_: Any) -> Any:
    return lambda pointer, offset, value: types.none if _holds_indices(pointer, offset) else None


@lower_builtin(operator.setitem, PointerType, types.Integer, types.Integer)
def _set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer = signature.args[0]
    stored = pointer.element.part_type
    builder.store(builder.trunc(args[2], stored), address(builder, pointer, args[0], args[1], stored))
    return context.get_dummy_value()


@primitive
def item_size(_: Any, pointer: PointerType) -> Any:
    return types.int64(pointer), lambda *_: I64(pointer.element.size)


@primitive
def copy_bytes(_: Any, target: PointerType, source: PointerType, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], args[2], 1)
        return context.get_dummy_value()

    return types.none(target, source, types.int64), generate


def emit_prefetch(builder: Any, place: Any) -> None:
    declared = ir.FunctionType(ir.VoidType(), [I8.as_pointer(), I32, I32, I32])
    function = cgutils.get_or_insert_function(builder.module, declared, "llvm.prefetch.p0")
    for_reading, into_all_levels, as_data = I32(0), I32(3), I32(1)
    builder.call(function, [builder.bitcast(place, I8.as_pointer()), for_reading, into_all_levels, as_data])


@primitive
def prefetch(_: Any, pointer: PointerType) -> Any:
    """Start loading a cache line. Any address will do: a prefetch never faults."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        emit_prefetch(builder, args[0])
        return context.get_dummy_value()

    return types.none(pointer), generate
