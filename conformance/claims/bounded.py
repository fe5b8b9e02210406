"""The claim of a formula: each element is within its bound of a value that is known in advance."""

from functools import cached_property
from typing import Any

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.tensors import Shape, values_of
from ..numerics.arithmetic import Arithmetic
from ..numerics.balls import Ball
from ..numerics.bound import BallBound, Bound, SumBound
from ..numerics.terms import Terms, terms
from .claim import Claim, Distances, Outputs
from .diagnosis import diagnose, number_text
from .findings import Cause, Clue, Finding, Mismatch, Sign
from .parts import Comparison, Part


class Bounded(Claim):
    """Of a value with a radius, of a sum of products, or of an array that is only moved and so keeps every bit."""

    def __init__(self, stated: Ball | Terms | np.ndarray, shape: Shape | None = None) -> None:
        self.stated, self._shape = stated, shape
        self.terms = stated if isinstance(stated, Terms) else None

    @property
    def shape(self) -> Shape:
        return self.slot.leaf.shape if self._shape is None else self._shape

    @property
    def unspecified(self) -> bool:  # type: ignore
        return isinstance(self.stated, Ball) and bool(np.isinf(self.stated.radius).all())

    def example(self, rng: object = None) -> np.ndarray:
        if self.terms is None:
            return np.asarray(self.stated.centre if isinstance(self.stated, Ball) else self.stated)
        if not any(array.dtype.kind == "c" for array in self.terms.arrays):
            return self.terms.total().reshape(self.shape)
        result = np.empty(self.shape, np.complex128)
        result.real, result.imag = (self.terms.part(side).total().reshape(self.shape) for side in (False, True))
        return result

    @cached_property
    def parts(self) -> tuple[Part, ...]:  # type: ignore
        slot, verbatim = self.slot, isinstance(self.stated, np.ndarray)
        written = values_of(slot.written), None if verbatim else values_of(slot.unrounded), slot.tolerance
        return tuple(
            Part(
                suffix,
                self._bound(suffix),
                verbatim,
                *written,
                slot.store and slot.store / f"{slot.name}{suffix}.windows",
            )
            for suffix in ((".real", ".imag") if slot.leaf.dtype.kind == "c" else ("",))
        )

    def _bound(self, suffix: str) -> Bound:
        stated, dtype = self.stated, self.slot.leaf.dtype
        if isinstance(stated, Ball):
            part = np.imag(stated.centre) if suffix == ".imag" else np.real(stated.centre)
            return BallBound(Ball(part, stated.radius, stated.spill), dtype, self.slot.rules)
        whole, rules = (stated, self.slot.rules) if isinstance(stated, Terms) else (terms(stated), Arithmetic(dtype))
        return SumBound(whole.part(suffix == ".imag") if suffix else whole, dtype, rules)

    def admits(self, got: np.ndarray) -> bool:
        return all(part.admits(got) for part in self.parts)

    def check(self, got: np.ndarray, outputs: Outputs) -> Finding | None:
        vacuous, name = [], self.slot.name
        for part in self.parts:
            comparison = part.against(got)
            if comparison.off:
                return self._mismatch(got, part, comparison)
            vacuous.append(comparison.vacuous)
        return Finding(Cause.UNDECIDED, (Clue(Sign.UNDECIDED, name, *max(vacuous)),), name) if all(vacuous) else None

    def _mismatch(self, got: np.ndarray, part: Part, comparison: Comparison) -> Finding:
        worst, dtype = comparison.samples[0], part.of(got).dtype
        flat = int(np.ravel_multi_index(worst.index, part.bound.shape))
        shown = (number_text(worst.got, dtype), number_text(worst.expected, dtype), f"{worst.bound:.3g}")
        index = tuple(map(int, np.unravel_index(flat, got.shape)))
        finding = Finding.of_mismatch(Mismatch(self.slot.name, index, *shown, comparison.off, got.size), part.suffix)
        if part.written is not None and part.agrees_with_reference(got, worst.index):
            return finding.noting(Clue(Sign.CASE_FILE))
        return finding.noting(
            *filter(None, [diagnose(comparison.samples, part.bound, self.slot.arguments, part.suffix)])
        )

    def distances(self, got: Any, outputs: Outputs) -> Distances:
        found = [Distances(np.zeros(0), np.zeros(0), np.zeros(0, bool))]
        for part, block, window in ((each, *found) for each in self.parts for found in each.windows()):
            mine, (right, error) = part.of(got)[block], part.compare(part.of(got), block, window)
            if is_floating(mine.dtype):
                same = (mine == window.value) | (np.isnan(mine) & np.isnan(window.value))
                error = np.where(same, 0.0, np.fmin(np.abs(mine.astype(np.float64) - window.value), np.inf))
            found.append(
                Distances(*(np.broadcast_to(each, mine.shape).ravel() for each in (error, window.bound, right)))
            )
        return Distances(*map(np.concatenate, zip(*found, strict=True)))
