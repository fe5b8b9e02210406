"""A source of bit patterns in their order. They are made when a case runs, since all of float32's take 16 GiB."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...backends.dtypes import format_of, is_floating
from ...backends.errors import UsageError

#: Half a binade, and 16 MiB.
CHUNK = 1 << 22
_HALVES = 1 << 16


@dataclass(frozen=True)
class Bits:
    """A chunk of float32 from the pattern `first` on.

    With none, every value of a dtype of 8 or 16 bits. A wider one gets as many, spread evenly over float32's patterns.
    """

    first: int | None = None

    def values(self, dtypes: Sequence[np.dtype]) -> np.ndarray:
        """In the narrowest of `dtypes`, less the values that another of them cannot hold."""
        narrowest = min(dtypes, key=lambda dtype: (format_of(dtype).width, dtype.name))
        if not all(map(is_floating, dtypes)):
            raise UsageError("a sweep of values needs floating-point dtypes")
        if self.first is not None:
            values = (np.arange(CHUNK, dtype=np.uint32) + self.first).view(np.float32)
        elif (width := format_of(narrowest).width) <= 16:
            values = np.arange(1 << width, dtype=f"u{width // 8}").view(narrowest)
        else:
            values = (np.arange(_HALVES, dtype=np.uint32) * (_HALVES + 1)).view(np.float32)
        with np.errstate(all="ignore"):
            for dtype in (dtype for dtype in dtypes if dtype != values.dtype):
                size = np.abs(values.astype(np.float64))
                values = values[~np.isfinite(size) | (size <= format_of(dtype).largest)]
        return values
