"""Softmax, its logarithm and the losses on them, with their gradients."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, aten, lacking, widened


def _entropy(x: Tensor, label: Tensor, soft: bool, softmax: bool, stable: bool, ignored: int, axis: int) -> Any:
    logs = x.log_softmax(axis) if softmax else x.log()
    if soft:
        loss = -(label * logs).sum(axis, keepdim=True)
    else:
        rows, labels = logs.movedim(axis, -1).reshape(-1, x.shape[axis]), label.reshape(-1).long()
        loss = functional.nll_loss(rows, labels, ignore_index=ignored, reduction="none").reshape(label.shape)
    return logs.exp() if softmax else x, loss


def _entropy_grad(label: Tensor, out: Tensor, up: Tensor, soft: bool, softmax: bool, *attrs: Any) -> Tensor:
    """PyTorch's own keeps the logarithm of the softmax, so this is built from its elementwise kernels."""
    if not softmax:
        lacking("loss of probabilities")
    if soft:
        return (out - label).mul_(up)
    counted = label != attrs[1]
    up = up * counted
    return (out * up).scatter_add_(attrs[2], (label * counted).long(), -up)


def _likelihood(name: str, x: Tensor) -> Any:
    return getattr(aten, f"nll_loss{'2d' * (x.ndim == 4)}_{name}")


_REDUCTIONS = ("none", "mean", "sum")
COUNTERPARTS: Counterparts = {
    "nll_loss": widened(
        lambda x, label, weight, ignored, how: _likelihood("forward", x)(
            x, label, weight, _REDUCTIONS.index(how), ignored
        )
    ),
    "nll_loss_grad": widened(
        lambda x, label, weight, total, up, ignored, how: _likelihood("backward", x)(
            up, x.contiguous(), label, weight, _REDUCTIONS.index(how), ignored, total
        )
    ),
    "softmax": torch.softmax,
    "softmax_grad": lambda out, up, axis: aten._softmax_backward_data(up, out, axis, out.dtype),
    "log_softmax": torch.log_softmax,
    "log_softmax_grad": lambda out, up, axis: aten._log_softmax_backward_data(up, out, axis, out.dtype),
    "cross_entropy_with_softmax": widened(_entropy),
    "cross_entropy_with_softmax_grad": widened(_entropy_grad),
}
