"""A large call as many small calls of the same kernel, which share no work."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ...backends.tensors import Shape
from .definition import Definition
from .families import Cut
from .reducing import Reducing

# Few enough for the temporaries of a long formula to stay in the cache, and enough to hide Python's own time.
_PIECE = 1 << 16
#: A call with no tensor larger than this is left whole.
_WHOLE = 1 << 17


@dataclass(frozen=True)
class Pieces:
    """Each tensor of the cut is `units` equal parts along its axis, and a piece is `step` of them."""

    cut: Cut
    units: int
    step: int

    def __len__(self) -> int:
        return -(-self.units // self.step)

    def _span(self, at: int) -> tuple[int, int]:
        return at * self.step, min((at + 1) * self.step, self.units)

    def box(self, name: str, shape: Shape, at: int) -> tuple[slice, ...]:
        """Where a piece lies in a tensor. One that is not cut is whole in each."""
        box = [slice(0, extent) for extent in shape]
        if name in self.cut:
            box[self.cut[name]] = slice(*(end * shape[self.cut[name]] // self.units for end in self._span(at)))
        return tuple(box)

    def of(self, values: Mapping[str, Any], at: int) -> dict[str, Any]:
        """Arguments or outputs, as they are in one piece."""
        start, stop = self._span(at)
        cut = ((name, values[name]) for name in self.cut if values.get(name) is not None)
        return {**values, **{n: stop - start if isinstance(v, int) else v[self.box(n, v.shape, at)] for n, v in cut}}

    def units_in(self, arguments: Mapping[str, Any]) -> int:
        return _units(self.cut, arguments)

    def picked(self, values: Mapping[str, Any], units: np.ndarray) -> dict[str, Any]:
        """The arguments or outputs of a piece, with only the units that are true."""

        def pick(value: Any, axis: int) -> Any:
            if isinstance(value, int):
                return int(units.sum())
            return value.compress(np.repeat(units, value.shape[axis] // len(units)), axis)

        return {
            name: pick(v, self.cut[name]) if name in self.cut and v is not None else v for name, v in values.items()
        }


def _units(cut: Cut, arguments: Mapping[str, Any]) -> int:
    given = [(arguments[name], axis) for name, axis in cut.items() if arguments.get(name) is not None]
    return min([each for each, _ in given if isinstance(each, int)] or [each.shape[axis] for each, axis in given])


def pieces_of(
    spec: Definition, arguments: Mapping[str, Any], shapes: Mapping[str, Any], whole: int = _WHOLE
) -> Pieces | None:
    """By the first cut that is fine enough, or else the finest. A polynomial is evaluated in blocks as it is."""
    tensors = {name: each.shape for name, each in arguments.items() if isinstance(each, np.ndarray)}
    # A mean is exact in no draw, and so has a radius.
    in_blocks = spec.polynomial and not isinstance(spec.lineage.family, Reducing)
    if in_blocks or max(map(prod, tensors.values()), default=0) <= whole:
        return None
    found, cuts = [], spec.lineage.cuts(arguments)
    elements = max(map(prod, (tensors | dict(shapes)).values())) if cuts else 0
    for cut in cuts:
        if (units := _units(cut, arguments)) > 1:
            found.append(Pieces(cut, units, max(1, _PIECE * units // elements)))
    return min(found, key=lambda each: max(elements // each.units, _PIECE), default=None)
