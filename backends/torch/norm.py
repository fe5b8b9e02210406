"""Normalisations, and their gradients."""

import warnings
from math import prod
from typing import Any

import torch
from torch import Tensor

from .counterparts import Counterparts, aten, lacking, vjp, widened, wider

# The variance of a shorter row has a bound so tight that undoing the root could pass it.
_LONG_ROW = 64


def _layer_norm(x: Tensor, scale: Any, bias: Any, epsilon: float, axis: int) -> Any:
    """PyTorch returns 1/√(variance + epsilon), from which a small variance cannot be had. That is made apart."""
    rows, wide = x.reshape(*x.shape[:axis], prod(x.shape[axis:])), torch.promote_types(x.dtype, torch.float32)
    # With parameters of float32, the statistics are float32 too.
    scale = torch.ones(rows.shape[-1:], dtype=wide, device=x.device) if scale is None else scale.to(wide)
    out, mean, inverse = aten.native_layer_norm(rows, rows.shape[-1:], scale, wider(bias), epsilon)
    mean, variance = mean.reshape(rows.shape[:-1]), inverse.reshape(rows.shape[:-1]).pow(-2) - epsilon
    if rows.shape[-1] < _LONG_ROW or not ((variance > mean * mean + 16 * epsilon) & variance.isfinite()).all():
        with warnings.catch_warnings(action="ignore"):  # It warns of rows of no elements.
            variance, mean = torch.var_mean(rows.to(wide), -1, correction=0)
    return out.reshape(x.shape), mean, variance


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


def _channels_first(layout: str, *tensors: Tensor) -> list[Tensor]:
    if not tensors[0].numel():
        lacking("normalisation of nothing")
    return [each if layout == "NCHW" else each.movedim(-1, 1) for each in tensors]


def _in_layout(layout: str, tensor: Tensor) -> Tensor:
    return tensor if layout == "NCHW" else tensor.movedim(1, -1)


def _batch_norm(x: Tensor, mean: Tensor, variance: Tensor, scale: Any, bias: Any, *attrs: Any) -> tuple[Any, ...]:
    """PyTorch's running variance takes the batch's over n − 1, so it is made apart."""
    test, momentum, epsilon, layout, frozen, trainable = attrs
    [x] = _channels_first(layout, x)
    if frozen or (test and not trainable):
        y = torch.native_batch_norm(x, scale, bias, mean, variance, False, 0.0, epsilon)[0]
        return _in_layout(layout, y), mean, variance, mean, variance, None
    spread = torch.zeros_like(variance, memory_format=torch.contiguous_format)
    y, centre, inverse = torch.native_batch_norm(x, scale, bias, spread.clone(), spread, True, 1.0, epsilon)
    spread = spread * (1 - len(mean) / x.numel()) if x.numel() > len(mean) else x.reshape(-1) * 0
    running = (old * momentum + new.to(old) * (1 - momentum) for old, new in ((mean, centre), (variance, spread)))
    return _in_layout(layout, y), *running, centre, inverse, None


def _batch_norm_grad(x: Tensor, scale: Any, bias: Any, *rest: Any) -> tuple[Any, ...]:
    *statistics, _, up, _, epsilon, layout, test, frozen, trainable = rest
    training = not (frozen or (test and not trainable))
    scale = torch.ones_like(statistics[2]) if scale is None else scale
    up, x = _channels_first(layout, up, x)
    dx, *others = aten.native_batch_norm_backward(up, x, scale, *statistics, training, epsilon, [True] * 3)
    return _in_layout(layout, dx), *others


def _group_norm(x: Tensor, scale: Any, bias: Any, epsilon: float, groups: int, layout: str) -> tuple[Tensor, ...]:
    [x] = _channels_first(layout, x)
    rows = x.reshape(len(x), groups, -1).to(torch.promote_types(x.dtype, torch.float32))
    variance, mean = torch.var_mean(rows, -1, correction=0)
    return _in_layout(layout, torch.group_norm(x, groups, scale, bias, epsilon)), mean, variance


def _group_norm_grad(
    x: Tensor, scale: Any, bias: Any, y: Any, mean: Any, variance: Any, up: Tensor, *attrs: Any
) -> Any:
    epsilon, groups, layout = attrs
    x, up = _channels_first(layout, x, up)
    scale = x.new_ones(x.shape[1]) if scale is None else scale
    dx, *others = vjp(lambda a, b, c: torch.group_norm(a, groups, b, c, epsilon), up, x, scale, bias)
    return _in_layout(layout, dx), *others


COUNTERPARTS: Counterparts = {
    "layer_norm": _layer_norm,
    "layer_norm_grad": _layer_norm_grad,
    "batch_norm": _batch_norm,
    "batch_norm_grad": _batch_norm_grad,
    "group_norm": _group_norm,
    "group_norm_grad": widened(_group_norm_grad),
}
