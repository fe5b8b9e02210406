"""How the host describes a kernel's array arguments."""

import secrets
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np

from ..dtypes import DTYPES, HALF
from ..tensors import Shape

#: The widest access that one thread can make.
PACK_BYTES = 16

_HALVES = frozenset(DTYPES[name] for name in HALF)
_PARTS = {DTYPES["complex64"]: DTYPES["float32"], DTYPES["complex128"]: DTYPES["float64"]}


@dataclass(frozen=True, eq=False)
class Buffer:
    """What host code knows of a contiguous array. The array itself is at `place` among those of each call."""

    place: int
    shape: Shape
    dtype: np.dtype
    #: Its address, modulo PACK_BYTES.
    misalignment: int = 0

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize


class Packs(NamedTuple):
    """A Buffer, or None for an absent one, read as packs of `width` elements of `dtype`."""

    array: Buffer | None
    dtype: np.dtype
    width: int = 1


class Absent(NamedTuple):
    """An array of indices that this launch does without."""

    dtype: np.dtype = DTYPES["int64"]


class Entropy:
    """A whole number that is drawn anew for each call."""

    def draw(self) -> int:
        return secrets.randbits(63)


def real_part(dtype: np.dtype) -> np.dtype:
    """Kernels see a complex tensor as a real one with a last axis of 2."""
    return _PARTS.get(dtype, dtype)


def accumulator(dtype: np.dtype) -> np.dtype:
    return DTYPES["float32"] if dtype in _HALVES else dtype
