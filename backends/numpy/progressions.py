"""Kernels that count: ranges, evenly spaced numbers, masks of lengths and tables of indices."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..dtypes import DTYPES
from ..plain import Formulas
from ..protocol import Context
from .precision import accumulator, narrow, widen

Array = np.ndarray


def _range(closed: bool) -> Callable[..., Array]:
    def kernel(ctx: Context, start: Any, end: Any, step: Any) -> Array:
        dtype = ctx.dtype("out")
        first, last, stride = (np.asarray(each).astype(accumulator(dtype)).reshape(()) for each in (start, end, step))
        if dtype.kind == "i":
            return np.arange(int(first), int(last) + closed * int(np.sign(stride)), int(stride), dtype=dtype)
        count = np.floor((last - first) / stride + 1) if closed else np.ceil((last - first) / stride)
        return narrow(ctx, first + np.arange(int(count)) * stride, dtype)

    return kernel


def linspace(start: Array, stop: Array, number: Array, dtype: str) -> Array:
    return np.linspace(start.item(), stop.item(), number.item())


def logspace(start: Array, stop: Array, number: Array, base: Array, dtype: str) -> Array:
    return np.logspace(start.item(), stop.item(), number.item(), base=base.item())


def sequence_mask_scalar(ctx: Context, x: Array, max_len: int, out_dtype: str) -> Array:
    width = int(x.max(initial=0) if max_len < 0 else max_len)
    return np.greater.outer(widen(x), np.arange(width)).astype(DTYPES[out_dtype], order="C")


def sequence_mask(ctx: Context, x: Array, max_len_tensor: Array | None, maxlen: int, out_dtype: str) -> Array:
    return sequence_mask_scalar(ctx, x, maxlen if max_len_tensor is None else max_len_tensor.item(), out_dtype)


def shard_index(input: Array, index_num: int, nshards: int, shard_id: int, ignore_value: int) -> Array:
    size = (index_num + nshards - 1) // nshards
    place = input.astype(np.int64) - shard_id * size
    return np.where((place >= 0) & (place < size), place, ignore_value)


FORMULAS: Formulas = {
    **dict.fromkeys(("arange", "arange_tensor"), _range(closed=False)),
    **dict.fromkeys(("range", "range_tensor"), _range(closed=True)),
    "tril_indices": lambda rows, cols, offset, dtype: np.stack(np.tril_indices(rows, offset, cols)),
    "triu_indices": lambda row, col, offset, dtype: np.stack(np.triu_indices(row, offset, col)),
}
