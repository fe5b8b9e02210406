"""Running sums, products and log-sums, and their gradients."""

from collections.abc import Callable
from math import inf

import torch
from torch import Tensor

from .counterparts import Counterparts, backward


def _scan(function: Callable[[Tensor, int], Tensor], identity: float) -> Callable[..., Tensor]:
    """PyTorch's scans are inclusive, and run forward."""

    def scan(x: Tensor, axis: int, flatten: bool, exclusive: bool, reverse: bool) -> Tensor:
        x, axis = x.flatten() if flatten else x, int(axis)
        rows = torch.atleast_1d(x).flip(axis) if reverse else torch.atleast_1d(x)
        out = function(rows, axis)
        if exclusive and x.numel():
            out = out.roll(1, axis).index_fill(axis, torch.zeros(1, dtype=torch.int64, device=x.device), identity)
        return (out.flip(axis) if reverse else out).reshape(x.shape)

    return scan


_cumsum, _logcumsumexp = _scan(torch.cumsum, 0), _scan(torch.logcumsumexp, -inf)


def _cumprod(x: Tensor, dim: int, exclusive: bool, reverse: bool) -> Tensor:
    return _scan(torch.cumprod, 1)(x, dim, False, exclusive, reverse)


COUNTERPARTS: Counterparts = {
    "cumsum": _cumsum,
    "cumsum_grad": backward(_cumsum),
    "cumprod": _cumprod,
    "cumprod_grad": backward(_cumprod, skipped=1),
    "logcumsumexp": _logcumsumexp,
    "logcumsumexp_grad": backward(_logcumsumexp, skipped=1),
}
