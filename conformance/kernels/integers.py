"""Formulas that serve integer kernels as well as floating-point ones."""

import numpy as np

from ..language import *


def in_integers() -> bool:
    return not format_of(arithmetic().dtype).floating


def one_of(first: Value, second: Value) -> Value:
    """Two results that are both right. An integer has no bound to hold both, so it is unspecified where they differ."""
    return open_at(first != second, first) if in_integers() else either(first, second)


def floating(x: Value) -> Value:
    """An integer as a kernel converts it, with one rounding."""
    return value(x.array.astype(np.float64)) if in_integers() else x


def scalar(number: Value) -> Value:
    """An attribute as the kernel takes it. For integers it is cut toward 0, and an infinity is the end of the range."""
    own = format_of(arithmetic().dtype)
    if own.floating or own.name == "bool":
        return number if own.floating else value(np.asarray(bool(number)))
    return value(int(number) if np.isfinite(number.array) else own.largest if number.array > 0 else own.lowest)


def fits(number: Value) -> Condition:
    """Whether an integer kernel's dtype holds it, once it is cut toward 0."""
    own, centre, radius = format_of(arithmetic().dtype), number.numbers, number.radius
    return Condition(np.asarray((centre - radius > own.lowest - 1) & (centre + radius < own.largest + 1)))


def cut(number: Value) -> Value:
    """In an integer kernel, cut toward 0. It is unspecified where it does not fit, or where rounding decides."""
    if not in_integers():
        return number
    whole = stepped(np.trunc, number)
    certain = fits(number).holds & (whole.radius < 0.5)
    return open_at(Condition(~certain), np.where(certain, whole.numbers, 0).astype(np.int64))


def floored(x: Value, y: Value) -> tuple[Value, Value]:
    """Python's divmod. Both are exact, but for one rounding where the dtype cannot hold them."""
    whole, rest = np.divmod(x.numbers, y.numbers)
    if in_integers():
        return value(np.asarray(whole)), value(np.asarray(rest))
    # The quotient comes from a subtraction and a division, whose errors it outlasts while it is this small.
    rules = arithmetic()
    large = np.abs(whole) * rules.roundoff > 1 / 16
    lost = rules.roundoff * np.nan_to_num(np.abs(rest), posinf=0) + rules.flushes * rules.accumulator.smallest_normal
    return about(whole, np.where(large, (x / y).radius, 0.0), np.isinf(whole)), about(rest, lost)


def quotient(x: Value, y: Value) -> Value:
    """x/y. Integers are cut toward 0, and a dividend that has overflowed leaves the quotient unspecified."""
    if not in_integers():
        return x / y
    top, bottom = x.numbers, np.where(y.numbers == 0, 1, y.numbers)
    whole = about((top - np.fmod(top, bottom)) // bottom, x.radius + y.radius)
    return open_at(Condition(top.astype(np.result_type(arithmetic().dtype, np.int32)) != top), whole)


def raised(x: Value, y: Value) -> Value:
    """x to the power y. In integers it wraps, and a negative power is cut toward 0."""
    if not in_integers():
        return power(x, y)
    base, exponent = x.numbers, y.numbers.astype(np.int64)
    whole = np.power(base, np.where(exponent < 0, exponent & 1, exponent))
    return value(np.where((exponent < 0) & (np.abs(base) != 1), 0, whole))
