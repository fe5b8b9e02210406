"""Optimizers, and the unscaling of gradients."""

from typing import Any

import torch

from .counterparts import Counterparts, aten, lacking


def _adamw(*arguments: Any) -> tuple[Any, ...]:
    """The steps of torch.optim.AdamW, which itself takes a count of steps where PHI takes the powers."""
    param, grad, rate, first, second, peak, power1, power2, master, skip = arguments[:10]
    beta1, beta2, epsilon, ratio, coeff, decay, _, _, mixed, shared, amsgrad = arguments[10:]
    if skip is not None and skip.item():
        return param, first, second, peak, power1, power2, master
    weights, grad, lr = (master if mixed else param).to(first.dtype), grad.to(first.dtype), rate.item() * ratio
    first, second = first.lerp(grad, 1 - beta1), (second * beta2).addcmul(grad, grad, value=1 - beta2)
    peak = torch.maximum(peak, second) if amsgrad else second
    deviation = peak.sqrt() / (1 - power2.item()) ** 0.5 + epsilon
    weights = (weights * (1 - lr * coeff * decay)).addcdiv(first, deviation, value=-lr / (1 - power1.item()))
    return weights, first, second, peak, *((power1, power2) if shared else (power1 * beta1, power2 * beta2)), weights


def _sgd(param: Any, rate: Any, grad: Any, master: Any, mixed: bool) -> tuple[Any, Any]:
    weights = (master if mixed else param).to(rate.dtype).add(grad, alpha=-rate.item())
    return weights, weights


def _momentum(param: Any, grad: Any, velocity: Any, rate: Any, master: Any, *attrs: Any) -> tuple[Any, ...]:
    """The fused step of torch.optim.SGD."""
    mu, nesterov, method, coeff, mixed, rescale = attrs
    weights, grad, velocity = (
        each.to(rate.dtype, copy=True, memory_format=torch.contiguous_format)
        for each in (master if mixed else param, grad, velocity)
    )
    grad = grad.mul_(rescale) if rescale != 1 else grad
    if not mu:
        lacking("velocity without momentum")
    settings = {"weight_decay": coeff * bool(method), "momentum": mu, "lr": rate.item(), "nesterov": nesterov}
    aten._fused_sgd_([weights], [grad], [velocity], dampening=0.0, maximize=False, is_first_step=False, **settings)
    return weights, velocity, weights


def _unscaled(xs: list[Any], scale: Any) -> tuple[Any, Any]:
    outs = [x.to(scale.dtype, copy=True, memory_format=torch.contiguous_format) for x in xs]
    if scale.dtype != torch.float32:
        lacking("scale of float64")
    aten._amp_foreach_non_finite_check_and_unscale_(outs, found := torch.zeros_like(scale), 1 / scale)
    return outs, found


COUNTERPARTS: Counterparts = {
    "adamw": _adamw,
    "adam": lambda *arguments: _adamw(*arguments[:13], 1.0, 0.0, False, *arguments[13:]),
    "sgd": _sgd,
    "momentum": _momentum,
    "check_finite_and_unscale": _unscaled,
}
