"""float16 and bfloat16 are computed in float32 and rounded once."""

import numpy as np

from ..dtypes import DTYPES, HALF
from ..protocol import Context

_ACCUMULATORS = {DTYPES[name]: DTYPES["float32"] for name in HALF}


def accumulator(dtype: np.dtype) -> np.dtype:
    return _ACCUMULATORS.get(dtype, dtype)


def widen(array: np.ndarray) -> np.ndarray:
    return array.astype(accumulator(array.dtype), copy=False)


def narrow(ctx: Context, result: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """A newly computed `result` as an output: rounded if it was widened, and otherwise not even copied."""
    if result.dtype == dtype:
        return result
    out = ctx.empty(result.shape, dtype)
    out[...] = result
    return out


def as_element(number: float, like: np.ndarray) -> np.ndarray:
    """An attribute in a tensor's dtype. For integers it is cut toward 0, and an infinity is the end of the range."""
    if like.dtype.kind in "iu":
        limits = np.iinfo(like.dtype)
        number = int(number) if np.isfinite(number) else limits.max if number > 0 else limits.min
    return np.asarray(number).astype(like.dtype if isinstance(number, complex) else np.real(like).dtype)
