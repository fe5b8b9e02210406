"""Division by a fixed extent as a multiplication and a shift (Granlund and Montgomery), exact below 2^63."""

from typing import Any

from llvmlite import ir
from numba import types

from .pointers import I64, primitive


def reciprocal(divisor: int) -> tuple[int, int]:
    """The multiplier, as the int64 that has its bits, and the shift. An extent of 0 is never divided by."""
    divisor = max(divisor, 1)
    shift = (divisor - 1).bit_length()
    return (1 << 63 + shift) // divisor + 1 - (1 << 64), shift


@primitive
def divide(_: Any, dividend: Any, multiplier: Any, shift: Any) -> Any:
    def generate(_: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(builder.zext(builder.shl(args[0], I64(1)), wide), builder.zext(args[1], wide))
        return builder.lshr(builder.trunc(builder.lshr(product, wide(64)), I64), args[2])

    return types.int64(types.int64, types.int64, types.int64), generate
