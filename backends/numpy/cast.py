"""Conversion between dtypes."""

import numpy as np

from ..dtypes import Numbers, format_of
from ..packing import pack, unpack
from ..protocol import Context


def cast(ctx: Context, x: np.ndarray, out_dtype: str | None) -> np.ndarray:
    to, shape = format_of(out_dtype or "float32"), ctx.shape("out")
    x = unpack(x, shape) if ctx.kernel_dtype == "int4" else x
    x = x if to.numbers in (Numbers.COMPLEX, Numbers.BOOL) else np.real(x)
    out = ctx.empty(shape, to.dtype)
    out[...] = pack(x) if to.packed else to.rounded(x) if to.saturates or format_of(x.dtype).saturates else x
    return out
