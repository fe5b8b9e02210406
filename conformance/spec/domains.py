"""The values that an input takes, where it is not just any number."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...backends.dtypes import format_of, is_floating, native
from ...backends.errors import InvalidArgument

Arguments = Mapping[str, Any]


class Domain:
    #: Values outside it are drawn too, since the result is defined there: NaN, as a rule.
    porous = False
    #: `fold` also takes and returns draws in their own dtype, complex and integer ones included.
    native = False
    #: Its values are indices, of int32 or int64.
    indexes = False
    #: Some rows of it can be drawn apart from the others.
    mixes = False
    #: Its values may change places, as they do between timed calls.
    shuffles = False
    #: A tensor of bool may stand in place of its indices.
    masks = False
    #: It rules some values out, so a probe cannot fill the tensor with one of its own.
    narrows = True

    def item(self, place: int) -> "Domain":
        """What folds the tensor at this place of a list. `check` gets the whole list."""
        return self

    def under(self, attrs: Arguments) -> "Domain | None":
        """What it is for these attributes."""
        return self

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Arguments) -> np.ndarray:
        """Values of the domain, in the place of these float64 draws. Of other inputs, only shapes are known."""
        raise NotImplementedError

    def check(self, name: str, array: np.ndarray, arguments: Arguments) -> None:
        """Raises InvalidArgument for values that break a rule of the kernel."""

    def tangent(self, step: Any) -> Any:
        """The part of a small step that stays in the domain. A gradient is checked along it."""
        return step

    def refuses(self, dtype: np.dtype) -> bool:
        """Whether `check` may raise in the kernel for this dtype."""
        return False

    def renamed(self, names: Mapping[str, str]) -> "Domain":
        """For a gradient, where the arguments that it refers to have these names."""
        return self


@dataclass(frozen=True)
class Within(Domain):
    low: float = -np.inf
    high: float = np.inf
    porous: bool = True  # type: ignore
    mixes = shuffles = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Arguments) -> np.ndarray:
        if np.isfinite(self.low) and np.isfinite(self.high):
            return (self.low + self.high) / 2 + (self.high - self.low) / 2 * drawn / np.hypot(1, drawn)
        # Reflected, so that a draw which is inside keeps its size.
        return np.where(
            drawn < self.low, 2 * self.low - drawn, np.where(drawn > self.high, 2 * self.high - drawn, drawn)
        )


POSITIVE = Within(0)


@dataclass(frozen=True)
class Integers(Domain):
    """Integers from `low` to `high`, where most would give nothing but overflow. Floating point takes `otherwise`."""

    low: float = -np.inf
    high: float = np.inf
    otherwise: Domain | None = None
    mixes = shuffles = True

    def narrowed(self, drawn: np.ndarray, rng: np.random.Generator, beyond: bool) -> np.ndarray:
        """In the place of these draws. Those that go `beyond` the usual ones are kept."""
        own, drawn = format_of(drawn.dtype), native(drawn)
        low, high = int(max(self.low, own.lowest)), int(min(self.high, own.largest))
        inside = rng.integers(low, high, drawn.shape, drawn.dtype, endpoint=True)
        return np.where(beyond | ((drawn >= low) & (drawn <= high)), drawn, inside).astype(own.dtype, copy=False)


class Divisor(Integers):
    """An integer that is 0 is refused."""

    def narrowed(self, drawn: np.ndarray, rng: np.random.Generator, beyond: bool) -> np.ndarray:
        # Of every size, since the quotient of two numbers of one size is nearly always 0 or ±1.
        shifts = rng.integers(0, 8 * drawn.itemsize, drawn.shape) * (rng.random(drawn.shape) < 0.7) * (not beyond)
        shifted = (drawn >> shifts).astype(drawn.dtype)
        return np.where((shifted != 0) & (shifted != -1), shifted, drawn + (drawn == 0))

    def refuses(self, dtype: np.dtype) -> bool:
        return not is_floating(dtype)

    def check(self, name: str, array: np.ndarray, arguments: Arguments) -> None:
        if self.refuses(array.dtype) and not array.all():
            raise InvalidArgument(f"{name} holds a 0, and an integer cannot be divided by it")


@dataclass(frozen=True)
class Among(Domain):
    """A few values, or a function of the arguments that gives them."""

    values: tuple[float, ...] | Callable[[Arguments], Any]
    shuffles = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Arguments) -> np.ndarray:
        return rng.choice(np.array(self.values(arguments) if callable(self.values) else self.values), drawn.shape)


@dataclass(frozen=True)
class Index(Domain):
    """Indices into an axis of another input, or below an attribute. `axis` is a number or an attribute's name."""

    into: str
    axis: int | str = 0
    #: They may count from the end.
    negative: bool = False
    #: An attribute whose value is a valid index too, and is drawn often, unless it is `unset`.
    special: str | None = None
    unset: int | None = None
    indexes = True

    def renamed(self, names: Mapping[str, str]) -> Domain:
        return replace(self, into=names.get(self.into, self.into), axis=names.get(str(self.axis), self.axis))

    def extent(self, arguments: Arguments) -> int:
        if not hasattr(into := arguments[self.into], "shape"):
            return int(into)
        # An axis outside the rank is for the shape rule to refuse.
        shape = into.shape or (1,)
        return shape[(arguments[self.axis] if isinstance(self.axis, str) else self.axis) % len(shape)]

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Arguments) -> np.ndarray:
        extent = max(self.extent(arguments), 1)
        low = -extent * self.negative
        favoured = [low, extent - 1, *self._special(arguments), *[-1] * self.negative]
        indices = rng.integers(low, extent, drawn.shape)
        # Draws that tie give indices that repeat, down to one alone. The others favour the ends.
        if len(np.unique(drawn)) < min(drawn.size, 5):
            return np.array(favoured)[np.unique(drawn, return_inverse=True)[1].reshape(drawn.shape) % len(favoured)]
        if drawn.size > 16 and drawn.min() >= 0.5:
            # Positive draws give one index most of the places, as a hub has most of a graph's edges.
            return np.where(rng.random(drawn.shape) < 0.8, indices.flat[0], indices)
        return np.where(rng.random(drawn.shape) < 0.25, rng.choice(favoured, drawn.shape), indices)

    def _special(self, arguments: Arguments) -> list[int]:
        return [arguments[self.special]] if self.special and arguments[self.special] != self.unset else []

    def check(self, name: str, array: np.ndarray, arguments: Arguments) -> None:
        extent = self.extent(arguments)
        outside = ((array < -extent * self.negative) | (array >= extent)) & ~np.isin(array, self._special(arguments))
        if outside.any():
            at = [int(each) for each in np.unravel_index(np.argmax(outside), array.shape)]
            raise InvalidArgument(f"{name}{at or ''} is {array[tuple(at)]}, outside {self.into}'s extent {extent}")


