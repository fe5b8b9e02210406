"""Sums that leave NaN out, and their gradient."""

from typing import Any

import numpy as np

from ..language import *
from . import reduction
from .rows import Holed

_TRAITS: dict[str, Any] = {"x": Holed(), "polynomial": True}


@kernel(
    reduction.sum_.lineage.family,
    reduction.sum_.prototype.native,
    out=reduction.sum_.derived["out"],
    out_dtype=tries("float32", "float64", "int32"),
    **_TRAITS,
)
def nansum(x: Value, dims: Ints = (), out_dtype: Dtype = None, keep_dim: bool = False) -> Any:
    """sum, with 0 in place of each NaN. A complex number is NaN if either part is."""
    return reduction.sum_.reference(
        verbatim(np.where(np.isnan(x.numbers), np.zeros((), x.array.dtype), x.array)), dims, out_dtype
    )


def _with_reduce_all() -> Definition:
    """The kernel as its gradient sees it."""

    @kernel(reduction.sum_.lineage.family, reduction.sum_grad.prototype.native, name="nansum", **_TRAITS)
    def raw(x: Value, dims: Ints = (), keep_dim: bool = False, reduce_all: bool = False) -> Value:
        return nansum.reference(x, dims)

    return raw


@gradient(_with_reduce_all(), "x_grad", keep_dim=INERT)
def nansum_grad(x: Value, out_grad: Value, **attrs: Any) -> Value:
    """sum_grad, with 0 where x is NaN."""
    return where(np.isnan(x.numbers), zeros(()), out_grad.broadcast_to(x.shape))
