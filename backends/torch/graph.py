"""Pooling over segments and over the edges of a graph, and the gradients."""

from typing import Any

import torch
from torch import Tensor

from .counterparts import Counterparts, lacking, widened

_NAMES = {"SUM": "sum", "MEAN": "mean", "MAX": "amax", "MIN": "amin"}


def _pooled(messages: Tensor, targets: Tensor, rows: int, kind: str) -> Tensor:
    if kind == "MEAN" and not messages.is_floating_point():
        lacking("mean of integers that is cut toward 0")
    places = targets.long().reshape(-1, *[1] * (messages.ndim - 1)).expand(messages.shape)
    return messages.new_zeros((rows, *messages.shape[1:])).scatter_reduce_(
        0, places, messages, _NAMES[kind], include_self=False
    )


def _send(x: Tensor, sources: Tensor, targets: Tensor, kind: str, size: list[int]) -> tuple[Tensor, Any]:
    rows, targets = size[0] if size[0] > 0 else len(x), targets.reshape(-1)
    counts = targets.bincount(minlength=rows) if kind == "MEAN" else None
    return _pooled(x.index_select(0, sources.reshape(-1)), targets, rows, kind), counts


def _shares(up: Tensor, targets: Tensor, kind: str) -> Tensor:
    if kind in ("MAX", "MIN") or (kind == "MEAN" and not up.is_floating_point()):
        lacking("gradient: it shares among ties, and has none of integers")
    if kind == "MEAN":
        up = up / targets.reshape(-1).bincount(minlength=len(up)).clamp(min=1).reshape(-1, *[1] * (up.ndim - 1))
    return up.index_select(0, targets.reshape(-1))


COUNTERPARTS: Counterparts = {
    "segment_pool": widened(lambda x, ids, kind: (_pooled(x, ids, int(ids.max()) + 1 if len(ids) else 0, kind), None)),
    "segment_pool_grad": widened(lambda x, ids, out, sizes, up, kind: _shares(up, ids, kind)),
    "send_u_recv": widened(_send),
    "send_u_recv_grad": widened(
        lambda x, sources, targets, out, counts, up, kind: torch.zeros_like(x).index_add_(
            0, sources.reshape(-1), _shares(up, targets, kind)
        )
    ),
}
