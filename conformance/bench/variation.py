"""New values for each timed call, so that no result can be remembered from an earlier one.

The values stay those of the workload, since a kernel's time may depend on them: they are rotated, and a few are edited.
Sparse patterns and a gradient's saved inputs stay as they are, and so do indices, unless there is nothing else.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.tensors import arrays_of, map_arrays
from ..execute.returned import flatten, is_index, owner
from ..inputs.arguments import Arguments
from ..numerics.arithmetic import Origin
from ..spec.definition import Definition
from ..spec.domains import Among, Domain, Index

# The range of an array's values is taken from about this many.
_SURVEYED = 4096


class Edit(NamedTuple):
    #: The array, as "x" or "x.values", and the flat index.
    name: str
    at: int
    value: Any


@dataclass(frozen=True)
class Variant:
    """One call's values: the workload's, rotated by `shift` elements and then edited."""

    shift: int = 0
    edits: tuple[Edit, ...] = ()


class _Values:
    """One array that varies. Its infinities and NaNs keep their places, so that no row becomes wholly masked."""

    def __init__(self, array: np.ndarray, domain: Domain | None) -> None:
        self._flat, self._floating = array.reshape(-1), is_floating(array.dtype)
        finite = np.isfinite(self._flat) if self._floating else np.True_
        self._places = None if finite.all() else np.flatnonzero(finite)
        self.pool = self._flat if self._places is None else self._flat[self._places]
        seen = np.real(self.pool[:: self.pool.size // _SURVEYED | 1]).astype(np.float64)
        self._low, self._high = (float(seen.min()), float(seen.max())) if seen.size else (0.0, 0.0)
        self._continuous = self._floating and not isinstance(domain, Among)
        if self._continuous and domain is None and self._low == self._high:
            self._low, self._high = sorted((self._low / 2, self._low or 1.0))

    def rotate(self, target: np.ndarray, shift: int) -> None:
        shift %= self.pool.size
        if self._places is None:
            target[:shift], target[shift:] = self.pool[self.pool.size - shift :], self.pool[: self.pool.size - shift]
        else:
            target[:] = self._flat
            target[self._places] = np.roll(self.pool, shift)

    def edit(self, rng: Random, shift: int) -> tuple[int, Any]:
        """A place and its new value: from the far end of the range, so that ignoring it shows in the result."""
        at = rng.randrange(self.pool.size)
        if self._continuous:
            share = rng.random() / 4 + 0.75 * (float(self.pool[(at - shift) % self.pool.size].real) < self._middle)
            value = self._low * (1 - share) + self._high * share
        else:
            value = self.pool[rng.randrange(self.pool.size)]
        return at if self._places is None else int(self._places[at]), value

    @property
    def _middle(self) -> float:
        return self._low / 2 + self._high / 2


class Variation:
    def __init__(self, spec: Definition, arguments: Arguments, rng: Random) -> None:
        self._arguments, self._rng, self._inputs = arguments, rng, spec.signature.input_names
        #: Every array of the inputs.
        self.arrays = flatten({name: each for name, each in arguments.stored.items() if name in self._inputs})
        #: The inputs that a kernel gets in another form than the reference does.
        self._fixed = {name for name, each in arguments.stored.items() if each is not arguments.values[name]}
        saved = {*spec.saved, *(name for each in spec.saved.values() for name in each.names.values())}
        free = spec.signature.read_by(arguments.wanted) - saved - self._fixed
        indices = {each.name for each in spec.signature.inputs if spec.holds_indices(each, arguments.values)}

        def varying(names: set[str], fits: Callable[[Domain | None], bool]) -> dict[str, _Values]:
            found = {
                name: _Values(array, domain)
                for name, array in self.arrays.items()
                if owner(name) in names
                and not is_index(name)
                and fits(domain := spec.domain(owner(name), arguments.values))
            }
            return {name: each for name, each in found.items() if each.pool.size}

        self._varied = varying(free - indices, lambda domain: domain is None or domain.shuffles)
        self._varied = self._varied or varying(set() if spec.fitted else free, lambda domain: isinstance(domain, Index))
        self.names = list(self._varied)

    def renewed(self) -> Variant:
        """Every value moves, and each array gets one that it never had."""
        shift = self._rng.getrandbits(62)
        return Variant(shift, tuple(Edit(name, *each.edit(self._rng, shift)) for name, each in self._varied.items()))

    def edited(self, variant: Variant) -> Variant:
        """One more element changes."""
        name = self._rng.choice(self.names)
        return Variant(variant.shift, (*variant.edits, Edit(name, *self._varied[name].edit(self._rng, variant.shift))))

    def fill(self, name: str, target: np.ndarray, variant: Variant) -> np.ndarray:
        """Write an array's values into `target`, which is contiguous, and return it."""
        if name not in self._varied:
            target[...] = self.arrays[name]
            return target
        flat = target.reshape(-1)
        self._varied[name].rotate(flat, variant.shift)
        for edit in variant.edits:
            if edit.name == name:
                flat[edit.at] = edit.value
        return target

    def tensors(self, array: Callable[[str], Any]) -> dict[str, Any]:
        """The inputs, made of the `array` for each name."""
        values = self._arguments.stored if self._fixed else self._arguments.values
        parts = (array(name + part) for name in self._inputs for part in arrays_of(values[name]))
        return {name: map_arrays(lambda _: next(parts), values[name]) for name in self._inputs}

    def arguments(self, variant: Variant) -> Arguments:
        def array(name: str) -> np.ndarray:
            old = self.arrays[name]
            return self.fill(name, np.empty(old.shape, old.dtype), variant) if name in self._varied else old

        first = self._arguments
        origin = Origin.ANY if first.origin is Origin.EXACT else first.origin
        varied = {name: each for name, each in self.tensors(array).items() if name not in self._fixed}
        return replace(first, values={**first.values, **varied}, origin=origin, unrounded=None)
