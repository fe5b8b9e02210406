"""The claim of an output with one right answer, whose elements share their errors: it is near that in norm."""

from typing import Any

import numpy as np

from ...backends.dtypes import format_of
from ...backends.tensors import Shape
from ..numerics.arithmetic import arithmetic
from ..numerics.matrices import Matrices, norm
from .claim import Outputs
from .findings import Cause, Clue, Finding, Sign
from .valid import Holds, Residual, Valid


class Near(Valid):
    """Along `axes`, it differs from `centre` by no more than its own rounding and the norm of `radius`.

    That is open `unless`, and where the kernel's dtype may not hold it. The `rules` must hold too.
    """

    def __init__(
        self, centre: np.ndarray, radius: Any, *rules: Holds | Residual, axes: Shape = (-2, -1), unless: Any = False
    ) -> None:
        self._size, self._radius = norm(centre, axes), norm(np.broadcast_to(radius, centre.shape), axes)
        reach = np.abs(centre).max(axes, keepdims=True, initial=0) + self._radius
        self._open = unless | ~(reach < format_of(arithmetic().dtype).largest / 2)
        words, keywords = (
            "its difference from the formula",
            {"axes": axes, "unless": self._open, "radius": self._radius},
        )
        super().__init__(centre, Residual(words, lambda own: own - centre, centre, 0, **keywords), *rules)

    def check(self, got: np.ndarray, outputs: Outputs) -> Finding | None:
        finding, name = super().check(got, outputs), self.slot.name
        if finding or not got.size or not (self._open | (self._radius > self._size)).all():
            return finding
        radius, size = (np.max(each, where=~self._open, initial=0) for each in (self._radius, self._size))
        return Finding(Cause.UNDECIDED, (Clue(Sign.UNDECIDED, name, radius, size),), name) if size else None


def near(matrices: Matrices) -> Near:
    """Each matrix as a whole."""
    return Near(matrices.numbers, matrices.radius, unless=matrices.open)
