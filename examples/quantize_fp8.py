"""A quantiser to float8, with a scale for each row: phi-run check --backend examples/quantize_fp8.py"""

import numpy as np

from phi_run.backends import Backend
from phi_run.conformance.language import Returned, clamped, kernel, maximum, tries

LARGEST, LEAST = 448, 2.0**-40


@kernel("... n -> ... n, ... 1", ["float32"], "q scale", q="float8_e4m3fn", scale="float32", limit=tries(0.5))
def quantize_fp8(x, limit: float = 1e30, *, scale: Returned):
    """q·scale is about x. A row's largest magnitude, up to `limit`, becomes 448, and what is beyond that saturates."""
    peak = maximum(abs(x).max(-1, keepdims=True), 0)
    return x / scale, clamped(peak, LEAST, limit) / LARGEST


backend = Backend("quantiser", specs=[quantize_fp8])


@backend.kernel("quantize_fp8", dtypes=["float32", "float16", "bfloat16"])
@np.errstate(all="ignore")
def quantize(ctx, x, limit):
    x = x.astype(np.float32)
    scale = np.abs(x).max(-1, keepdims=True, initial=0).clip(LEAST, limit) / np.float32(LARGEST)
    return (x / scale).clip(-LARGEST, LARGEST).astype(ctx.dtype("q")), scale
