"""Kernels along the axes of a sparse tensor."""

from typing import Any

import torch
from torch import Tensor

from ..tensors import Csr
from .counterparts import Counterparts, aten, lacking
from .tensors import staged, through


def _slice(x: Tensor, axes: list[int], starts: list[int], ends: list[int]) -> Tensor:
    for axis, start, end in zip(axes, starts, ends, strict=True):
        kept = range(x.shape[axis])[start:end]
        x = x.narrow_copy(axis % x.ndim, kept.start, len(kept)) if kept else lacking("empty slice")
    return x


def _sum(x: Any, axis: list[int], dtype: str | None, keep_dim: bool) -> Any:
    if not axis or x.ndim == 1 or dtype:
        lacking("sparse result of one element, or of another dtype")
    if keep_dim and not isinstance(x, Csr) and axis[0] % x.ndim >= x.sparse_dims:
        lacking("sum that keeps a dense dim dense")
    return through(lambda tensor: tensor.sum(axis, keep_dim or (isinstance(x, Csr) and x.ndim == 2)))(x)


COUNTERPARTS: Counterparts = {
    "transpose_sparse": through(torch.permute),
    "transpose_sparse_grad": through(
        lambda up, perm: up.permute(sorted(range(up.ndim), key=lambda at: perm[at] % up.ndim))
    ),
    "slice_sparse": through(_slice),
    "sum_sparse": _sum,
    "softmax_sparse": staged(lambda x, axis: torch.sparse.softmax(x, axis % x.ndim)),
    "softmax_sparse_grad": staged(
        lambda out, up, axis: aten._sparse_softmax_backward_data(up, out, axis % out.ndim, out)
    ),
}
