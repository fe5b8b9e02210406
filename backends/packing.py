"""int4 as a kernel holds it: bytes of two elements along the last axis, the first in the low bits."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .dtypes import DTYPES, PACKED
from .errors import Unsupported
from .tensors import Shape


def packed_shape(shape: Shape) -> Shape:
    """An odd row ends in four bits that mean nothing."""
    return (*shape[:-1], *((extent + 1) // 2 for extent in shape[-1:]))


def pack(values: np.ndarray) -> np.ndarray:
    """Whole numbers as bytes. They wrap into the range from −8 to 7."""
    nibbles = np.atleast_1d(values).astype(np.int8).view(np.uint8) & 15
    packed = np.array(nibbles[..., ::2], order="C")
    packed[..., : nibbles.shape[-1] // 2] |= nibbles[..., 1::2] << 4
    return packed.reshape(packed_shape(values.shape))


def unpack(packed: np.ndarray, shape: Shape | None = None) -> np.ndarray:
    """The int8 values of a tensor of this shape, which by default has an even last axis."""
    signed = np.atleast_1d(packed).view(np.int8)
    values = np.stack([signed << 4 >> 4, signed >> 4], -1).reshape(*signed.shape[:-1], 2 * signed.shape[-1])
    return values if shape is None else np.ascontiguousarray(values[..., : (shape or (1,))[-1]]).reshape(shape)


def refuse_packed(dtype: np.dtype, framework: str) -> None:
    if dtype in PACKED:
        raise Unsupported(f"{framework} has no tensors of {dtype}; give it the bytes that `pack` makes")


def packing(empty: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """An allocator that gives bytes where it is asked for int4."""

    def allocate(shape: Any, dtype: Any) -> Any:
        if str(getattr(dtype, "__name__", dtype)) != "int4":
            return empty(shape, dtype)
        return empty(packed_shape(tuple(shape) if np.iterable(shape) else (shape,)), DTYPES["uint8"])

    return allocate
