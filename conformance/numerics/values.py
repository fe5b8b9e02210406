"""What a reference computes with. A Value reads like an array, and knows how far a right kernel may be from it."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ...backends.dtypes import format_of, is_floating
from ...backends.tensors import Shape
from .arithmetic import arithmetic, mistake
from .balls import Ball, rounded
from .floors import Floor
from .terms import Rows, Terms, terms

Operand: TypeAlias = "Value | Condition | np.ndarray | complex"
Axes: TypeAlias = int | Iterable[int] | None
_HYPOT_ULPS = 4


@dataclass(frozen=True, eq=False)
class Condition:
    """A comparison. Where it is `unsure`, rounding decides, and a right kernel may take either side."""

    holds: np.ndarray
    unsure: Any = False

    def __and__(self, other: "Condition") -> "Condition":
        possible = (self.holds | self.unsure) & (other.holds | other.unsure)
        return Condition(self.holds & other.holds, (self.unsure | other.unsure) & possible)

    def __or__(self, other: "Condition") -> "Condition":
        return ~(~self & ~other)

    def __invert__(self) -> "Condition":
        return Condition(~self.holds, self.unsure)

    def __bool__(self) -> bool:
        if self.holds.size > 1:
            raise ValueError("a condition holds element by element; choose with where(condition, then, otherwise)")
        return bool(self.holds)


class Value:
    """Exact numbers, a polynomial in exact numbers, or a ball.

    Every value can give its ball, and computes it only when asked. While it is a polynomial it also has its terms,
    which bound it more sharply and are evaluated a block at a time.
    """

    __array_ufunc__ = None

    def __init__(self, shape: Shape, make: Callable[[], Ball], polynomial: Terms | None = None) -> None:
        self.shape, self._make, self._polynomial = tuple(shape), make, polynomial
        self.exact: np.ndarray | None = None
        #: Exact numbers that were only moved, which a kernel must give bit for bit.
        self.verbatim = False
        #: A number of the formula that the accumulator holds, so that it carries no rounding.
        self.constant: float | None = None

    @classmethod
    def of_array(cls, array: np.ndarray, verbatim: bool = True) -> "Value":
        made = cls(array.shape, lambda: Ball(_laid_out(array)))
        made.exact, made.verbatim = array, verbatim
        return made

    @classmethod
    def of_ball(cls, ball: Ball) -> "Value":
        return cls(ball.centre.shape, lambda: ball)

    @cached_property
    def ball(self) -> Ball:
        ball = self._make()
        # That frees the operands, which would hold every step of a formula in memory.
        del self._make
        return ball

    @cached_property
    def operand(self) -> Ball:
        """The ball as arithmetic takes it."""
        ball, rules = self.ball, arithmetic()
        if rules.narrow and ball.centre.dtype.kind != "i":
            ball = Floor.of(ball)
        ball = ball.given(rules.roundoff) if self.exact is not None and self.constant is None else ball
        if rules.half and rules.widens and self.exact is not None and ball.centre.dtype.kind == "f":
            # A constant or a float32 statistic may be taken in half precision too.
            moved = np.abs(rules.half.rounded(ball.centre).astype(np.float64) - ball.centre)
            return Ball(ball.centre, ball.radius + np.nan_to_num(moved, posinf=0), np.isinf(moved))
        return ball

    @cached_property
    def terms(self) -> Terms | None:
        if self.exact is None or is_floating(self.exact.dtype) == is_floating(arithmetic().dtype):
            return self._polynomial if self.exact is None else terms(self.exact)
        # A mask is a factor like any other. Wider integers would round.
        return terms(self.exact.astype(arithmetic().dtype)) if self.exact.itemsize == 1 else None

    @property
    def array(self) -> np.ndarray:
        """The plain numbers, for indices and decisions."""
        return self.ball.centre if self.exact is None else self.exact

    @property
    def numbers(self) -> np.ndarray:
        """The same in float64, complex128 or int64. Those of uint64 stay as they are."""
        return self.exact if self.exact is not None and self.exact.dtype == np.uint64 else self.ball.centre

    @property
    def radius(self) -> Any:
        """How far from `numbers` a right kernel may be."""
        return self.ball.radius

    @property
    def wild(self) -> Any:
        """Where an infinity or a NaN is right too, since a step may have overflowed."""
        return self.ball.spill

    def may_overflow(self, regrouped: bool = False) -> Any:
        """Where a kernel's value may be infinite; if `regrouped`, also by taking factors in another order."""
        return self.ball.vast if regrouped else self.ball.overflows

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def integral(self) -> bool:
        return not is_floating(self.array.dtype)

    def moved(self, move: Callable[[np.ndarray], Any]) -> "Value":
        """Rearranged by a NumPy function that only moves, repeats or drops elements."""
        if self.exact is None:
            return Value.of_ball(self.ball.moved(lambda array: np.asarray(move(array))))
        return Value.of_array(np.asarray(move(self.exact)), self.verbatim)

    def __getitem__(self, index: Any) -> "Value":
        return self.moved(lambda array: array[index])

    def reshape(self, shape: Shape) -> "Value":
        if self._polynomial is None:
            if self.exact is None and shape == self.shape:
                return Value(shape, lambda: self.ball)
            return self.moved(lambda array: array.reshape(shape))
        shape = np.broadcast_to(0, self.shape).reshape(shape).shape
        return Value(shape, lambda: self.ball.moved(lambda array: array.reshape(shape)), self._polynomial)

    def transpose(self, axes: Iterable[int]) -> "Value":
        return self.moved(lambda array: array.transpose(tuple(axes)))

    def broadcast_to(self, shape: Shape) -> "Value":
        if shape == self.shape:
            return self
        if self.exact is not None or not self._elementwise:
            return self.moved(lambda array: np.broadcast_to(array, shape))
        return Value(shape, lambda: self.ball.moved(lambda array: np.broadcast_to(array, shape)), self._spread(shape))

    def rows(self, index: np.ndarray) -> "Value":
        """`self[index]` for a 1-D index, gathered a block at a time where it is a factor."""
        gathered = None if self.exact is None else terms(Rows(self.exact, index))
        return Value((len(index), *self.shape[1:]), lambda: self[index].operand, gathered)

    def conj(self) -> "Value":
        if arithmetic().dtype.kind != "c":
            return self
        if self.exact is not None:
            return Value.of_array(np.asarray(np.conj(self.exact)), verbatim=False)
        return Value.of_ball(Ball(np.conj(self.ball.centre), self.ball.radius, self.ball.spill))

    @property
    def _elementwise(self) -> bool:
        """Whether it has terms that stand where its elements do."""
        return self.terms is not None and self.terms.shape == (self.shape or (1,)) and self.terms.unsummed

    def _spread(self, shape: Shape) -> Terms | None:
        if self.terms is not None and self.terms.shape == (shape or (1,)) and self.shape == shape:
            return self.terms
        return self.terms.reshaped(shape) if self.terms is not None and self._elementwise else None

    def __neg__(self) -> "Value":
        if self.constant is not None:
            return value(-self.constant)
        if self.exact is not None and is_floating(self.exact.dtype):
            return Value.of_array(np.asarray(-self.exact), verbatim=False)
        return Value(self.shape, lambda: -self.ball, self._negated())

    def _negated(self) -> Terms | None:
        return None if self.terms is None or _is_rounded(self) else self.terms.negated()

    def __abs__(self) -> "Value":
        ball = self.ball
        if ball.centre.dtype.kind == "c":
            return Value.of_ball(rounded(ball.size, self.operand.radius, [ball], _HYPOT_ULPS, ball.spill))
        if self.exact is not None:
            return Value.of_array(np.asarray(np.abs(self.exact)), verbatim=False)
        return Value.of_ball(Ball(ball.size, ball.radius, ball.spill))

    def __add__(self, other: Operand) -> "Value":
        that = value(other)
        return self._added(that, lambda: self.operand + that.operand)

    def __sub__(self, other: Operand) -> "Value":
        that = value(other)
        return self._added(
            Value(that.shape, lambda: -that.operand, that._negated()), lambda: self.operand - that.operand
        )

    def _added(self, that: "Value", make: Callable[[], Ball]) -> "Value":
        shape = _joint(self.shape, that.shape)
        if self.terms is None or that.terms is None:
            return Value(shape, make)
        mine, theirs = (None if _is_rounded(each) else each._spread(shape) for each in (self, that))
        if self.shape == that.shape and self._polynomial and that._polynomial and (mine is None or theirs is None):
            mine, theirs = self._polynomial, that._polynomial
        return Value(shape, make, mine + theirs if mine and theirs and mine.shape == theirs.shape else None)

    def __mul__(self, other: Operand) -> "Value":
        that, product = value(other), None
        shape = _joint(self.shape, that.shape)
        mine, theirs = (that, self) if self.constant is not None else (self, that)
        if mine.terms is None or _is_rounded(mine) or _is_rounded(theirs):
            pass
        elif theirs.constant is not None and theirs.terms:
            # Only a product of floating-point factors takes scalars, and a sum of several would lose its grouping.
            single = len(mine.terms.products) == 1 and is_floating(mine.terms.arrays[0].dtype)
            product = mine.terms.scaled(theirs.constant) if single else None
        elif theirs.terms and all(each._elementwise and len(each.terms.products) == 1 for each in (self, that)):  # type: ignore
            product = mine.terms.times(theirs.terms, shape or (1,))
        return Value(shape, lambda: self.operand * that.operand, product)

    def __truediv__(self, other: Operand) -> "Value":
        that = value(other)
        return Value(_joint(self.shape, that.shape), lambda: self.operand / that.operand)

    def __pow__(self, exponent: int) -> "Value":
        """A small whole power, by multiplication."""
        if not isinstance(exponent, int) or exponent < 1:
            raise ValueError(f"** takes a whole number from 1 up, not {exponent!r}; use power, sqrt or a division")
        return self if exponent == 1 else self * self ** (exponent - 1)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Operand) -> "Value":
        return value(other) - self

    def __rtruediv__(self, other: Operand) -> "Value":
        return value(other) / self

    def _compared(self, test: Callable[[Any, Any], Any], other: Operand) -> Condition:
        that = value(other)
        mine, theirs = self.ball, that.ball
        reach = mine.radius + theirs.radius
        unsure = (reach > 0) & ~(np.abs(mine.centre - theirs.centre) > reach) if np.any(reach) else False
        if self.exact is not None and that.exact is not None and not that.ndim and not self.integral:
            # A kernel may round a threshold to the tensor's dtype before it compares.
            near = format_of(self.exact.dtype).rounded(that.exact)
            unsure = (self.exact == near) & (widened(near) != theirs.centre)
        return Condition(np.asarray(test(self.numbers, that.numbers)), unsure)

    def __lt__(self, other: Operand) -> Condition:
        return self._compared(operator.lt, other)

    def __le__(self, other: Operand) -> Condition:
        return self._compared(operator.le, other)

    def __gt__(self, other: Operand) -> Condition:
        return self._compared(operator.gt, other)

    def __ge__(self, other: Operand) -> Condition:
        return self._compared(operator.ge, other)

    def __eq__(self, other: Operand) -> Condition:  # type: ignore
        return self._compared(operator.eq, other)

    def __ne__(self, other: Operand) -> Condition:  # type: ignore
        return ~(self == other)

    def __bool__(self) -> bool:
        return bool(self.array)

    def __int__(self) -> int:
        return int(self.array)

    def __float__(self) -> float:
        return float(self.array)

    def _reduced(self, axis: Axes, keepdims: bool) -> tuple[Shape, Shape, Shape]:
        """The axes, the shape with 1s in their place, and the shape of the result."""
        axes = tuple(range(self.ndim)) if axis is None else normalize_axis_tuple(axis, self.ndim)  # type: ignore
        kept = tuple(1 if at in axes else extent for at, extent in enumerate(self.shape))
        return axes, kept, kept if keepdims else tuple(n for at, n in enumerate(self.shape) if at not in axes)

    def sum(self, axis: Axes = None, keepdims: bool = False) -> "Value":
        axes, kept, shape = self._reduced(axis, keepdims)
        count, factors = prod(self.shape[at] for at in axes), 1 + (self._polynomial.depth if self._polynomial else 0)

        def ball() -> Ball:
            return self.operand.summed(lambda array: array.sum(axes).reshape(shape), count, axes, factors)

        return Value(shape, ball, self.terms.reshaped(kept) if self.terms and self._elementwise else None)

    def sum_to(self, shape: Shape) -> "Value":
        """Summed over the axes along which a tensor of this shape was broadcast."""
        padded = (1,) * (self.ndim - len(shape)) + tuple(shape)
        if padded == self.shape and self.terms is None:
            return self.reshape(shape)
        return self.sum([at for at, extent in enumerate(padded) if extent != self.shape[at]], True).reshape(shape)

    def added_at(self, index: np.ndarray, rows: int) -> "Value":
        """`rows` rows of zeros, with row i of this added to row `index[i]`."""
        shape, index = (rows, *self.shape[1:]), index.astype(np.int64, copy=False)
        if mistake("each repeat of an index overwrote the one before, where they must add up"):
            last = len(index) - 1 - np.unique(index[::-1], return_index=True)[1]
            if len(last) < len(index):
                return Value.of_ball(self.ball)[last].added_at(index[last], rows)

        def total(array: np.ndarray) -> np.ndarray:
            sums = np.zeros(shape, array.dtype)
            np.add.at(sums, index, array)
            return sums

        def ball() -> Ball:
            return self.operand.summed(total, np.bincount(index, minlength=rows).reshape(-1, *[1] * (self.ndim - 1)))

        return Value(shape, ball, self.terms.reshaped(shape, index) if self.terms and self._elementwise else None)

    def mean(self, axis: Axes = None, keepdims: bool = False) -> "Value":
        return self.sum(axis, keepdims) / prod(self.shape[at] for at in self._reduced(axis, keepdims)[0])

    def max(self, axis: Axes = None, keepdims: bool = False) -> "Value":
        """NaN wins, and an empty floating-point axis gives −∞."""
        axes, _, shape = self._reduced(axis, keepdims)
        centre, (_, radius, spill) = self.numbers, self.ball.channels
        lowest = format_of(centre.dtype).lowest if self.integral else -np.inf
        peak = np.asarray(centre.max(axes, initial=lowest)).reshape(shape)
        if self.exact is not None:
            return Value.of_array(peak.astype(self.exact.dtype), verbatim=False)
        return Value.of_ball(Ball(peak, radius.max(axes, initial=0).reshape(shape), spill.any(axes).reshape(shape)))


