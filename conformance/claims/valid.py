"""The claim of an output with many right answers, or with no useful bound on each element: rules that must hold."""

import inspect
from collections.abc import Callable
from copy import copy
from dataclasses import KW_ONLY, dataclass
from math import prod
from typing import Any

import numpy as np

from ...backends.dtypes import format_of
from ...backends.errors import UsageError
from ...backends.tensors import Shape, values_of
from ..numerics.matrices import norm
from ..numerics.values import widened
from .claim import Claim, Distances, Outputs, Slot
from .findings import Cause, Clue, Finding, Sign

# Right factorisations and transforms measure up to 2 roundings for each that is counted. LAPACK's tests allow 30.
_ROOM = 8


@dataclass(frozen=True, eq=False)
class Holds:
    """`test` takes the outputs that it names, and is true wherever they are right. `words` say what must hold."""

    words: str
    test: Callable[..., Any]

    def measure(self, slot: Slot, found: Any) -> Distances:
        holds = np.asarray(found, bool)
        return Distances(1.0 - holds, np.zeros(holds.shape), holds)

    def clue(self, name: str, index: Shape, distances: Distances) -> Clue:
        return Clue(Sign.BROKEN, name, self.words, list(index), np.sum(~distances.right), distances.right.size)


@dataclass(frozen=True, eq=False)
class Residual:
    """`test` takes the outputs that it names, and gives what must vanish, which `words` name.

    Its norm along `axes` may be that of `beside`, times a roundoff for each of `roundings`, and the rounding of as many
    stored outputs as a term of it has `factors`. It is open where `beside` is not finite, and `unless`.
    """

    words: str
    test: Callable[..., Any]
    beside: Any
    roundings: float
    _: KW_ONLY
    axes: Shape = (-1,)
    factors: int = 1
    unless: Any = False
    #: What the norm may be besides.
    radius: Any = 0.0

    def measure(self, slot: Slot, found: Any) -> Distances:
        rules, output, scale = slot.rules, format_of(slot.leaf.dtype), norm(self.beside, self.axes)
        count = _ROOM * rules.roundings(self.roundings)
        share = count * max(rules.roundoff, rules.running.roundoff) + 4 * rules.factor_error
        # Each stored output is rounded, and a kernel may go on from what it has stored.
        share += self.factors * output.roundoff * (_ROOM if rules.half else 2)
        least = count * rules.accumulator.smallest_normal + self.factors * output.smallest
        bound = share * scale + self.radius + least * prod(found.shape[axis] for axis in self.axes) ** 0.5
        error, bound = np.broadcast_arrays(np.fmin(norm(found, self.axes), np.inf), bound)
        return Distances(error, bound, (error <= bound) | ~np.isfinite(scale) | self.unless)

    def clue(self, name: str, index: Shape, distances: Distances) -> Clue:
        summed = {axis % len(index) for axis in self.axes}
        place = ", ".join(":" if axis in summed else str(at) for axis, at in enumerate(index))
        sizes = (f"{each[index]:.3g}" for each in (distances.error, distances.bound))
        return Clue(Sign.RESIDUAL, name, self.words, place, *sizes, np.sum(~distances.right), distances.right.size)


class Valid(Claim):
    """Any output is right that keeps the rules, as the `example` does. They get each output as wide as `numbers`.

    A rule may name this output `own`.
    """

    leaves_a_choice = True

    def __init__(self, example: np.ndarray, *rules: Holds | Residual) -> None:
        self._example, self._rules = np.asarray(example), rules
        #: The shape in which the rules take this output.
        self._taken = self._example.shape

    def reshaped(self, shape: Shape) -> "Valid":
        claim = copy(self)
        claim._example = self._example.reshape(shape)
        return claim

    @property
    def shape(self) -> Shape:
        return self._example.shape

    def example(self, rng: np.random.Generator) -> np.ndarray:
        return self._example

    def _measured(self, rule: Holds | Residual, outputs: Outputs) -> Distances:
        names = [self.slot.name if name == "own" else name for name in inspect.signature(rule.test).parameters]
        for name in (name for name in names if name not in outputs):
            raise UsageError(f"{self.slot.name} is judged together with {name}, so give that too")
        arrays = (outputs[name] if outputs[name].dtype == np.uint64 else widened(outputs[name]) for name in names)
        shaped = (each.reshape(self._taken) if each.shape == self.shape else each for each in arrays)
        return rule.measure(self.slot, rule.test(*shaped))

    def check(self, got: np.ndarray, outputs: Outputs) -> Finding | None:
        name = self.slot.name
        for rule in self._rules:
            distances = self._measured(rule, {**outputs, name: got})
            if not distances.right.all():
                shares = np.where(distances.right, -1, distances.error / np.maximum(distances.bound, 1e-300))
                index = tuple(map(int, np.unravel_index(shares.argmax(), shares.shape)))
                return Finding(Cause.VALUES, (rule.clue(name, index, distances),), name)
        tolerance, written = self.slot.tolerance, values_of(self.slot.written)
        if tolerance and written is not None:
            close = np.isclose(widened(got), widened(written), tolerance.rtol, tolerance.atol, equal_nan=True)
            return None if close.all() else self.fault("is not within the case's tolerance of its written values")
        return None

    def distances(self, got: np.ndarray, outputs: Outputs) -> Distances:
        each = [self._measured(rule, {**outputs, self.slot.name: got}) for rule in self._rules]
        return Distances(*(np.concatenate([array.ravel() for array in arrays]) for arrays in zip(*each, strict=True)))
