"""Messages along the edges of a graph that combine two operands, and the gradients."""

from typing import Any

import numpy as np

from ..protocol import Context
from . import graph
from .entries import sums_by
from .precision import narrow, widen

Array = np.ndarray
_OPS = {"ADD": np.add, "MUL": np.multiply}


def _aligned(*rows: Array) -> list[Array]:
    rank = max(each.ndim for each in rows)
    return [np.expand_dims(each, tuple(range(1, 1 + rank - each.ndim))) for each in rows]


def _split(shares: Array, a: Array, b: Array, message_op: str, counts: Array | None = None) -> list[Array]:
    """The gradients of two operands that have a row for each edge. Each term is cut toward 0 over any `counts`."""
    found = []
    for like, own, other in zip((a, b), _aligned(a, b), _aligned(b, a), strict=True):
        shared = tuple(at for at, extent in enumerate(own.shape) if extent != shares.shape[at])
        terms = shares if message_op == "ADD" else shares * other
        terms = terms if counts is None else (terms - np.fmod(terms, counts)) // counts
        found.append(terms.sum(shared, like.dtype).reshape(like.shape))
    return found


def send_uv(x: Array, y: Array, src_index: Array, dst_index: Array, message_op: str) -> Array:
    return _OPS[message_op](*_aligned(x[src_index.ravel()], y[dst_index.ravel()]))


def send_uv_grad(x: Array, y: Array, src_index: Array, dst_index: Array, out_grad: Array, message_op: str) -> Any:
    dx, dy = _split(out_grad, x[src_index.ravel()], y[dst_index.ravel()], message_op)
    return sums_by(src_index.ravel(), dx, len(x)), sums_by(dst_index.ravel(), dy, len(y))


def send_ue_recv(
    x: Array, y: Array, src_index: Array, dst_index: Array, op: str, reduce_op: str, size: list[int]
) -> Any:
    edges = np.arange(len(y))
    messages = send_uv(x, y, src_index, edges, op)
    return graph.send_u_recv(messages, edges, dst_index, reduce_op, size if size[0] > 0 else [len(x)])


def send_ue_recv_grad(ctx: Context, x: Array, y: Array, src_index: Array, dst_index: Array, **others: Any) -> Any:
    """It takes the context so that messages are compared with out in the kernel's own dtype."""
    edges, a, b, op = np.arange(len(y)), widen(x)[src_index.ravel()], widen(y), others["message_op"]
    messages, saved = send_uv(a, b, edges, edges, op).astype(x.dtype), (others["out"], others["dst_count"])
    up, kind, targets = widen(others["out_grad"]), others["reduce_op"], dst_index.ravel()
    if kind == "MEAN" and x.dtype.kind == "i":
        dx, dy = _split(up[targets], a, b, op, _aligned(others["dst_count"][targets], up)[0])
    else:
        dx, dy = _split(graph.send_u_recv_grad(messages, edges, dst_index, *saved, up, kind), a, b, op)
    found = {"x_grad": sums_by(src_index.ravel(), dx, len(x)), "y_grad": dy}
    return tuple(
        narrow(ctx, np.ascontiguousarray(each), x.dtype) if ctx.wants(name) else None for name, each in found.items()
    )
