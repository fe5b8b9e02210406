"""Sums and means over the edges of a graph, and the gradients."""

from typing import Any

import numpy as np

from ..protocol import Context
from .gathering import sums_by_key

Array = np.ndarray


def send_u_recv(ctx: Context, x: Array, src_index: Array, dst_index: Array, reduce_op: str, out_size: list[int]) -> Any:
    if reduce_op not in ("SUM", "MEAN"):
        return NotImplemented
    out = ctx.empty(ctx.shape("out"), x.dtype)
    starts = sums_by_key(ctx, out, x, dst_index, src_index, mean=reduce_op == "MEAN")
    counts = np.diff(starts).sum(0, np.int32) if ctx.wants("dst_count") else None
    return out if ctx.wants("out") else None, counts


def send_u_recv_grad(
    ctx: Context,
    x: Array,
    src_index: Array,
    dst_index: Array,
    dst_count: Any,
    out_grad: Array,
    reduce_op: str,
    **_: Any,
) -> Any:
    # A share in half precision would be rounded before it is summed.
    if reduce_op != "SUM" and (reduce_op != "MEAN" or x.dtype != np.float32):
        return NotImplemented
    if reduce_op == "MEAN":
        out_grad = out_grad / dst_count.clip(1).astype(np.float32).reshape(-1, *[1] * (x.ndim - 1))
    x_grad = ctx.empty(x.shape, x.dtype)
    sums_by_key(ctx, x_grad, out_grad, src_index, dst_index)
    return x_grad
