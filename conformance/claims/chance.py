"""The claim of an output that follows a random mask which the kernel does not return."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..numerics.balls import Ball
from ..numerics.values import Value
from .bounded import Bounded
from .claim import Distances, Outputs
from .findings import Finding
from .laws import Random
from .randomness import improbable, repeatability


class ByChance(Bounded):
    """Each element is `then` where an independent draw of the law is 1, and `otherwise` where it is 0.

    The draws are read from the elements whose two values lie far enough apart.
    """

    leaves_a_choice = indivisible = True

    def __init__(self, law: Random, then: Value, otherwise: Value) -> None:
        super().__init__(then.ball, then.shape)
        self._law, self._sides = law, (then.ball, otherwise.ball)

    def _draws(self) -> np.ndarray:
        """The same in each call, so that a gradient's example has its forward kernel's mask."""
        return np.asarray(self._law.quantile(np.random.default_rng(1).random(self.shape)))

    def _following(self, mask: np.ndarray) -> Bounded:
        channels = zip(*(side.channels for side in self._sides), strict=True)
        ball = Ball(*(np.where(mask, *pair) for pair in channels))
        return Bounded(ball, self.shape).at(replace(self.slot, written=None, unrounded=None, store=None))

    @cached_property
    def _both(self) -> list[Bounded]:
        return [self._following(np.full(self.shape, side)) for side in (True, False)]

    def _read(self, got: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mask that fits best, and where no other would."""
        then, otherwise = (side.distances(got, {}) for side in self._both)
        mask = np.where(then.right == otherwise.right, then.error <= otherwise.error, then.right)
        gap = np.abs(self._sides[0].centre - self._sides[1].centre).ravel()
        wild = (self._sides[0].channels[2] | self._sides[1].channels[2]).ravel()
        told = (gap > 2 * (then.bound + otherwise.bound)) & np.isfinite(gap) & ~wild
        return mask.reshape(self.shape), told.reshape(self.shape)

    def example(self, rng: object = None) -> np.ndarray:
        return np.where(self._draws(), *(side.centre for side in self._sides))

    def admits(self, got: np.ndarray) -> bool:
        return False

    def check(self, got: np.ndarray, outputs: Outputs) -> Finding | None:
        mask, told = self._read(got)
        # Draws of our own fill the gaps, which keeps each of the kernel's at its distance from the others.
        whole = np.where(told, mask, self._draws()).astype(np.uint8)
        finding = self._following(mask).check(got, outputs) or improbable(
            f"the mask of {self.slot.name}", whole, self._law
        )
        return finding and replace(finding, output=self.slot.name)

    def distances(self, got: Any, outputs: Outputs) -> Distances:
        return self._following(self._read(got)[0]).distances(got, outputs)

    def across_calls(self, got: np.ndarray, again: Callable[[Mapping[str, Any]], Any]) -> Finding | None:
        def draws(output: Any) -> np.ndarray:
            return self._read(output)[0][told] if np.shape(output) == self.shape else np.empty(0)

        with np.errstate(all="ignore"):
            mask, told = self._read(got)
            return repeatability(self.slot, mask[told], self._law, lambda changes: draws(again(changes)))