def widened(array: np.ndarray) -> np.ndarray:
    """It may be the array itself."""
    wide = np.complex128 if array.dtype.kind == "c" else np.float64 if is_floating(array.dtype) else np.int64
    return array.astype(wide, copy=not array.flags.c_contiguous)


def _laid_out(array: np.ndarray) -> np.ndarray:
    """Widened, with its longest axis innermost where its rows are short. NumPy takes 10 ns to start on each row."""
    if array.size < 4096 or not 0 < array.shape[-1] < 8 or array.shape[-1] == array.size:
        return widened(array)
    longest = int(np.argmax(array.shape))
    return np.moveaxis(widened(np.ascontiguousarray(np.moveaxis(array, longest, -1))), -1, longest)


def _joint(first: Shape, second: Shape) -> Shape:
    return first if first == second or not second else second if not first else np.broadcast_shapes(first, second)


def _is_rounded(number: Value) -> bool:
    """Whether it is a number of the formula that a kernel must round, and so no exact factor."""
    return number.exact is not None and number.constant is None and not number.ndim and not number.verbatim


def value(operand: Operand) -> Value:
    """A number, an array of exact numbers or a Condition, as a Value."""
    if isinstance(operand, Value):
        return operand
    if isinstance(operand, Condition):
        if np.any(operand.unsure):
            return Value.of_ball(Ball(operand.holds.astype(np.int64), np.where(operand.unsure, np.inf, 0.0)))
        return Value.of_array(operand.holds, verbatim=False)
    whole = isinstance(operand, int) and is_floating(arithmetic().dtype)
    made = Value.of_array(np.asarray(operand, np.float64 if whole else None), verbatim=False)
    if isinstance(operand, int | float) and (abs(operand) < 1e38 and float(np.float32(operand)) == operand):
        made.constant = operand
    return made


def verbatim(array: np.ndarray) -> Value:
    """Numbers that a kernel must give bit for bit, the sign of a zero included."""
    return Value.of_array(array)


def about(numbers: Any, radius: Any = 0.0, wild: Any = False) -> Value:
    """A value with an error model of your own. Where it is `wild`, an infinity or a NaN is right too."""
    numbers = np.asarray(numbers)
    shape = np.broadcast_shapes(numbers.shape, np.shape(radius), np.shape(wild))
    return Value.of_ball(Ball(np.broadcast_to(widened(numbers), shape), radius, wild))
