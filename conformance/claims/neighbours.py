"""The claims of outputs whose elements may each be one of a few neighbouring answers."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...backends.dtypes import format_of
from ...backends.tensors import values_of
from ..numerics.values import Value
from .choice import OneOf
from .claim import Claim, Distances, Outputs
from .findings import Finding


class AnyOf(OneOf):
    """Each element of a real output is within the bound of one of these values, whichever the others follow."""

    def _mended(self, got: np.ndarray) -> np.ndarray:
        """With the first formula's answer wherever any of them is met."""
        plain = replace(self.slot, written=None, unrounded=None, store=None)
        wrong = np.all([each.at(plain).parts[0].wrong(got) for each in self._formulas], axis=0).reshape(got.shape)
        written, mended = values_of(self.slot.written), got.copy()
        with np.errstate(all="ignore"):
            mended[~wrong] = (self.example() if written is None else written)[~wrong]
        return mended

    def check(self, got: np.ndarray, outputs: Outputs) -> Finding | None:
        return self._formulas[0].check(self._mended(got), outputs)

    def distances(self, got: Any, outputs: Outputs) -> Distances:
        return self._formulas[0].distances(self._mended(got), outputs)


class Whole(Claim):
    """Integers that were computed in floating point as one of these values, and then rounded either way.

    Where a value leaves the range of the dtype by a whole step, anything is right.
    """

    leaves_a_choice = True

    def __init__(self, *values: Value) -> None:
        self._reaches = [(each.numbers, 1 + 2 * each.radius) for each in values]

    def example(self, rng: np.random.Generator) -> np.ndarray:
        limits = format_of(self.slot.leaf.dtype)
        return np.rint(self._reaches[0][0]).clip(limits.lowest, np.nextafter(limits.largest + 1.0, 0)).astype(np.int64)

    def check(self, got: np.ndarray, outputs: Outputs) -> Finding | None:
        limits, wrong = format_of(got.dtype), np.ones(got.shape, bool)
        for exact, reach in self._reaches:
            held = (exact + reach < limits.largest + 2.0) & (exact - reach > limits.lowest - 2.0)
            wrong &= (np.abs(got - exact) >= reach) & held
        if not wrong.any():
            return None
        at = tuple(np.argwhere(wrong)[0].tolist())
        where = f"{list(at)}, and is off at {wrong.sum()} of {wrong.size} elements"
        return self.fault(f"has {got[at]}, not a neighbour of {self._reaches[0][0][at]:.9g}, at {where}")
