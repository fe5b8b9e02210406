"""Sums of products that BLAS evaluates, far too many to form one by one: those of a matrix product or a convolution."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import product
from math import isqrt, prod
from operator import or_
from typing import Any, Protocol

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.tensors import Shape
from .allowances import Allowance, implied
from .arithmetic import Arithmetic, Summands, arithmetic
from .balls import Ball, departure
from .floors import UNDERFLOWING
from .sums import Sum
from .terms import Block, Product, Rows, Terms, block_shape
from .values import Value, widened

#: The elements of a result or an operand that are in float64 at once. BLAS needs a few hundred rows to reach its peak.
SLAB = 1 << 21
#: Makes float64, or the like, of a part of an operand.
Widen = Callable[[np.ndarray], np.ndarray]


class Bilinear(Protocol):
    """Which elements of two operands are multiplied, and to which element of the result each product is added."""

    @property
    def shape(self) -> Shape: ...

    @property
    def transformable(self) -> int:
        """The products in one element of a transform that could compute it, or 0."""
        ...

    def count(self, block: Block) -> Any:
        """The terms of each element, as a number or an array that broadcasts to the block."""

    def slab(self, block: Block) -> Block:
        """A box that holds the block and those that follow it, and is worth computing at once."""
        ...

    def apply(self, a: np.ndarray, b: np.ndarray, slab: Block | None, widen: Widen) -> np.ndarray:
        """A slab of the result, or all of it."""
        ...

    def terms_at(self, a: np.ndarray, b: np.ndarray, index: Shape) -> np.ndarray: ...

    def thinned(self, a: np.ndarray, b: np.ndarray) -> tuple["Bilinear", np.ndarray, np.ndarray]:
        """The same sums with only their first terms."""
        ...


def few_of(extent: int, terms_each: int = 1) -> int:
    """How much of a summed axis a thinned sum keeps. A right kernel uses about 1/√k of the bound of k terms."""
    return min(extent, -(-(32 + 2 * isqrt(extent * terms_each)) // max(terms_each, 1)))


def times(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """a @ b. Integers wrap, and go through BLAS in limbs so short that float64 holds every sum of their products."""
    if a.dtype.kind != "i" or min(a.shape[-2:] + b.shape[-1:]) < 64:
        return a @ b
    bits, total = (53 - a.shape[-1].bit_length()) // 2, 0
    for (i, left), (j, right) in product(enumerate(_limbs(a, bits)), enumerate(_limbs(b, bits))):
        if (i + j) * bits < 64:
            total = total + ((left @ right).astype(np.int64) << (i + j) * bits)
    return np.asarray(total)


def _limbs(array: np.ndarray, bits: int) -> Iterator[np.ndarray]:
    """The lowest first. Only the last has a sign."""
    while array.size and max(-int(array.min()), int(array.max())) > 1 << bits:
        yield (array & (1 << bits) - 1).astype(np.float64)
        array = array >> bits
    yield array.astype(np.float64)


def _size(array: np.ndarray) -> np.ndarray:
    """An element that is not finite counts as 0."""
    size = widened(np.abs(array))
    return size if np.isfinite(size.max(initial=0)) else np.where(np.isfinite(size), size, 0.0)


def _flags(array: np.ndarray) -> np.ndarray:
    return array.astype(np.float32)


def _square(array: np.ndarray) -> np.ndarray:
    return np.square(_size(array))


@dataclass(frozen=True, eq=False)
class Contraction(Product):
    """A product of two factors whose sums come from a Bilinear, a slab at a time."""

    form: Bilinear = field(kw_only=True)
    rough = True

    @cached_property
    def full(self) -> Shape:
        whole = tuple(slice(0, extent) for extent in self.shape)
        return (int(np.broadcast_to(self.count(whole), self.shape).sum()),)

    @cached_property
    def summed(self) -> tuple[int, ...]:
        return (0,)

    @cached_property
    def _slabs(self) -> dict[tuple[Widen, bool], tuple[Block, np.ndarray]]:
        return {}

    @property
    def _scale(self) -> Any:
        return prod(self.scalars) * (-1 if self.negated else 1)

    def count(self, block: Block) -> Any:
        return self.form.count(block)

    def _sums(self, block: Block, widen: Widen, thinned: bool = False) -> np.ndarray:
        key, (a, b) = (widen, thinned), (each.array for each in self.factors)
        slab = self._slabs.get(key, [None])[0]
        if slab is None or any(
            part.start < held.start or part.stop > held.stop for part, held in zip(block, slab, strict=True)
        ):
            if prod(block_shape(block)) == 1 < prod(self.shape):
                terms = self.form.terms_at(a, b, tuple(part.start for part in block))
                return widen(terms).sum().reshape(block_shape(block))
            # Freed first, since the two may be the largest arrays that the judge holds.
            self._slabs.pop(key, None)
            slab = self.form.slab(block)
            form, a, b = self.form.thinned(a, b) if thinned else (self.form, a, b)
            self._slabs[key] = slab, form.apply(a, b, slab, widen)
        inner = (slice(part.start - held.start, part.stop - held.start) for part, held in zip(block, slab, strict=True))
        return self._slabs[key][1][tuple(inner)]

    def evaluate(self, block: Block, paired: bool, thinned: bool = False) -> Sum:
        total = self._sums(block, widened)
        total = total if self._scale == 1 else total * self._scale
        if not is_floating(total.dtype):
            return Sum(total)
        if thinned and (_size, False) not in self._slabs:
            # Where the terms agree in sign, their sum says more than a few of them do.
            magnitude = self._sums(block, _size, True) * abs(self._scale)
            return Sum(total, 0.0, np.maximum(magnitude, _size(total)))
        magnitude = self._sums(block, _size)
        return Sum(total, 0.0, magnitude * abs(self._scale) if self.scalars else magnitude)

    def squares(self, block: Block) -> np.ndarray:
        return self._sums(block, _square) * self._scale**2

    def transformed(self, rules: Arithmetic) -> tuple[float, bool]:
        lost, wild = _transformed(self.form, self.factors[0].array, self.factors[1].array, rules)
        return lost * abs(self._scale), wild

    def terms_at(self, index: Shape) -> np.ndarray:
        a, b = (each.array for each in self.factors)
        return self.form.terms_at(a, b, index) * self._scale


def _transformed(form: Bilinear, a: np.ndarray, b: np.ndarray, rules: Arithmetic) -> tuple[float, bool]:
    """A tile, or a whole image, shares its errors, and so a NaN."""
    if not (form.transformable and Allowance.TRANSFORMS in rules.allow):
        return 0.0, False
    peaks = [float(_size(each).max(initial=0)) for each in (a, b)]
    lost = rules.in_transforms(form.transformable, prod(peaks) + rules.accumulator.smallest_normal * sum(peaks))
    vast = rules.in_transforms(form.transformable, max(prod(peaks), *peaks)) > rules.roundoff * rules.working.largest
    return lost, vast or not (all_finite(a) and all_finite(b))


def all_finite(array: np.ndarray) -> bool:
    return bool(np.isfinite(array).all())


def contracted(form: Bilinear, a: Value, b: Value) -> Value:
    """Exact operands give a polynomial, unless they are complex and not finite, on which libraries differ."""
    plain = [each.exact for each in (a, b) if each.exact is not None and each.terms]
    exact = len(plain) == 2 and all(each.dtype.kind != "c" or all_finite(each) for each in plain)
    sums = Contraction(tuple(Rows(each, None) for each in plain), (), form.shape, form=form)
    inputs = len(plain) == 2 and all(is_floating(each.dtype) for each in plain)
    polynomial = Terms(form.shape, (sums,)) if exact else None
    return Value(form.shape, lambda: _ball(form, a.operand, b.operand, inputs), polynomial)


def _underflows(ball: Ball) -> bool:
    return bool(((ball.size < UNDERFLOWING) & (ball.size > 0)).any())


def _ball(form: Bilinear, a: Ball, b: Ball, inputs: bool) -> Ball:
    """`inputs` are exact numbers, whose radii are one rounding."""

    def total(left: Any, right: Any, widen: Widen = widened) -> np.ndarray:
        return form.apply(np.broadcast_to(left, a.centre.shape), np.broadcast_to(right, b.centre.shape), None, widen)

    def anywhere(test: Callable[[Ball], Any]) -> Any:
        left, right = test(a), test(b)
        sides = (pair for pair, held in (((left, True), left), ((True, right), right)) if np.any(held))
        return reduce(or_, (total(*pair, _flags) > 0 for pair in sides), False)

    rules, centre = arithmetic(), total(a.centre, b.centre)
    if rules.bare or not is_floating(centre.dtype):
        return Ball(centre)
    count = form.count(tuple(slice(0, extent) for extent in form.shape)) * (2 if centre.dtype.kind == "c" else 1)
    magnitude, (lost, wild) = total(a.centre, b.centre, _size), _transformed(form, a.centre, b.centre, rules)
    # Unless those radii underflow, as a float64's may, or a model adds to them.
    if inputs and not rules.allow and (rules.accumulator.bits == 24 or not any(map(_underflows, (a, b)))):
        radius = magnitude * (rules.roundoff * (2 + rules.roundoff))
    else:
        radius = total(a.centre, b.radius, _size) + total(a.radius, b.size + b.radius, _size)
    radius += magnitude * (rules.roundings(count) * rules.roundoff) + lost / 2
    radius += departure(Summands(count, np.abs(centre), magnitude, lambda: total(a.centre, b.centre, _square), 2))
    radius += count * rules.accumulator.smallest_normal
    opened = anywhere(
        lambda each: np.isinf(each.radius) | ((each.centre.dtype.kind == "c") & ~np.isfinite(each.centre))
    )
    spill = anywhere(lambda each: each.overflows) | (magnitude > rules.working.largest) | wild
    spill = spill | np.isinf(centre) if Allowance.SPLIT_TF32 in implied(rules.allow) else spill
    return Ball(centre, np.where(opened, np.inf, np.where(np.isfinite(centre), radius, 0.0)), spill)


@dataclass(frozen=True)
class _Matrices:
    """[..., m, k] times [..., k, n], of one rank."""

    shape: Shape
    depth: int
    transformable = 0

    def count(self, block: Block) -> int:
        return self.depth

    def slab(self, block: Block) -> Block:
        lead = next(at for at in range(len(self.shape)) if prod(self.shape[at + 1 :]) <= SLAB)
        lead = min([lead, *(at for at, extent in enumerate(block_shape(block)) if extent > 1)])
        start, step = block[lead].start, block[lead].stop - block[lead].start
        stop = start + step * max(1, SLAB // (step * prod(self.shape[lead + 1 :])))
        return (
            *block[:lead],
            slice(start, min(stop, self.shape[lead])),
            *(slice(0, n) for n in self.shape[lead + 1 :]),
        )

    def apply(self, a: np.ndarray, b: np.ndarray, slab: Block | None, widen: Widen) -> np.ndarray:
        if slab is not None:
            a, b = a[(*_batches(a, slab), slab[-2])], b[(*_batches(b, slab), slice(None), slab[-1])]
        if a.size + b.size <= 2 * SLAB or not a.size * b.size:
            return times(widen(a), widen(b))
        total = np.zeros(self.shape if slab is None else block_shape(slab), widen(a[..., :0]).dtype)
        width = min(b.shape[-1], int(SLAB**0.5))
        step = max(1, SLAB // max(prod(a.shape[:-1]), prod(b.shape[:-2]) * width))
        for start in range(0, self.depth, step):
            left = widen(a[..., start : start + step])
            for first in range(0, b.shape[-1], width):
                total[..., first : first + width] += times(
                    left, widen(b[..., start : start + step, first : first + width])
                )
        return total

    def terms_at(self, a: np.ndarray, b: np.ndarray, index: Shape) -> np.ndarray:
        at = tuple(slice(each, each + 1) for each in index)
        row, column = a[(*_batches(a, at), at[-2])], b[(*_batches(b, at), slice(None), at[-1])]
        return widened(row).ravel() * widened(column).ravel()

    def thinned(self, a: np.ndarray, b: np.ndarray) -> tuple["_Matrices", np.ndarray, np.ndarray]:
        depth = few_of(self.depth)
        return _Matrices(self.shape, depth), a[..., :depth], b[..., :depth, :]


def _batches(matrices: np.ndarray, box: Block) -> list[slice]:
    return [part if extent != 1 else slice(None) for extent, part in zip(matrices.shape[:-2], box, strict=False)]


def matrix_product(a: Value, b: Value, shape: Shape | None = None) -> Value:
    """a @ b for ranks from 2, with batches that broadcast. With a `shape`, it is summed over batches down to that."""
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    kept = batch if shape is None else (1,) * (len(batch) + 2 - len(shape)) + shape[:-2]
    folded = [at for at, extent in enumerate(batch) if extent != kept[at]]

    def rows(array: np.ndarray) -> np.ndarray:
        """With the batches that are summed over as more of its columns."""
        array = array.reshape((1,) * (len(batch) + 2 - array.ndim) + array.shape)
        if not folded:
            return array
        extents = [batch[at] if at in folded else extent for at, extent in enumerate(array.shape)]
        moved = np.moveaxis(np.broadcast_to(array, extents), folded, range(-len(folded) - 1, -1))
        outer = (1 if at in folded else extent for at, extent in enumerate(extents[:-1]))
        return moved.reshape(*outer, prod(batch[at] for at in folded) * extents[-1])

    left, right = a.moved(rows), b.moved(lambda array: rows(array.mT).mT)
    result = contracted(_Matrices((*kept, a.shape[-2], b.shape[-1]), left.shape[-1]), left, right)
    return result if shape is None else result.reshape(shape)
