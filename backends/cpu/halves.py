"""LLVM IR that converts vectors between float32 and the bits of float16 or bfloat16.

It is integer arithmetic because LLVM's own conversions call a runtime library on machines that lack the instruction.
"""

from typing import Any

from llvmlite import ir

from .elements import Kind

_INFINITY = 0x7F800000
#: Subtracted from float32's exponent field, it gives float16's.
_REBIAS = (127 - 15) << 23


class _Bits:
    """Shorthand for vectors of `count` float32 bit patterns."""

    def __init__(self, builder: Any, count: int) -> None:
        self.builder = builder
        self.words = ir.VectorType(ir.IntType(32), count)
        self.floats = ir.VectorType(ir.FloatType(), count)

    def word(self, value: int) -> Any:
        return self.words([ir.IntType(32)(value)] * self.words.count)

    def apply(self, operation: str, left: Any, right: int) -> Any:
        return getattr(self.builder, operation)(left, self.word(right))

    def apply_as_floats(self, operation: str, left: Any, right: int) -> Any:
        operands = (self.builder.bitcast(each, self.floats) for each in (left, self.word(right)))
        return self.builder.bitcast(getattr(self.builder, operation)(*operands), self.words)

    def where(self, value: Any, comparison: str, limit: int, chosen: Any, otherwise: Any) -> Any:
        return self.builder.select(self.builder.icmp_signed(comparison, value, self.word(limit)), chosen, otherwise)

    def round_off(self, value: Any, bits: int) -> Any:
        """Drop the low `bits`, rounding to nearest and ties to even."""
        odd = self.apply("and_", self.apply("lshr", value, bits), 1)
        return self.apply("lshr", self.builder.add(self.apply("add", value, (1 << bits - 1) - 1), odd), bits)


def widen(builder: Any, kind: Kind, halves: Any) -> Any:
    bits = _Bits(builder, halves.type.count)
    word = builder.zext(halves, bits.words)
    if kind is Kind.BFLOAT16:
        return builder.bitcast(bits.apply("shl", word, 16), bits.floats)
    magnitude = bits.apply("and_", word, 0x7FFF)
    normal = bits.apply("add", bits.apply("shl", magnitude, 13), _REBIAS)
    # A subnormal is given the leading one of the smallest normal, which is then subtracted.
    subnormal = bits.apply_as_floats("fsub", bits.apply("add", normal, 1 << 23), _REBIAS + (1 << 23))
    result = bits.where(magnitude, "<", 0x0400, subnormal, normal)
    result = bits.where(magnitude, ">=", 0x7C00, bits.apply("or_", normal, _INFINITY), result)
    sign = bits.apply("shl", bits.apply("and_", word, 0x8000), 16)
    return builder.bitcast(builder.or_(result, sign), bits.floats)


def narrow(builder: Any, kind: Kind, floats: Any) -> Any:
    bits = _Bits(builder, floats.type.count)
    word = builder.bitcast(floats, bits.words)
    halves = ir.VectorType(ir.IntType(16), floats.type.count)
    if kind is Kind.BFLOAT16:
        rounded = builder.select(
            builder.fcmp_unordered("uno", floats, floats), bits.word(0x7FC0), bits.round_off(word, 16)
        )
        return builder.trunc(rounded, halves)
    magnitude = bits.apply("and_", word, 0x7FFFFFFF)
    # float32's ulp at 0.5 is float16's smallest subnormal, so adding 0.5 does the rounding.
    half = 0x3F000000
    subnormal = bits.apply("sub", bits.apply_as_floats("fadd", magnitude, half), half)
    normal = bits.round_off(bits.apply("sub", magnitude, _REBIAS), 13)
    result = bits.where(magnitude, "<", _REBIAS + (1 << 23), subnormal, normal)
    result = bits.where(magnitude, ">=", _REBIAS + (31 << 23), bits.word(0x7C00), result)
    result = bits.where(magnitude, ">", _INFINITY, bits.word(0x7E00), result)
    sign = bits.apply("and_", bits.apply("lshr", word, 16), 0x8000)
    return builder.trunc(builder.or_(result, sign), halves)
