"""Optimizers."""

from typing import Any

import torch

from .counterparts import Counterparts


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


COUNTERPARTS: Counterparts = {
    "adamw": _adamw,
}
