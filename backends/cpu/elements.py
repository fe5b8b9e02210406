"""How each dtype is stored, and what it is computed in."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from llvmlite import ir

from ..dtypes import DTYPES

#: One AVX2 register, or two of NEON. LLVM splits a vector that is wider than the machine's.
VECTOR_BYTES = 32


class Kind(Enum):
    FLOAT = "float"
    FLOAT16 = "float16"
    BFLOAT16 = "bfloat16"
    INTEGER = "integer"
    BOOL = "bool"


@dataclass(frozen=True)
class Element:
    kind: Kind
    #: Of one part, as stored.
    bits: int
    #: 2 for a complex number, which adds as a pair of reals.
    parts: int = 1

    def __str__(self) -> str:
        return f"{self.kind.value}_{self.bits}x{self.parts}"

    @property
    def accumulator(self) -> "Element":
        return Element(Kind.FLOAT, 32) if self.kind in (Kind.FLOAT16, Kind.BFLOAT16) else self

    @property
    def size(self) -> int:
        return self.bits * self.parts // 8

    @property
    def lanes(self) -> int:
        return VECTOR_BYTES // self.accumulator.size

    @property
    def part_type(self) -> ir.Type:
        if self.kind is Kind.FLOAT:
            return ir.FloatType() if self.bits == 32 else ir.DoubleType()
        return ir.IntType(self.bits)


def element_of(dtype: np.dtype) -> Element:
    """Signed and unsigned integers wrap alike, so they are one element and share their compiled kernels."""
    if dtype.name in ("float16", "bfloat16"):
        return Element(Kind(dtype.name), 16)
    if dtype.kind == "c":
        return Element(Kind.FLOAT, dtype.itemsize * 4, parts=2)
    return Element({"f": Kind.FLOAT, "b": Kind.BOOL}.get(dtype.kind, Kind.INTEGER), dtype.itemsize * 8)


#: The dtype of sums and scratch, for each dtype of values.
ACCUMULATORS = {
    dtype: dtype if element_of(dtype) == element_of(dtype).accumulator else DTYPES["float32"]
    for dtype in DTYPES.values()
}
