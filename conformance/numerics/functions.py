"""The functions of a reference that choose between values, or say what else is right."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from ...backends.dtypes import Numbers, format_of, native
from ...backends.tensors import Shape
from .arithmetic import arithmetic
from .balls import Ball, hull, is_nil, through
from .values import Condition, Operand, Value, value, widened

# No product of a few factors below this size comes near the ends of float32's range.
_ORDINARY = 2.0**16
_PARTS = (np.real, np.imag)


def where(condition: Condition | np.ndarray | np.bool_, then: Operand, otherwise: Operand) -> Value:
    """Each element from one side, so that the other's NaN does not reach it."""
    test = condition if isinstance(condition, Condition) else Condition(np.asarray(condition))
    first, second = value(then), value(otherwise)
    if first.exact is not None and second.exact is not None and not np.any(test.unsure):
        return Value.of_array(np.where(test.holds, *_alike([first.exact, second.exact])), verbatim=False)

    if not np.any(test.unsure) and (test.holds.all() or not test.holds.any()):
        # The side that is taken stays a polynomial, if it is one.
        shape = np.broadcast_shapes(test.holds.shape, first.shape, second.shape)
        taken = (first if test.holds.any() else second).broadcast_to(shape)
        return taken if taken.exact is None else Value.of_array(taken.exact, verbatim=False)

    def picked(holds: np.ndarray) -> Ball:
        one, other = first.ball, second.ball
        pairs = ((one.radius, other.radius), (one.spill, other.spill))
        rest = (a if is_nil(a) and is_nil(b) else np.where(holds, a, b) for a, b in pairs)
        return Ball(np.where(holds, one.centre, other.centre), *rest)

    chosen = picked(test.holds)
    return Value.of_ball(hull(chosen, picked(test.holds ^ test.unsure)) if np.any(test.unsure) else chosen)


def _alike(arrays: Sequence[np.ndarray]) -> list[np.ndarray]:
    """In the dtype of the largest where that holds them all, and otherwise in a wide one."""
    dtype = max(arrays, key=lambda array: (array.ndim, array.dtype == arithmetic().dtype)).dtype
    if not all(_holds(dtype, each) for each in arrays):
        dtype = np.result_type(*((widened(each) if format_of(each.dtype).foreign else each).dtype for each in arrays))
    return [array if array.dtype == dtype else native(array).astype(dtype) for array in arrays]


def _holds(dtype: np.dtype, array: np.ndarray) -> bool:
    if array.dtype == dtype or array.dtype.kind == "c":
        return array.dtype == dtype
    array = native(array)
    return np.array_equal(np.real(array.astype(dtype)).astype(array.dtype), array, equal_nan=array.dtype.kind == "f")


def exactly(function: Callable[..., Any], *operands: Value) -> Value:
    """A NumPy function of exact numbers that does not round. A kernel must give its result bit for bit."""
    arrays, rules = [each.array for each in operands], arithmetic()
    result = Value.of_array(np.asarray(function(*arrays)))
    if not (rules.flushes and format_of(rules.dtype).numbers is Numbers.REAL):
        return result
    least = format_of(rules.dtype).smallest_normal
    flushed = (np.where(np.abs(each) < least, each * 0, each).astype(each.dtype) for each in arrays)
    return either(result, np.asarray(function(*flushed)))


def stepped(function: Callable[[Any], Any], operand: Value) -> Value:
    """A step function such as `np.rint`, of each part. Where rounding decides the step, either will do."""
    if operand.array.dtype.kind == "c":
        ball = operand.ball
        parts = (Ball(part(ball.centre), ball.radius, ball.spill) for part in _PARTS)
        real, imag = (stepped(function, Value.of_ball(part)).ball for part in parts)
        return Value.of_ball(Ball(real.centre + 1j * imag.centre, real.radius + imag.radius, real.spill | imag.spill))
    return Value.of_ball(through(function, operand.ball, 0, -np.inf, np.inf))


def real(operand: Value) -> Value:
    if operand.exact is not None:
        return Value.of_array(np.asarray(np.real(operand.exact)), verbatim=False)
    return Value.of_ball(Ball(np.real(operand.ball.centre), operand.ball.radius, operand.ball.spill))


def isnan(operand: Operand) -> Condition:
    return Condition(np.isnan(value(operand).ball.centre))


def maximum(x: Operand, y: Operand) -> Value:
    """NaN wins."""
    return where((value(x) > y) | isnan(x), x, y)


def minimum(x: Operand, y: Operand) -> Value:
    return where((value(x) < y) | isnan(x), x, y)


def clamped(x: Operand, low: Operand, high: Operand) -> Value:
    return minimum(maximum(x, low), high)


def open_at(condition: Condition, result: Operand) -> Value:
    """Unspecified where the condition holds."""
    return where(condition, unspecified(), result)


