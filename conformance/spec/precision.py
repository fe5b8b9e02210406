"""Floating-point formats, and what is known of the arithmetic and the values that a bound is for."""

from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import cache

import ml_dtypes
import numpy as np


class Allowance(StrEnum):
    """Deliberate arithmetic of a device."""

    TF32 = "tf32"
    FLUSH_SUBNORMALS = "flush-subnormals"


class Origin(Enum):
    """What is known of the input values, which decides c."""

    ANY = "any"
    INDEPENDENT = "independent"
    EXACT = "exact"


@dataclass(frozen=True)
class Format:
    """A floating-point dtype, or the parts of a complex one."""

    bits: int
    smallest: float
    smallest_normal: float
    largest: float

    @property
    def roundoff(self) -> float:
        return 2.0**-self.bits

    def ulp(self, size: np.ndarray) -> np.ndarray:
        exponent = np.frexp(np.minimum(np.maximum(size, self.smallest_normal), self.largest))[1]
        return np.ldexp(1.0, exponent - self.bits)


@cache
def format_of(dtype: np.dtype) -> Format:
    info = ml_dtypes.finfo(dtype)
    return Format(info.nmant + 1, float(info.smallest_subnormal), float(info.smallest_normal), float(info.max))


def accumulator_of(dtype: np.dtype) -> Format:
    return format_of(np.dtype(np.float64 if format_of(dtype).bits > 24 else np.float32))
