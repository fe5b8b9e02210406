"""Sums, means, products, extremes and logical reductions over any set of axes, and their gradients."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from .counterparts import Counterparts, backward

Dims = Sequence[int]


def over(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """As PHI takes its axes: none means all."""

    def reduce(x: Tensor, dims: Dims, keep_dim: bool, reduce_all: bool = False) -> Tensor:
        return function(x, list(range(max(x.ndim, 1)) if reduce_all or not dims else dims), keep_dim)

    return reduce


def _sum(x: Tensor, dims: Dims, out_dtype: str | None, keep_dim: bool) -> Tensor:
    dtype = out_dtype and getattr(torch, out_dtype)
    x = x.real if dtype and not dtype.is_complex and dtype != torch.bool else x
    return torch.sum(x, list(dims), keep_dim, dtype=dtype)  # type: ignore


@over
def _mean(x: Tensor, dims: Dims, keep_dim: bool) -> Tensor:
    return torch.mean(x, list(dims), keep_dim)


@over
def _prod(x: Tensor, dims: Dims, keep_dim: bool) -> Tensor:
    """PyTorch's takes one axis."""
    axes = sorted(at % x.ndim for at in dims) if x.ndim else []
    rows = x.movedim(axes, list(range(len(axes)))).flatten(0, max(len(axes) - 1, 0))
    return rows.prod(0).reshape([1 if at in axes else n for at, n in enumerate(x.shape) if keep_dim or at not in axes])


def _place(find: Callable[..., Tensor]) -> Callable[..., Tensor]:
    return lambda x, axis, keepdims, flatten, dtype: find(x, None if flatten else int(axis), keepdims)


_MAX, _MIN = over(torch.amax), over(torch.amin)

COUNTERPARTS: Counterparts = {
    "sum": _sum,
    "sum_grad": backward(over(torch.sum), wide=False),
    "mean": _mean,
    "mean_grad": backward(_mean, wide=False),
    "mean_all": torch.mean,
    "mean_all_grad": backward(torch.mean),
    "prod": _prod,
    "prod_grad": backward(_prod, skipped=1),
    **dict.fromkeys(("max", "amax"), _MAX),
    **dict.fromkeys(("min", "amin"), _MIN),
    **dict.fromkeys(("max_grad", "amax_grad"), backward(_MAX, skipped=1)),
    **dict.fromkeys(("min_grad", "amin_grad"), backward(_MIN, skipped=1)),
    "argmax": _place(torch.argmax),
    "argmin": _place(torch.argmin),
    "all": over(torch.all),
    "any": over(torch.any),
}