@dataclass(frozen=True)
class Permutation(Domain):
    """Each of 0 to n − 1 once, along the last axis."""

    indexes = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Arguments) -> np.ndarray:
        return np.argsort(rng.random(drawn.shape))

    def check(self, name: str, array: np.ndarray, arguments: Arguments) -> None:
        if (np.sort(array) != np.arange(array.shape[-1])).any():
            raise InvalidArgument(f"{name} is not a permutation")


@dataclass(frozen=True)
class Distribution(Domain):
    """Rows that sum to 1, along the axis that this attribute names."""

    axis: str = "axis"

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Arguments) -> np.ndarray:
        weights = np.abs(np.nan_to_num(drawn, posinf=1, neginf=0)).clip(1e-30, 1e30)
        return weights / weights.sum(arguments[self.axis] % weights.ndim if weights.ndim else None, keepdims=True)


@dataclass(frozen=True)
class When(Domain):
    """One domain or another, by a bool attribute. None is any number. What is no index has the kernel's dtype."""

    attr: str
    then: Domain | None
    otherwise: Domain | None

    @property
    def indexes(self) -> bool:  # type: ignore
        return any(each and each.indexes for each in (self.then, self.otherwise))

    def under(self, attrs: Arguments) -> Domain | None:
        return self.then if attrs[self.attr] else self.otherwise

    def renamed(self, names: Mapping[str, str]) -> Domain:
        return When(self.attr, *(each and each.renamed(names) for each in (self.then, self.otherwise)))


@dataclass(frozen=True)
class Coordinates(Domain):
    """Along `axis`, an index into each of the leading axes of another input, or of a shape that is an attribute."""

    into: str
    axis: int = -1
    negative: bool = False
    indexes = True

    def renamed(self, names: Mapping[str, str]) -> Domain:
        return replace(self, into=names.get(self.into, self.into))

    def _each(self, array: np.ndarray, arguments: Arguments) -> list[tuple[np.ndarray, Index, Arguments]]:
        shape = getattr(arguments[self.into], "shape", arguments[self.into])
        rows = np.moveaxis(array, self.axis, 0) if array.ndim else np.empty(0)
        return [
            (rows[at, ...], Index(self.into, negative=self.negative), {self.into: n})
            for at, n in enumerate(shape[: len(rows)])
        ]

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Arguments) -> np.ndarray:
        folded = drawn.copy()
        for row, index, extent in self._each(folded, arguments):
            row[...] = index.fold(row, rng, extent)
        return folded

    def check(self, name: str, array: np.ndarray, arguments: Arguments) -> None:
        for at, (row, index, extent) in enumerate(self._each(array, arguments)):
            index.check(f"coordinate {at} of {name}", row, extent)
