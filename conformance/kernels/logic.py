"""Comparisons, tests, logic on truth values and on bits, and selection."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..language import *
from .registered import SMALL, WIDE

_FEW, _BITS = (*REAL, "int32", "int64"), ("int8", "uint8", "int16", "int32", "int64")
_EVERY, _TRUTHS = WIDE + SMALL + COMPLEX + HALF, (*WIDE, *COMPLEX, "bool", "int8")
_ORDER = "False at NaN. Complex numbers are ordered by their real parts, and then by their imaginary ones."


def _of_two(name: str, function: Callable[..., Any], dtypes: tuple[str, ...], summary: str, **out: Any) -> Definition:
    def reference(x: Value, y: Value) -> Value:
        return exactly(function, x, y)

    reference.__doc__ = summary
    return kernel(Broadcasting(), dtypes, name=name, **out)(reference)


def _of_one(name: str, function: Callable[..., Any], dtypes: tuple[str, ...], summary: str, **out: Any) -> Definition:
    def reference(x: Value) -> Value:
        return exactly(function, x)

    reference.__doc__ = summary
    return kernel(Pointwise(), dtypes, name=name, **out)(reference)


TABLE = [
    _of_two("equal", np.equal, _EVERY, "x = y. NaN equals nothing, and −0 equals 0.", out="bool"),
    _of_two("not_equal", np.not_equal, _EVERY, "x ≠ y, which is true at NaN.", out="bool"),
    _of_two("less_than", np.less, _EVERY, f"x < y. {_ORDER}", out="bool"),
    _of_two("less_equal", np.less_equal, _EVERY, f"x ≤ y. {_ORDER}", out="bool"),
    _of_two("greater_than", np.greater, _EVERY, f"x > y. {_ORDER}", out="bool"),
    _of_two("greater_equal", np.greater_equal, _EVERY, f"x ≥ y. {_ORDER}", out="bool"),
    _of_one("isnan", np.isnan, _FEW + COMPLEX + HALF, "Whether x, or either part of it, is NaN.", out="bool"),
    _of_one("isinf", np.isinf, WIDE + COMPLEX + HALF + _BITS[:2], "Whether x, or either part, is ±∞.", out="bool"),
    _of_one("isfinite", np.isfinite, _FEW + COMPLEX + HALF, "Whether no part of x is ±∞ or NaN.", out="bool"),
    _of_one("logical_not", np.logical_not, _TRUTHS, "Whether x is 0.", out="bool"),
    _of_two("logical_and", np.logical_and, _TRUTHS, "Whether neither is 0.", out="bool"),
    _of_two("logical_or", np.logical_or, _TRUTHS, "Whether either is not 0.", out="bool"),
    _of_two("logical_xor", np.logical_xor, _TRUTHS, "Whether just one is 0.", out="bool"),
    _of_one("bitwise_not", np.invert, (*_BITS, "bool"), "Each bit of x inverted."),
    _of_two("bitwise_and", np.bitwise_and, (*_BITS, "bool"), "The bits that both have."),
    _of_two("bitwise_or", np.bitwise_or, (*_BITS, "bool"), "The bits that either has."),
    _of_two("bitwise_xor", np.bitwise_xor, (*_BITS, "bool"), "The bits that just one has."),
]

_SHIFT = Integers(-2, 66)


@kernel(Broadcasting(), _BITS, y=_SHIFT, is_arithmetic=INERT)
def bitwise_left_shift(x: Value, y: Value, is_arithmetic: bool = True) -> Value:
    """x·2^y, which wraps. A y that is negative, or not below the dtype's width, gives 0."""
    return exactly(np.left_shift, x, y)


@kernel(Broadcasting(), _BITS, y=_SHIFT)
def bitwise_right_shift(x: Value, y: Value, is_arithmetic: bool = True) -> Value:
    """x shifted down by y bits, filled with its sign or with zeros. A negative y shifts every bit out."""
    if is_arithmetic:
        return exactly(np.right_shift, x, y)
    unsigned = f"u{x.array.itemsize}"
    return exactly(lambda bits, by: (bits.view(unsigned) >> by.view(unsigned)).view(bits.dtype), x, y)


@kernel(Pointwise(), (*_FEW, *COMPLEX, "bool"), polynomial=True, condition="bool")
def where_(condition: Value, x: Value, y: Value) -> Value:
    """x where the condition holds, and otherwise y. All three have one shape."""
    return exactly(np.where, condition, x, y)


@gradient(where_, "x_grad y_grad", x=UNREAD, y=UNREAD)
def where_grad(condition: Value, x: Value, y: Value, out_grad: Value) -> tuple[Value, ...]:
    """out_grad goes to the operand that was taken. The other gets 0, whatever out_grad is."""
    return where(condition.array, out_grad, 0), where(condition.array, 0, out_grad)
