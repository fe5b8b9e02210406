"""Matrix algebra with an estimate of its error, for formulas in which products and inverses follow one another.

A ball's radius is the worst case, which grows by √n at each product and soon admits anything. Here the errors of a
sum's terms add as squares. That is right of a whole matrix and not of each element, so only a norm is judged.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...backends.dtypes import format_of
from ...backends.tensors import Shape
from .arithmetic import arithmetic
from .values import Value

_BOTH = (-2, -1)
# Right factorisations measure up to 2 roundings for each that is counted. A formula has several steps to share it.
_ROOM = 4


def norm(array: Any, axes: Shape = _BOTH) -> np.ndarray:
    """The 2-norm along axes, which are kept. Scaled first, since the squares of float64 numbers may leave its range."""
    size = np.abs(array)
    peak = size.max(axes, keepdims=True, initial=0)
    return np.where(peak > 0, peak * np.sqrt(np.square(size / peak).sum(axes, keepdims=True)), peak)


def step_error(terms: int) -> float:
    """The share of a result that a product, a solve or a factorisation with sums of so many terms may lose."""
    rules = arithmetic()
    running = _ROOM * rules.roundings(terms + 2) * max(rules.roundoff, rules.running.roundoff)
    return running + 2 * rules.factor_error + (_ROOM * rules.half.roundoff if rules.half else 0)


def _peak(sizes: np.ndarray) -> np.ndarray:
    return sizes.max(_BOTH, keepdims=True, initial=0)


def _scattered(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The usual size of a product of matrices with elements of these sizes, and of any sign."""
    one, other = (np.maximum(_peak(each), 1e-300) for each in (left, right))
    return np.sqrt(np.square(left / one) @ np.square(right / other)) * one * other


def _least() -> float:
    rules = arithmetic()
    return max(rules.accumulator.smallest_normal, rules.working.smallest)


