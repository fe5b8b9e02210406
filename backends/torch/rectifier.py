"""Activations that are made of pieces. PyTorch takes the other side of some kinks, so those are moved off them."""

import torch
from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, aten, backward, orders, widened


def _below(threshold: float, like: Tensor) -> float:
    edge = torch.tensor(threshold, dtype=like.dtype)
    return torch.nextafter(edge, torch.zeros_like(edge)).item()


def _clip(x: Tensor, low: float, high: float) -> Tensor:
    if not x.is_floating_point():
        low, high = (int(min(max(each, torch.iinfo(x.dtype).min), torch.iinfo(x.dtype).max)) for each in (low, high))
    return x.clamp(low, high)


def _leaky_relu_grad(x: Tensor, up: Tensor, alpha: float) -> Tensor:
    return aten.leaky_relu_backward(up, x + (x == 0), alpha, False)


COUNTERPARTS: Counterparts = {
    "relu": torch.relu,
    **dict.fromkeys(("relu_grad", "relu_double_grad"), lambda out, up: aten.threshold_backward(up, out, 0)),
    **orders("relu6", functional.relu6),
    "leaky_relu": functional.leaky_relu,
    **dict.fromkeys(("leaky_relu_grad", "leaky_relu_double_grad"), _leaky_relu_grad),
    **orders("thresholded_relu", functional.threshold),
    **orders("elu", functional.elu, 2),
    "elu_grad": backward(functional.elu, skipped=1),
    **orders("celu", functional.celu, 2),
    "selu": lambda x, scale, alpha: aten.elu(x, alpha, scale),
    "selu_grad": lambda out, up, scale, alpha: aten.elu_backward(up, alpha, scale, 1, True, out),
    **orders("hardtanh", functional.hardtanh),
    **orders("clip", _clip),
    **orders("hardswish", functional.hardswish),
    **orders("hard_shrink", widened(lambda x, threshold: functional.hardshrink(x, _below(threshold, x)))),
    **orders("softshrink", functional.softshrink),
}
