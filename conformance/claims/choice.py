"""The claim of an output for which honest libraries use different formulas."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from ..numerics.values import Value
from .bounded import Bounded
from .claim import Distances, Outputs, Slot
from .findings import Cause, Finding


class OneOf(Bounded):
    """The whole output follows one of these formulas. Unlike `either`, it admits nothing that lies between them."""

    def __init__(self, first: Value, *others: Value) -> None:
        super().__init__(first.ball, first.shape)
        self._formulas = [Bounded(each.ball, each.shape) for each in (first, *others)]

    def at(self, slot: Slot) -> Self:
        claim = super().at(slot)
        # A store holds one reference for each output.
        claim._formulas = [each.at(replace(slot, store=None)) for each in self._formulas]
        return claim

    def _followed(self, got: np.ndarray) -> Bounded | None:
        """Values that a case file has by one formula do not bind a kernel that uses another, short of a tolerance."""
        found = next((each for each in self._formulas if _accepts(each, got)), None)
        if found or self.slot.written is None or self.slot.tolerance:
            return found
        if not any(_accepts(each, each.example().astype(got.dtype)) for each in self._formulas):
            return None
        unwritten = (each.at(replace(self.slot, written=None, unrounded=None, store=None)) for each in self._formulas)
        return next((each for each in unwritten if _accepts(each, got)), None)

    def admits(self, got: np.ndarray) -> bool:
        return any(each.admits(got) for each in self._formulas)

    def check(self, got: np.ndarray, outputs: Outputs) -> Finding | None:
        return (self._followed(got) or self._formulas[0]).check(got, outputs)

    def distances(self, got: Any, outputs: Outputs) -> Distances:
        return (self._followed(got) or self._formulas[0]).distances(got, outputs)


def _accepts(formula: Bounded, got: np.ndarray) -> bool:
    finding = formula.check(got, {})
    return finding is None or finding.cause is Cause.UNDECIDED
