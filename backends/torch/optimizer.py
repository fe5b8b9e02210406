"""Optimizers, and the unscaling of gradients."""

from collections.abc import Callable
from typing import Any

import torch

from .counterparts import Counterparts, Staged, aten, lacking


def _copies(*tensors: Any) -> list[Any]:
    """For a fused step to update. It takes one dtype, and the conversion to that is part of its time."""
    return [each.clone(memory_format=torch.contiguous_format) for each in tensors]


def _adamw(*arguments: Any) -> Callable[[], Any]:
    """The fused step of torch.optim.AdamW. It takes a count of steps and not their powers, which go into the rate."""
    param, grad, rate, first, second, peak, power1, power2, master, skip = arguments[:10]
    beta1, beta2, epsilon, ratio, coeff, decay, _, _, mixed, shared, amsgrad = arguments[10:]
    if skip is not None and skip.item():
        return lambda: (param, first, second, peak, power1, power2, master)
    state = _copies(master if mixed else param, grad, first, second, *[peak] * amsgrad)
    correction = (1 - power2.item()) ** 0.5
    if not (gain := correction / (1 - power1.item()) if power1.item() != 1 else 0):
        lacking("step before the first")
    settings = {"lr": rate.item() * ratio * gain, "weight_decay": coeff * decay / gain, "eps": epsilon * correction}
    settings |= {"beta1": beta1, "beta2": beta2, "amsgrad": amsgrad, "maximize": False}
    steps = [torch.full((), 1e30, device=param.device)]

    def step() -> tuple[Any, ...]:
        weights, grad, first, second, *peaks = (each.to(rate.dtype) for each in state)
        aten._fused_adamw_([weights], [grad], [first], [second], peaks, steps, **settings)
        powers = (power1, power2) if shared else (power1 * beta1, power2 * beta2)
        return weights, first, second, next(iter(peaks), None), *powers, weights

    return step


def _sgd(param: Any, rate: Any, grad: Any, master: Any, mixed: bool) -> tuple[Any, Any]:
    weights = (
        (master if mixed else param).to(torch.promote_types(rate.dtype, torch.float32)).add(grad, alpha=-rate.item())
    )
    return weights, weights


def _momentum(param: Any, grad: Any, velocity: Any, rate: Any, master: Any, *attrs: Any) -> Callable[[], Any]:
    """The fused step of torch.optim.SGD."""
    mu, nesterov, method, coeff, mixed, rescale = attrs
    state = _copies(master if mixed else param, grad, velocity)
    if not mu:
        lacking("velocity without momentum")
    settings = {"weight_decay": coeff * bool(method), "momentum": mu, "lr": rate.item(), "nesterov": nesterov}

    def step() -> tuple[Any, ...]:
        weights, grad, velocity = (each.to(rate.dtype) for each in state)
        slopes = [grad.mul_(rescale) if rescale != 1 else grad]
        aten._fused_sgd_([weights], slopes, [velocity], dampening=0.0, maximize=False, is_first_step=False, **settings)
        return weights, velocity, weights

    return step


def _unscaled(xs: list[Any], scale: Any) -> tuple[Any, Any]:
    outs = [each.to(scale.dtype, copy=True, memory_format=torch.contiguous_format) for each in xs]
    aten._amp_foreach_non_finite_check_and_unscale_(outs, found := torch.zeros_like(scale), 1 / scale)
    return outs, found


COUNTERPARTS: Counterparts = {
    "adamw": Staged(_adamw, consumes=True),
    "adam": Staged(lambda *given: _adamw(*given[:13], 1.0, 0.0, False, *given[13:]), consumes=True),
    "sgd": _sgd,
    "momentum": Staged(_momentum, consumes=True),
    "check_finite_and_unscale": _unscaled,
}
