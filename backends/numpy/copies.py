"""Copies between places, layouts and strides."""

from typing import Any

import numpy as np

from ..plain import Formulas
from ..protocol import Context
from .orders import Array

# By their numbers in PHI's DataLayout, where NHWC is 1 and NCHW is 2.
_ORDERS = {(2, 1): (0, 2, 3, 1), (1, 2): (0, 3, 1, 2)}


def strided_copy(ctx: Context, input: Array, dims: list[int], out_stride: list[int], offset: int) -> Array:
    if not input.size:
        return ctx.empty(input.shape, input.dtype)
    strides = [each * input.itemsize for each in out_stride]
    last = sum((extent - 1) * step for extent, step in zip(dims, strides, strict=True))
    out = np.ndarray(dims, input.dtype, ctx.empty((offset + last + input.itemsize,), np.uint8), offset, strides)
    out[...] = input
    return out


def coalesce_tensor(ctx: Context, input: list[Array], **attrs: Any) -> tuple[list[Array], Array]:
    itemsize = input[0].itemsize if attrs["size_of_dtype"] == -1 else attrs["size_of_dtype"]
    unit = attrs["align_size"] // itemsize if attrs["use_align"] else 1
    starts = np.cumsum([0, *(-(-each.size // unit) * unit for each in input)])
    fused = ctx.empty((int(starts[-1]),), input[0].dtype)
    views = [fused[start : start + each.size].reshape(each.shape) for start, each in zip(starts, input, strict=False)]
    if attrs["copy_data"]:
        for view, each in zip(views, input, strict=True):
            view[...] = each
    elif attrs["set_constant"]:
        fused[...] = attrs["constant"]
    return views, fused


FORMULAS: Formulas = {
    **dict.fromkeys(("memcpy", "memcpy_h2d", "memcpy_d2h"), lambda x, dst_place_type: x),
    "contiguous": lambda x: x,
    "transfer_layout": lambda x, source, target: x.transpose(_ORDERS.get((source, target), range(x.ndim))),
}
