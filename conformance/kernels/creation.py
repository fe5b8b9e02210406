"""Kernels that make a tensor: constant, one-hot or random."""

from math import inf, isfinite, nan
from typing import Any

import numpy as np

from ..language import *
from .registered import EVERY


def shape_to_fill(shape: Ints, min: float = 0, max: float = 0, std: float = 0) -> Shape:
    if any(extent < 0 for extent in shape) or len(shape) > MAX_RANK:
        raise InvalidArgument(f"shape is {list(shape)}; it takes up to {MAX_RANK} extents, none negative")
    if not (-inf < min <= max < inf and 0 <= std < inf):
        raise InvalidArgument(
            f"std is {std}; it must be finite and not negative" if std else f"{min} to {max} is no range"
        )
    return tuple(shape)


VALUES = tries(1, 0.1, -100_003, 2**53 + 1, -inf, nan, usual=2.5)


@kernel(
    Family(shape_to_fill, *of_any_rank("shape")),
    EVERY + FLOAT8,
    polynomial=True,
    val=(VALUES, MAY_BE_COMPLEX),
    dtype=CHOOSES,
)
def full(shape: Ints, val: Scalar = 0, dtype: Dtype = None) -> Value:
    """`val` everywhere. For integers it is cut toward 0, and unspecified where the dtype cannot hold that.

    float8 saturates, as in `cast`.
    """
    return converted(val.array).broadcast_to(shape)


def shape_like(x: Any, val: complex, dtype: str) -> Shape:
    own = format_of(dtype or "float32")
    if any(isfinite(part) and not own.lowest <= part <= own.largest for part in (val.real, val.imag)):
        raise InvalidArgument(f"val is {val}, outside the range of {own.name}")
    return x.shape


@kernel(
    Family(shape_like, *of_any_rank("x")),
    EVERY,
    polynomial=True,
    x=UNREAD,
    val=(tries(*VALUES.fields["probes"], usual=1), MAY_BE_COMPLEX),
    dtype=CHOOSES,
)
def full_like(x: Value, val: Scalar = 0, dtype: Dtype = None) -> Value:
    """`full` in x's shape. A finite `val` outside the dtype's range is invalid."""
    return full.reference(x.shape, val)


def _classes(x: Any, num_classes: int) -> Shape:
    if num_classes % 1 or num_classes < 1 or x.ndim == MAX_RANK:
        raise InvalidArgument(f"{num_classes} classes cannot be a further axis of {list(x.shape)}")
    return (*x.shape, int(num_classes))


_ROLES = {"n": Role.MAIN, "a b": Role.VARIANT, "": Role.CORNER, "a b 1": Role.CORNER}
_ONE_HOT = Family(_classes, *(Form({"x": x, "num_classes": "k"}, role=role) for x, role in _ROLES.items()))


@kernel(_ONE_HOT, ("int32", "int64"), polynomial=True, x=(Index("num_classes"), DtypeRule.KERNEL), out="float32")
def one_hot(x: Value, num_classes: Scalar) -> Value:
    """Along a new last axis, 1 at each id and 0 elsewhere. An id outside the classes is invalid."""
    return verbatim((x.array[..., None] == np.arange(int(num_classes))).astype(np.float32))


def _drawn(**attrs: float) -> Family:
    """A large sample with other attributes than the defaults shows a small bias in them."""
    return Family(shape_to_fill, *of_any_rank("shape"), Form({"shape": "512 515"}, {**attrs, "seed": 7}, Role.CORNER))


_RANDOM: dict[str, Any] = {"dtype": CHOOSES, "seed": tries(42, 2**31 - 1)}


@kernel(_drawn(min=3, max=3.5), REAL + HALF + COMPLEX, min=tries(0, -100), max=tries(0.02, 1000), **_RANDOM)
def uniform_(shape: Ints, dtype: Dtype = None, min: Scalar = -1.0, max: Scalar = 1.0, seed: int = 0) -> Random:
    """Independent draws from `min` to `max`, which rounding may reach; for a complex dtype, in each part.

    A seed fixes the values, unless it is 0: each call then draws new ones.
    """
    return uniform(float(min), float(max), bool(seed), "seed")


@kernel(_drawn(mean=-2, std=0.5), REAL + HALF + COMPLEX, mean=tries(3), std=tries(0.02, 10, 0), **_RANDOM)
def gaussian(shape: Ints, mean: float = 0.0, std: float = 1.0, seed: int = 0, dtype: Dtype = None) -> Random:
    """Independent normal draws. Each part of a complex one has this mean, and half the variance.

    A seed fixes the values, unless it is 0: each call then draws new ones.
    """
    return normal(mean, std * (0.5**0.5 if arithmetic().dtype.kind == "c" else 1), bool(seed), "seed")
