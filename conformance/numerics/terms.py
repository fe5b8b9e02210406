"""A polynomial output: sums of products of exact values, left unevaluated.

From that one statement come the value, Σ|t|, the count of roundings and the count of operations, a block at a time.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import prod
from typing import Any, TypeAlias

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.tensors import Shape
from .arithmetic import Arithmetic
from .scatter import run_totals, weighted
from .sums import Sum, add_up, multiply, sum_of, unsummed

Block: TypeAlias = tuple[slice, ...]
# A dozen float64 temporaries of this many elements stay in a core's share of the cache.
BLOCK = 1 << 15
# A sparse product of this many terms is worth SciPy's import, while its dense factor is small enough to copy twice.
_SPARSE_TERMS, _COPIED = 1 << 18, 1 << 22


def blocks(shape: Shape, limit: int = BLOCK) -> Iterator[Block]:
    """Cover `shape`, in row-major order, with boxes of at most `limit` elements."""
    if 0 < prod(shape) <= limit:
        yield tuple(slice(0, extent) for extent in shape)
        return
    steps = []
    for extent in reversed(shape):
        steps.append(max(1, min(extent, limit)))
        limit //= max(extent, 1)
    starts = [range(0, extent, step) for extent, step in zip(shape, reversed(steps), strict=True)]
    for corner in itertools.product(*starts) if prod(shape) else ():
        yield tuple(slice(at, min(at + run.step, run.stop)) for at, run in zip(corner, starts, strict=True))


def block_shape(block: Block) -> Shape:
    return tuple(part.stop - part.start for part in block)


@dataclass(frozen=True, eq=False)
class Rows:
    """`array[index]` as a factor, gathered a block at a time."""

    array: np.ndarray
    index: np.ndarray | None

    @property
    def shape(self) -> Shape:
        return self.array.shape if self.index is None else (len(self.index), *self.array.shape[1:])

    def take(self, box: tuple[Any, ...]) -> np.ndarray:
        """The part in `box`, as float64 or int64. Axes of extent 1 broadcast."""
        shape = self.shape
        parts = [slice(None) if n == 1 else part for n, part in zip(shape, box[len(box) - len(shape) :], strict=True)]
        if self.index is not None:
            parts[0] = self.index[parts[0]]
        taken = self.array[(*parts, ...)].astype(np.float64 if is_floating(self.array.dtype) else np.int64, copy=False)
        return taken.reshape((1,) * (len(box) - len(shape)) + taken.shape)


@dataclass(frozen=True, eq=False)
class Product:
    """The broadcast product of factors and scalars, summed down to `shape`."""

    factors: tuple[Rows, ...]
    scalars: tuple[float, ...]
    shape: Shape
    #: Where given, row i of the product is added to row `into[i]` of the output.
    into: np.ndarray | None = None
    negated: bool = False
    #: Its sums are only as good as a float64 kernel's.
    rough = False

    @cached_property
    def full(self) -> Shape:
        target = self.shape if self.into is None else (len(self.into), *self.shape[1:])
        shapes = [(1,), target, *(factor.shape for factor in self.factors)]
        return shapes[1] if target and shapes[1:].count(target) == len(shapes) - 1 else np.broadcast_shapes(*shapes)

    @cached_property
    def summed(self) -> tuple[int, ...]:
        kept = (1,) * (len(self.full) - len(self.shape)) + self.shape
        return tuple(axis for axis, extent in enumerate(self.full) if extent != kept[axis])

    @cached_property
    def _segments(self) -> tuple[np.ndarray, np.ndarray]:
        """The product's rows in output order, and where each output row's run of them starts."""
        assert self.into is not None
        counts = np.bincount(self.into, minlength=self.shape[0])
        # NumPy sorts 16-bit keys by radix, five times as fast.
        keys = self.into.astype(np.uint16) if self.shape[0] <= 1 << 16 else self.into
        return np.argsort(keys, kind="stable"), np.concatenate([[0], np.cumsum(counts)])

    @property
    def depth(self) -> int:
        return len(self.factors) + len(self.scalars) - 1

    def count(self, block: Block) -> Any:
        if self.into is None:
            return prod(self.full[axis] for axis in self.summed)
        starts = self._segments[1][block[0].start : block[0].stop + 1]
        return (starts[1:] - starts[:-1]).reshape(-1, *[1] * (len(block) - 1))

    def _terms(self, box: tuple[Any, ...], paired: bool) -> tuple[np.ndarray, np.ndarray | None]:
        factors = [factor.take(box) for factor in self.factors]
        factors += [np.full((1,) * len(box), scalar) for scalar in self.scalars]
        terms, lost = multiply(sorted(factors, key=np.size), paired)
        return (-terms, None if lost is None else -lost) if self.negated else (terms, lost)

    def _box(self, block: Block, run: Block) -> Block:
        box = [slice(0, 1)] * (len(self.full) - len(block)) + list(block)
        for axis, part in zip(self.summed, run, strict=True):
            box[axis] = part
        return tuple(box)

    def _zeros(self, shape: Shape) -> np.ndarray:
        return np.zeros(shape, np.float64 if is_floating(self.factors[0].array.dtype) else np.int64)

    def evaluate(self, block: Block, paired: bool, thinned: bool = False) -> Sum:
        """The sums in `block`, in arrays that broadcast to it. If `thinned`, Σ|t| may be that of some of the terms."""
        if self.into is not None:
            return (None if paired else self._sparse_product(block)) or self._scatter(block, paired)
        if not self.summed:
            return unsummed(*self._terms(self._box(block, ()), paired))
        # Where the last axis is summed, a few elements of each of many rows would waste most of each cache line.
        rows = max(1, BLOCK // max(self.full[-1], 1))
        if self.summed[-1] == len(self.full) - 1 and self.full[-1] > 4 and prod(block_shape(block)) > rows:
            return self._by_rows(block, rows, paired)
        runs = blocks(tuple(self.full[axis] for axis in self.summed), BLOCK // prod(block_shape(block)))
        parts = (add_up(*self._terms(self._box(block, run), paired), self._total, np.asarray, paired) for run in runs)
        return sum_of(parts, paired) if self.count(block) else Sum(self._zeros((1,)))

    def _by_rows(self, block: Block, rows: int, paired: bool) -> Sum:
        shape = block_shape(block)
        high, low, magnitude = self._zeros(shape), np.zeros(shape), np.zeros(shape)
        for inner in blocks(shape, rows):
            moved = (slice(at.start + part.start, at.start + part.stop) for at, part in zip(block, inner, strict=True))
            total = self.evaluate(tuple(moved), paired)
            high[inner], low[inner], magnitude[inner] = total.high, total.low, total.magnitude
        return Sum(high, low if paired else 0.0, magnitude)

    @cached_property
    def _weighted_rows(self) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]] | None:
        """Where each entry is a finite weight times a finite row of one matrix: the weights and the rows' numbers, in
        output order, and that matrix beside its absolute values."""
        wide = [each for each in self.factors if each.shape[1:] != (1,)]
        if len(wide) != 1 or len(self.full) != 2 or wide[0].shape != self.full or prod(self.full) < _SPARSE_TERMS:
            return None
        if wide[0].array.size > _COPIED or not is_floating(wide[0].array.dtype):
            return None
        order, dense = self._segments[0], wide[0].array.astype(np.float64, order="C")
        weights = np.full(len(order), prod(self.scalars) * (-1.0 if self.negated else 1.0))
        for factor in (each for each in self.factors if each is not wide[0]):
            weights *= factor.take((order, slice(None)))[:, 0]
        if not (np.isfinite(weights).all() and np.isfinite(dense).all()):
            return None
        return weights, order if wide[0].index is None else wide[0].index[order] % len(dense), [dense, np.abs(dense)]

    def _sparse_product(self, block: Block) -> Sum | None:
        if block_shape(block)[1:] != self.shape[1:] or self._weighted_rows is None:
            return None
        (weights, picks, dense), starts = self._weighted_rows, self._segments[1][block[0].start : block[0].stop + 1]
        entries = slice(starts[0], starts[-1])
        return weighted(weights[entries], picks[entries], starts - starts[0], dense)

    def _total(self, terms: np.ndarray) -> np.ndarray:
        return np.add.reduce(terms, self.summed, keepdims=True)

    def _scatter(self, block: Block, paired: bool) -> Sum:
        assert self.into is not None
        shape = block_shape(block)
        order, starts = self._segments
        high, low, magnitude = self._zeros(shape), np.zeros(shape if paired else shape[0]), np.zeros(shape)
        step = max(1, BLOCK // prod(shape[1:]))
        stop = starts[block[0].stop]
        for start in range(starts[block[0].start], stop, step):
            entries = order[start : min(start + step, stop)]
            targets = self.into[entries] - block[0].start
            edges = np.concatenate([[0], (targets[1:] != targets[:-1]).nonzero()[0] + 1, [len(entries)]])
            firsts = edges[:-1]
            rows, counts = targets[firsts], edges[1:] - firsts
            terms, lost = self._terms((entries, *block[1:]), paired)
            part = add_up(
                np.broadcast_to(terms, (len(entries), *shape[1:])),
                lost,
                partial(run_totals, firsts, counts),
                partial(np.repeat, repeats=counts, axis=0),
                paired,
            )
            # Only the first row can have terms from the step before.
            row = rows[:1]
            before = Sum(high[row], low[row], magnitude[row]) if start > starts[block[0].start] else None
            high[rows], low[rows], magnitude[rows] = part.high, part.low, part.magnitude
            if before:
                part = before.plus(Sum(high[row], low[row], magnitude[row]), paired)
                high[row], low[row], magnitude[row] = part.high, part.low, part.magnitude
        return Sum(high, low if paired else 0.0, magnitude)

    @cached_property
    def _squared(self) -> "Product":
        factors = (Rows(np.square(each.array.astype(np.float64)), each.index) for each in self.factors)
        return replace(self, factors=tuple(factors), scalars=tuple(each * each for each in self.scalars), negated=False)

    def squares(self, block: Block) -> np.ndarray:
        """Σt²."""
        return self._squared.evaluate(block, False).high

    def transformed(self, rules: Arithmetic) -> tuple[float, bool]:
        """What it may lose if it is a convolution that is done by a transform, and whether that may give NaN."""
        return 0.0, False

    def terms_at(self, index: Shape) -> np.ndarray:
        block = tuple(slice(at, at + 1) for at in index)
        if self.into is None:
            return self._terms(self._box(block, tuple(slice(None) for _ in self.summed)), False)[0].ravel()
        order, starts = self._segments
        entries = order[starts[index[0]] : starts[index[0] + 1]]
        return self._terms((entries, *block[1:]), False)[0].ravel()[: len(entries)]

    def part(self, imaginary: bool) -> Iterator["Product"]:
        """The real products that make up one part of a complex one."""
        options = [(0, 1) if factor.array.dtype.kind == "c" else (0,) for factor in self.factors]
        for picks in itertools.product(*options):
            if sum(picks) % 2 == imaginary:
                factors = (
                    Rows((np.imag if pick else np.real)(factor.array), factor.index)
                    for factor, pick in zip(self.factors, picks, strict=True)
                )
                yield replace(self, factors=tuple(factors), negated=self.negated != (sum(picks) % 4 > 1))


@dataclass(frozen=True, eq=False)
class Terms:
    """One output, as a sum of products. Make it with `terms`, and combine with `+`."""

    shape: Shape
    products: tuple[Product, ...] = ()

    def __add__(self, other: "Terms") -> "Terms":
        if self.shape != other.shape:
            raise ValueError(f"cannot add terms of shapes {self.shape} and {other.shape}; give both the same shape=")
        return Terms(self.shape, self.products + other.products)

    @property
    def unsummed(self) -> bool:
        return all(product.into is None and not product.summed for product in self.products)

    @property
    def rough(self) -> bool:
        return any(product.rough for product in self.products)

    def reshaped(self, shape: Shape, into: np.ndarray | None = None) -> "Terms":
        """Unsummed terms, broadcast or summed to `shape`, or with their rows added to the rows `into`."""
        shape, products = shape or (1,), []
        for product in self.products:
            first, *others = product.factors
            if first.index is None and np.broadcast_shapes(*(each.shape for each in product.factors)) != self.shape:
                first = Rows(np.broadcast_to(first.array, self.shape), None)
            products.append(replace(product, factors=(first, *others), shape=shape, into=into))
        return Terms(shape, tuple(products))

    def times(self, other: "Terms", shape: Shape) -> "Terms":
        """The product of two single, unsummed products."""
        [mine], [theirs] = self.products, other.products
        factors, scalars = mine.factors + theirs.factors, mine.scalars + theirs.scalars
        return Terms(shape, (Product(factors, scalars, shape, negated=mine.negated != theirs.negated),))

    def scaled(self, scalar: float) -> "Terms":
        extra = () if scalar == 1 else (scalar,)
        return Terms(self.shape, tuple(replace(each, scalars=each.scalars + extra) for each in self.products))

    def negated(self) -> "Terms":
        return Terms(self.shape, tuple(replace(each, negated=not each.negated) for each in self.products))

    def part(self, imaginary: bool) -> "Terms":
        return Terms(self.shape, tuple(real for product in self.products for real in product.part(imaginary)))

    def evaluate(self, block: Block, paired: bool, thinned: bool = False) -> Sum:
        shape = block_shape(block)
        parts = [product.evaluate(block, paired, thinned) for product in self.products]
        total = sum_of(parts, paired) if parts else Sum(np.zeros(shape, np.int64))
        return Sum(*(_fit(array, shape) for array in (total.high, total.low, total.magnitude)))

    def total(self) -> np.ndarray:
        """Every element, as precise as float64."""
        floating = any(is_floating(array.dtype) for array in self.arrays)
        values = np.empty(self.shape, np.float64 if floating else np.int64)
        for block in blocks(self.shape):
            sums = self.evaluate(block, paired=floating)
            values[block] = sums.high + sums.low if floating else sums.high
        return values

    def squares(self, block: Block) -> Any:
        return sum(_fit(product.squares(block), block_shape(block)) for product in self.products)

    def count(self, block: Block) -> Any:
        """The number of terms of each element, as a number or an array that broadcasts to the block."""
        return sum(product.count(block) for product in self.products)

    @property
    def longest(self) -> int:
        return int(np.max(self.count(tuple(slice(0, extent) for extent in self.shape)), initial=0))

    @property
    def depth(self) -> int:
        """The most multiplications in one term."""
        return max((product.depth for product in self.products), default=0)

    @property
    def scalars(self) -> list[float]:
        return [scalar for product in self.products for scalar in product.scalars]

    @property
    def arrays(self) -> list[np.ndarray]:
        return [factor.array for product in self.products for factor in product.factors]

    @property
    def operations(self) -> int:
        """The fewest multiplications and additions that compute it, leaving scalars aside."""
        products = sum(prod(product.full) * len(product.factors) for product in self.products)
        return max(0, products - prod(self.shape))

    @property
    def copied(self) -> np.ndarray | None:
        """The array that this output repeats, where it has a single term and no arithmetic."""
        if len(self.products) == 1:
            only = self.products[0]
            plain = only.into is None and only.factors[0].index is None and not only.negated
            if plain and only.depth == 0 and not only.summed:
                return _fit(only.factors[0].array, self.shape)
        return None

    def terms_at(self, index: Shape) -> np.ndarray:
        """The terms of one element, in storage order, as float64."""
        return np.concatenate([np.zeros(0), *(product.terms_at(index) for product in self.products)])


def _fit(array: Any, shape: Shape) -> Any:
    if not isinstance(array, np.ndarray) or array.shape == shape:
        return array
    array = array.reshape(array.shape[max(0, array.ndim - len(shape)) :])
    return np.broadcast_to(array, shape)


def terms(*factors: np.ndarray | Rows | float, shape: Shape | None = None, into: np.ndarray | None = None) -> Terms:
    """The broadcast product of `factors`, summed along each axis where `shape` has 1 or no extent.

    With `into`, row i of the product is instead added to row `into[i]` of an output of that shape. With no factors the
    output is zero. The result may have any shape with the output's elements in row-major order.
    """
    scalars = tuple(float(factor) for factor in factors if isinstance(factor, int | float) and factor != 1)
    arrays = tuple(
        factor if isinstance(factor, Rows) else Rows(np.asarray(factor), None)
        for factor in factors
        if not isinstance(factor, int | float)
    )
    if shape is None:
        shape = arrays[0].shape if len(arrays) == 1 else np.broadcast_shapes(*(factor.shape for factor in arrays))
    shape = tuple(shape) or (1,)
    return Terms(shape, (Product(arrays, scalars, shape, into),) if arrays else ())
