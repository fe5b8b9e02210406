"""A claim says what one output must satisfy, and checks it. The judge knows no kind of claim but this one."""

import inspect
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from math import prod
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ...backends.tensors import Coo, Csr, Layout, Shape, Tensor, layout_of, values_of
from ..numerics.arithmetic import Arithmetic
from ..numerics.terms import Terms
from .findings import Cause, Clue, Finding, Sign
from .parts import Part, Tolerance

#: All the outputs of one call, by name.
Outputs = Mapping[str, Any]


class AtMost(int):
    """In a shape rule, an extent that depends on the values. The reference's result then gives the shape."""


@dataclass(frozen=True)
class Leaf:
    """An output, or one tensor of an output that is a list."""

    output: str
    layout: Layout
    shape: Shape
    dtype: np.dtype

    @property
    def plain(self) -> bool:
        """Whether the shape rule has said all of its structure."""
        return self.layout is Layout.DENSE and AtMost not in map(type, self.shape)

    def misfit(self, name: str, got: Any) -> Finding | None:
        for sign, mine, right in (
            (Sign.LAYOUT, layout_of(got), self.layout),
            (Sign.SHAPE, got.shape, self.shape),
            (Sign.DTYPE, got.dtype, self.dtype),
        ):
            if mine != right:
                return Finding(Cause.STRUCTURE, (Clue(sign, name, mine, right),), name)
        return None


@dataclass(frozen=True, eq=False)
class Slot:
    """The output that a claim is about, as "dx" or "x_grad[0]"."""

    name: str
    leaf: Leaf
    rules: Arithmetic
    arguments: Mapping[str, Any] = field(default_factory=dict)
    #: What a case file expects, and the reference's result before that file's inputs were rounded.
    written: Tensor | None = None
    unrounded: Any = None
    tolerance: Tolerance | None = None
    #: A folder through which processes that judge the same output share its reference.
    store: Path | None = None


class Distances(NamedTuple):
    """For each thing that a claim measures: how far an output is from the ideal, how far it may be, and the verdict."""

    error: np.ndarray
    bound: np.ndarray
    right: np.ndarray


class Claim:
    """A new kind needs only `example` and `check`."""

    slot: Slot
    #: Right kernels differ by more than their rounding.
    leaves_a_choice = False
    #: It holds of a tensor as a whole, so the pieces of a large call cannot show it.
    indivisible = False
    #: Any values are right.
    unspecified = False
    #: The pattern of a sparse output.
    like: Coo | Csr | None = None
    #: The sum of products that it is, if it is one.
    terms: Terms | None = None
    #: The real arrays that are compared element by element, if any are.
    parts: tuple[Part, ...] = ()
    #: How a known failure names a fault of it that has no size.
    miss = "rule"

    def at(self, slot: Slot) -> Self:
        claim = copy(self)
        vars(claim).pop("parts", None)
        vars(claim)["slot"] = slot
        return claim

    def reshaped(self, shape: Shape) -> "Claim":
        """For a family that hands its reference tensors in another shape than the kernel's."""
        return self

    @property
    def shape(self) -> Shape:
        """Override it where the shape rule gives an AtMost."""
        return self.slot.leaf.shape

    @property
    def nbytes(self) -> int:
        """What a kernel must write."""
        return prod(self.shape) * self.slot.leaf.dtype.itemsize

    def example(self, rng: np.random.Generator) -> Any:
        """A right output, as precise as float64."""
        raise NotImplementedError

    def check(self, got: Any, outputs: Outputs) -> Finding | None:
        """What is wrong with an output that is not malformed."""
        raise NotImplementedError

    def fault(self, words: str) -> Finding:
        return Finding(Cause.VALUES, (Clue(Sign.TOLD, f"{self.slot.name} {words}"),), self.slot.name)

    def malformed(self, got: Any) -> Finding | None:
        name, leaf, written = self.slot.name, self.slot.leaf, self.slot.written
        shapes = [tuple(map(int, self.shape))] + ([] if written is None else [written.shape])
        misfits = (Leaf(leaf.output, leaf.layout, shape, leaf.dtype).misfit(name, got) for shape in shapes)
        return next(filter(None, misfits), None)

    def admits(self, got: Any) -> bool:
        """A cheap first pass, which may say no of a right output."""
        return False

    def ordered_values(self, got: Any) -> np.ndarray:
        """In the order of `parts`."""
        return values_of(got)

    def distances(self, got: Any, outputs: Outputs) -> Distances | None:
        """By which a diagnosis tells whether another claim fits the same output better."""
        return None

    def across_calls(self, got: Any, again: Callable[[Mapping[str, Any]], Any]) -> Finding | None:
        """What only further calls show. `again` gives this output of one with these arguments changed."""
        return None


class Unspecified(Claim):
    unspecified = True

    def example(self, rng: np.random.Generator) -> np.ndarray:
        return np.zeros(self.shape)

    def check(self, got: Any, outputs: Outputs) -> None:
        return None

    def admits(self, got: Any) -> bool:
        return True


@cache
def parameters(function: Callable[..., Any]) -> tuple[str, ...] | None:
    """The arguments that it names, or None if it takes any."""
    found = inspect.signature(function).parameters.values()
    return None if any(each.kind is each.VAR_KEYWORD for each in found) else tuple(each.name for each in found)


def call_with(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Any:
    names = parameters(function)
    return function(**(arguments if names is None else {name: arguments[name] for name in names if name in arguments}))
