"""Values of many kinds in one call: each kind in a few rows of its own, among random ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ...backends.dtypes import Numbers, format_of
from ...backends.tensors import Shape
from ..files.case import Draw
from ..spec.definition import Definition

# These leave a sum over all rows sharp enough to show a fault in any one.
_MILD = (Draw.TIES, Draw.ZEROS, Draw.TIMES_10, Draw.THOUSANDTHS, Draw.POSITIVE)
_WILD = (
    *(Draw.MASKED, Draw.SPECIAL, Draw.MINUS_300, Draw.PLUS_300, Draw.TIMES_60, Draw.EDGES),
    *(Draw.WIDE, Draw.TINY, Draw.DOMINANT, Draw.MINUS_10000, Draw.PLUS_10000),
)
# More of one kind would show no more, and values that are not finite are slow to judge.
_ELEMENTS_A_KIND = 256
FINITE_SPECKS = (0.0, -0.0, 2.0**-9, 37.0, -50.0)
_MANY_OUTPUTS = 16


@dataclass(frozen=True)
class Mixture:
    #: For tensors of each shape, the axis along which kinds change. One of any other shape is random.
    axes: Mapping[Shape, int]
    #: For each kind, its rows along that axis.
    rows: Mapping[Draw, slice]
    #: Values for single elements, where a whole row of them would reach every output.
    specks: Sequence[float] = ()
    #: A tensor of at least this size also gets an infinity of each sign and a NaN.
    ample: float = np.inf

    @classmethod
    def of(
        cls, spec: Definition, arguments: Mapping[str, Any], outputs: Iterable[Shape], rng: np.random.Generator
    ) -> "Mixture":
        """Along the longest axis whose rows share no work. Without one, along the longest axis of the largest input."""
        shapes = {name: each.shape for name, each in arguments.items() if isinstance(each, np.ndarray) and each.ndim}
        cuts = [
            (cut, {shapes[name]: cut[name] for name in cut if name in shapes}) for cut in spec.lineage.cuts(arguments)
        ]
        largest = max(shapes.values(), key=prod, default=(0,))
        whole: dict[Shape, int] = {largest: int(np.argmax(largest))}
        cut, axes = max(cuts, key=lambda each: _extent(each[1]), default=({}, whole))
        apart = all(name in cut for name in spec.signature.output_names)
        kinds, extent = [*_WILD * apart, *_MILD], _extent(axes)
        # The first and last rows, where tails lie, stay random. So do at least half of all.
        each = max(1, min(_ELEMENTS_A_KIND * extent // max(prod(largest), 1), extent // 2 // len(kinds)))
        chosen = rng.permutation(len(kinds))[: min(extent // 2, max(extent - 2, 0))]
        start = int(rng.integers(1, max(extent - each * len(chosen), 2)))
        rows = {kinds[kind]: slice(start + at * each, start + (at + 1) * each) for at, kind in enumerate(chosen)}
        if not spec.polynomial:
            return cls(axes, rows, FINITE_SPECKS * (len(rows) < len(kinds)))
        # A sum of products takes any size of value alike, and an element of its largest factor reaches few outputs.
        many = min(map(prod, outputs), default=0) >= _MANY_OUTPUTS
        return cls(axes, {}, FINITE_SPECKS, prod(largest) / 8 if many else np.inf)

    def drawn(
        self, shape: Shape, draw: Callable[[Draw, Shape], np.ndarray], rng: np.random.Generator, free: bool
    ) -> np.ndarray:
        """A tensor gets specks only if it is `free` to hold any number."""
        values = draw(Draw.RANDOM, shape)
        for kind, rows in self.rows.items() if shape in self.axes else ():
            part = values[(*[slice(None)] * self.axes[shape], rows)]
            part[...] = draw(kind, part.shape)
        specks = [*self.specks, *(-np.inf, np.inf, np.nan) * (values.size >= self.ample)]
        if free and specks and values.size >= 2 * len(specks):
            values.reshape(-1)[1 + rng.choice(values.size - 2, len(specks), replace=False)] = specks
        if format_of(values.dtype).numbers is Numbers.REAL:
            # The NaN that a GPU makes has every bit of its payload set, which a careless rounding carries away.
            words = values.view(f"u{values.itemsize}")
            words[np.isnan(values)] |= np.iinfo(words.dtype).max >> 1
        return values


def _extent(axes: Mapping[Shape, int]) -> int:
    return min((shape[axis] for shape, axis in axes.items()), default=0)