def either(first: Operand, *others: "Operand | Callable[[], Operand]") -> Value:
    """Several formulas that are in common use. The first is the reference, and the widest bound holds.

    One that is costly may be given as a function, which is called only where the bound is wanted.
    """
    if not arithmetic().widens:
        shapes = (value(each).shape for each in (first, *others) if not callable(each))
        return Value.of_ball(value(first).ball).broadcast_to(np.broadcast_shapes(*shapes))
    return Value.of_ball(hull(value(first).ball, *(value(each() if callable(each) else each).ball for each in others)))


def regrouped(main: Value, *steps: Value | Callable[[], Sequence[Value]]) -> Value:
    """`main`, with room too for the roundings of the `steps` that another grouping of it would take."""
    if not arithmetic().widens:
        return Value.of_ball(main.ball)
    others = [step for each in steps for step in (each() if callable(each) else [each])]
    radius = main.ball.radius + sum(np.nan_to_num(each.ball.radius, nan=np.inf, posinf=np.inf) for each in others)
    spill = np.any(np.broadcast_arrays(main.ball.spill, *(each.ball.overflows for each in others)), axis=0)
    return Value.of_ball(Ball(main.ball.centre, np.where(np.isnan(main.array), main.ball.radius, radius), spill))


def in_any_order(result: Value, factors: Sequence[Value]) -> Value:
    """A kernel may multiply the factors of `result` in any order, and so overflow or underflow where it does not."""
    if (
        not arithmetic().widens
        or len(factors) < 2
        or result.exact is not None
        or (result.terms and result.terms.depth < 2)
    ):
        return result
    sizes, limits = [each.ball.size for each in factors], arithmetic().working
    if result.integral or all(np.max(each, initial=0) < min(_ORDINARY, limits.largest**0.125) for each in sizes):
        return result
    # What an underflow may have lost, once the other factors have scaled it.
    gains = (np.where(np.isfinite(each), np.fmax(each, 1), 1) for each in sizes)
    least = max(arithmetic().accumulator.smallest_normal, limits.smallest)
    lost, ball = reduce(np.multiply, gains, least), result.ball
    computed, vast = ball.radius > 0, lost > least * limits.largest / 64
    radius, spill = ball.radius + np.where(computed, lost, 0.0), ball.spill | (computed & vast)
    return Value.of_ball(Ball(*np.broadcast_arrays(ball.centre, radius, spill)))


def settled(operand: Value) -> Value:
    """The same numbers without their radius, for the steps of `regrouped`."""
    return Value(operand.shape, lambda: Ball(operand.ball.centre, 0.0, operand.ball.spill))


def unspecified(shape: Shape = ()) -> Value:
    """Any value is right."""
    return Value.of_ball(Ball(np.zeros(shape, np.int64), np.inf))


def zeros(shape: Shape) -> Value:
    return Value.of_array(np.broadcast_to(np.zeros((), arithmetic().dtype), shape), verbatim=False)


def joined(join: Callable[[list[np.ndarray]], np.ndarray], parts: Sequence[Operand]) -> Value:
    """Several values in one, by a NumPy function that only moves elements, such as `np.concatenate`."""
    values = list(map(value, parts))
    exact = [each.exact for each in values if each.exact is not None]
    if len(exact) == len(values):
        return Value.of_array(join(_alike(exact)), any(each.verbatim for each in values))
    channels = zip(*(each.ball.channels for each in values), strict=True)
    return Value.of_ball(Ball(*(join(list(channel)) for channel in channels)))


def stored(operand: Operand, dtype: Any = None) -> Value:
    """An intermediate that a kernel may keep in `dtype`, by default its own, and so round once more."""
    ball, kept = value(operand).ball, format_of(dtype or arithmetic().dtype)
    if not kept.floating:
        return value(operand)
    if dtype:
        return either(operand, Value.of_ball(Ball(kept.rounded(ball.centre).astype(ball.centre.dtype), ball.radius)))
    # It may be kept at another scale, as attention's weights are, so any rounding of its size may occur.
    lost = np.nan_to_num(np.maximum(kept.roundoff * ball.size, kept.smallest / 2), posinf=0)
    return Value.of_ball(Ball(ball.centre, ball.radius + lost, ball.spill | (ball.size > kept.largest)))


def converted(numbers: Any) -> Value:
    """Attributes as elements of the kernel's dtype. They may reach half precision by way of float32.

    For integers they are cut toward 0, and unspecified where the dtype cannot hold that.
    """
    array, dtype = np.asarray(numbers), arithmetic().dtype
    array = array.astype(np.float64) if array.dtype.kind not in "ifc" else array
    if (limits := format_of(dtype)).numbers is Numbers.INTEGER:
        whole = array if array.dtype.kind == "i" else np.trunc(array)
        held = (whole >= limits.lowest) & (whole < limits.largest + 1)
        kept = Value.of_array(np.where(held, whole, 0).astype(dtype))
        return kept if held.all() else open_at(Condition(~held), kept)
    direct = limits.rounded(array)
    twice = limits.rounded(array.astype(np.float32)) if limits.floating and limits.bits < 24 else direct
    return Value.of_array(direct) if direct.tobytes() == twice.tobytes() else either(direct, twice)
