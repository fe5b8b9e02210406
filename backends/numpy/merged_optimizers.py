"""Optimizers that take a step for each of a list of parameters."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .optimizer import adam, adamw, momentum


def _each(step: Callable[..., Any], *lists: Any) -> tuple[Any, ...]:
    """An absent list gives None for each parameter."""
    rows = zip(*(each or [None] * len(lists[0]) for each in lists), strict=True)
    return tuple(zip(*(step(*row) for row in rows), strict=True))


def merged_adam(*arguments: Any) -> tuple[Any, ...]:
    lists, numbers, switches = arguments[:9], arguments[9:12], arguments[12:]
    return _each(lambda *tensors: adam(*tensors, None, *numbers, False, 0, *switches), *lists)


def fused_adam(params: Any, grads: Any, learning_rate: np.ndarray, *rest: Any) -> tuple[Any, ...]:
    state, (skip_update, beta1, beta2, epsilon, _, decay, use_adamw, *switches) = rest[:6], rest[6:]
    attrs = beta1, beta2, epsilon, 1.0, decay, use_adamw, False, 0, *switches
    step: Any = adamw
    return _each(lambda *row: step(*row, skip_update, *attrs), params, grads, [learning_rate] * len(params), *state)


def merged_momentum(param: Any, grad: Any, velocity: Any, rates: Any, master: Any, *attrs: Any) -> tuple[Any, ...]:
    mu, nesterov, methods, coeffs, multi_precision, rescale = attrs
    lists = param, grad, velocity, rates * (len(param) // len(rates)), master
    decays = methods, [float(np.float32(each)) for each in coeffs] if methods else None
    step: Any = momentum
    return _each(lambda *row: step(*row[:5], mu, nesterov, *row[5:], multi_precision, rescale), *lists, *decays)
