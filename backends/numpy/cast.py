"""Conversion between dtypes."""

import numpy as np

from ..dtypes import DTYPES
from ..protocol import Context


def cast(ctx: Context, x: np.ndarray, out_dtype: str | None) -> np.ndarray:
    out = ctx.empty(x.shape, DTYPES[out_dtype or "float32"])
    out[...] = x if out.dtype.kind in "cb" else np.real(x)
    return out