@dataclass(frozen=True, eq=False)
class Matrices:
    """A batch of matrices, the likely error of each element, and those of which nothing is known."""

    numbers: np.ndarray
    radius: np.ndarray
    #: Of the shape [..., 1, 1].
    open: np.ndarray
    __array_ufunc__ = None

    @classmethod
    def of(cls, tensor: Value | np.ndarray, radius: Any = 0.0, unless: Any = False) -> "Matrices":
        """A matrix that is not finite is open, and so is one so large that the order of its products matters."""
        numbers, rules = tensor.numbers if isinstance(tensor, Value) else tensor, arithmetic()
        vast = ~(_peak(np.abs(numbers)) < min(rules.accumulator.largest**0.5, rules.working.largest / 16))
        return cls(numbers, np.broadcast_to(radius + _least(), numbers.shape), vast | unless)

    @classmethod
    def saved(cls, tensor: Value) -> "Matrices":
        """A forward kernel's result. Formulas differ by what it lacks of being exact, or of being orthogonal."""
        own = format_of(tensor.array.dtype)
        share = step_error(max(tensor.shape[-2:])) + 2 * own.roundoff
        return cls.of(tensor, share * np.abs(tensor.numbers) + own.smallest)

    @classmethod
    def blocks(cls, parts: Sequence["Matrices"], axis: int) -> "Matrices":
        numbers, radius = (
            np.concatenate([getattr(each, key) for each in parts], axis) for key in ("numbers", "radius")
        )
        return cls(numbers, radius, np.any([each.open for each in parts], axis=0))

    @property
    def shape(self) -> Shape:
        return self.numbers.shape

    def moved(self, move: Callable[[np.ndarray], np.ndarray]) -> "Matrices":
        """By a NumPy function that moves, drops or zeroes elements within each matrix."""
        return Matrices(move(self.numbers), move(self.radius), self.open)

    def __getitem__(self, index: Any) -> "Matrices":
        return self.moved(lambda array: array[index])

    @property
    def T(self) -> "Matrices":
        return self.moved(np.matrix_transpose)

    @property
    def H(self) -> "Matrices":
        return self.T.moved(np.conj)

    def tril(self, diagonal: int = 0) -> "Matrices":
        return self.moved(lambda array: np.tril(array, diagonal))

    def triu(self, diagonal: int = 0) -> "Matrices":
        return self.moved(lambda array: np.triu(array, diagonal))

    def diagonal(self) -> "Matrices":
        """As one row."""
        return self.moved(lambda array: array.diagonal(0, -2, -1)[..., None, :])

    def __neg__(self) -> "Matrices":
        return replace(self, numbers=-self.numbers)

    def __add__(self, other: "Matrices | Any") -> "Matrices":
        that = _taken(other)
        return self._result(that, self.numbers + that.numbers, self.radius + that.radius, 0)

    def __sub__(self, other: "Matrices | Any") -> "Matrices":
        return self + -_taken(other)

    def __mul__(self, other: "Matrices | Any") -> "Matrices":
        that = _taken(other)
        radius = self.radius * np.abs(that.numbers) + np.abs(self.numbers) * that.radius
        return self._result(that, self.numbers * that.numbers, radius, 0)

    def __truediv__(self, other: "Matrices | Any") -> "Matrices":
        """Open where a divisor may be 0."""
        that = _taken(other)
        quotient, size = self.numbers / that.numbers, np.abs(that.numbers)
        that = replace(that, open=that.open | ~(size > 2 * that.radius).all(_BOTH, keepdims=True))
        return self._result(that, quotient, (self.radius + np.abs(quotient) * that.radius) / (size - that.radius), 0)

    def __matmul__(self, other: "Matrices") -> "Matrices":
        left, right, terms = np.abs(self.numbers), np.abs(other.numbers), self.shape[-1]
        radius = _scattered(self.radius + step_error(terms) * left, right) + _scattered(left, other.radius)
        found = self._result(other, self.numbers @ other.numbers, radius, terms)
        return replace(found, open=found.open | (_peak(left) * _peak(right) > arithmetic().working.largest / 16))

    def _result(self, other: "Matrices", numbers: np.ndarray, radius: np.ndarray, terms: int) -> "Matrices":
        radius = radius + step_error(terms) * np.abs(numbers) + terms * _least()
        return Matrices.of(numbers, radius, self.open | other.open)

    def inverse(self) -> "Matrices":
        """Open where rounding may make a matrix singular. Elimination spreads its errors over all the elements."""
        order = self.shape[-1]
        eye = np.eye(order)
        singular = self.open | (np.linalg.slogdet(np.where(self.open, eye, self.numbers))[0] == 0)[..., None, None]
        inverse = np.linalg.inv(np.where(singular, eye, self.numbers))
        moved = self.radius + step_error(order) * (np.abs(self.numbers) + norm(self.numbers) / max(order, 1))
        radius = _scattered(_scattered(np.abs(inverse), moved), np.abs(inverse))
        return Matrices.of(inverse, radius, singular | (norm(radius) > norm(inverse) / 2))

    def sum_to(self, shape: Shape) -> "Matrices":
        """Summed over the batch axes along which matrices of this shape were broadcast."""
        padded = (1,) * (len(self.shape) - len(shape)) + shape
        if not (axes := tuple(at for at, extent in enumerate(padded) if extent != self.shape[at])):
            return Matrices(
                self.numbers.reshape(shape), self.radius.reshape(shape), self.open.reshape(*shape[:-2], 1, 1)
            )
        terms, numbers = int(np.prod([self.shape[at] for at in axes])), self.numbers.sum(axes, keepdims=True)
        # A shared matrix errs alike in every term.
        radius = self.radius.sum(axes, keepdims=True) + step_error(terms) * (norm(self.numbers, axes) + np.abs(numbers))
        return Matrices.of(numbers, radius, self.open.any(axes, keepdims=True)).sum_to(shape)


def _taken(operand: Any) -> Matrices:
    """Plain numbers are exact."""
    if isinstance(operand, Matrices):
        return operand
    return Matrices(np.atleast_2d(operand), np.zeros((1, 1)), np.zeros((1, 1), bool))
