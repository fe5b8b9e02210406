"""Optimizers that scale a whole tensor's step by its norm, and the update of a loss scale."""

from typing import Any

import numpy as np

from .adaptive import Array, Outputs, master, mixed


def _norm(x: Array) -> Array:
    return np.sqrt(np.square(x).sum())


def lamb(
    param: Array, grad: Array, rate: Array, first: Array, second: Array, one: Array, two: Array, *others: Any
) -> Outputs:
    wide, skip, decay, beta1, beta2, epsilon, always_adapt, multi = others
    if skip is not None and skip.any():
        return param, first, second, one, two, wide
    weights, first, second = master(param, wide, multi), mixed(first, grad, beta1), mixed(second, grad**2, beta2)
    update = first / (1 - one.flat[0]) / (np.sqrt(second / (1 - two.flat[0])) + epsilon) + decay * weights
    size, step = (_norm(weights), _norm(update)) if decay > 0 or always_adapt else (0, 0)
    new = weights - rate.flat[0] * (size / step if size and step else 1) * update
    return new, first, second, one * beta1, two * beta2, new


def lars_momentum(param: Any, velocity: Any, rates: Any, grad: Any, wide: Any, decays: Any, *attrs: Any) -> Outputs:
    (mu, coeff, epsilon, multi, rescale), new, moved = attrs, [], []
    for p, v, rate, g, decay in zip(master(param, wide, multi), velocity, rates, grad, decays, strict=True):
        size, step = _norm(p), _norm(rescale * g)
        trust = coeff * size / (step + decay * size + epsilon) if decay > 0 and size and step else 1
        moved.append(mu * v + rate.flat[0] * trust * (rescale * g + decay * p))
        new.append(p - moved[-1])
    return new, moved, new


def update_loss_scaling(xs: list[Array], found: Array, scale: Array, good: Array, bad: Array, *attrs: Any) -> Outputs:
    good_limit, bad_limit, incr_ratio, decr_ratio, stop_update = attrs
    if not stop_update:
        good, bad = (0 * good, bad + 1) if found.any() else (good + 1, 0 * bad)
        if found.any() and bad == bad_limit:
            scale, bad = np.maximum(scale * decr_ratio, 1), 0 * bad
        elif not found.any() and good == good_limit:
            scale, good = np.where(np.isfinite(scale * incr_ratio), scale * incr_ratio, scale), 0 * good
    return [np.zeros_like(x) for x in xs] if found.any() else xs, scale, good, bad
