"""Normalisations, and their gradients."""

import warnings
from math import prod
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, aten


def _layer_norm(x: Tensor, scale: Any, bias: Any, epsilon: float, axis: int) -> tuple[Tensor, ...]:
    """PyTorch returns 1/√(variance + epsilon), from which a small variance cannot be had."""
    rows = x.reshape(*x.shape[:axis], prod(x.shape[axis:]))
    with warnings.catch_warnings(action="ignore"):  # It warns of rows of no elements.
        variance, mean = torch.var_mean(rows.to(torch.promote_types(x.dtype, torch.float32)), -1, correction=0)
    return functional.layer_norm(rows, rows.shape[-1:], scale, bias, epsilon).reshape(x.shape), mean, variance


def _layer_norm_grad(
    x: Tensor, scale: Any, bias: Any, mean: Tensor, variance: Tensor, up: Tensor, epsilon: float, axis: int
) -> Any:
    shape, wanted = (mean.numel(), prod(x.shape[axis:])), [True, scale is not None, bias is not None]
    # With statistics of float32, the parameters must be float32 too.
    scale, bias = (each if each is None else each.to(mean.dtype) for each in (scale, bias))
    scale = torch.ones(shape[1:], dtype=mean.dtype, device=x.device) if scale is None else scale
    statistics = mean.reshape(-1, 1).contiguous(), torch.rsqrt(variance.reshape(-1, 1) + epsilon)
    dx, *others = aten.native_layer_norm_backward(
        up.reshape(shape), x.reshape(shape), shape[1:], *statistics, scale, bias, wanted
    )
    return dx.reshape(x.shape), *others


COUNTERPARTS: Counterparts = {
    "layer_norm": _layer_norm,
    "layer_norm_grad": _layer_norm_grad,
}
