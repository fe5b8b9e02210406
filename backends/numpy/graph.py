"""Pooling over segments and over the edges of a graph, and the gradients."""

from typing import Any

import numpy as np

from .entries import sums_by

Array = np.ndarray
_REDUCERS = {"SUM": np.add, "MEAN": np.add, "MAX": np.maximum, "MIN": np.minimum}


def _over(totals: Array, counts: Array) -> Array:
    counts = counts.clip(1).astype(totals.dtype).reshape(-1, *[1] * (totals.ndim - 1))
    return (totals - np.fmod(totals, counts)) // counts if totals.dtype.kind == "i" else totals / counts


def send_u_recv(
    x: Array, src_index: Array, dst_index: Array, reduce_op: str, out_size: list[int]
) -> tuple[Array, Array]:
    counts = np.bincount(dst_index.ravel(), minlength=out_size[0] if out_size[0] > 0 else len(x))
    out, messages = (
        np.zeros((len(counts), *x.shape[1:]), x.dtype),
        x[src_index.ravel()[dst_index.ravel().argsort(stable=True)]],
    )
    out[counts > 0] = _REDUCERS[reduce_op].reduceat(messages, (counts.cumsum() - counts)[counts > 0], dtype=x.dtype)
    return _over(out, counts) if reduce_op == "MEAN" else out, counts


def send_u_recv_grad(
    x: Array, src_index: Array, dst_index: Array, out: Any, dst_count: Any, out_grad: Array, reduce_op: str
) -> Array:
    sources, targets = src_index.ravel(), dst_index.ravel()
    shares = (_over(out_grad, dst_count) if reduce_op == "MEAN" else out_grad)[targets]
    if reduce_op in ("MAX", "MIN"):
        shares[x[sources] != out[targets]] = 0
    return sums_by(sources, shares, len(x))


def segment_pool(x: Array, segment_ids: Array, pooltype: str) -> tuple[Array, None]:
    return send_u_recv(x, np.arange(len(x)), segment_ids, pooltype, [int(segment_ids.max(initial=-1)) + 1])[0], None


def segment_pool_grad(
    x: Array, segment_ids: Array, out: Array, summed_ids: Any, out_grad: Array, pooltype: str
) -> Array:
    return send_u_recv_grad(
        x, np.arange(len(x)), segment_ids, out, np.bincount(segment_ids.ravel()), out_grad, pooltype
    )
