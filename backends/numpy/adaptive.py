"""Optimizers that keep a rate for each element. Each takes its tensors in order, and then its attributes."""

from typing import Any

import numpy as np

Array = np.ndarray
Outputs = tuple[Any, ...]


def master(param: Any, master_param: Any, multi_precision: bool) -> Any:
    return master_param if multi_precision else param


def mixed(old: Array, new: Array, rate: float) -> Array:
    return rate * old + (1 - rate) * new


def adagrad(param: Array, grad: Array, moment: Array, rate: Array, wide: Any, epsilon: float, multi: bool) -> Outputs:
    moment = moment + grad**2
    new = master(param, wide, multi) - rate.flat[0] * grad / (np.sqrt(moment) + epsilon)
    return new, moment, new


def adadelta(param: Array, grad: Array, grads: Array, updates: Array, rate: Array, wide: Any, *attrs: Any) -> Outputs:
    rho, epsilon, multi = attrs
    grads = mixed(grads, grad**2, rho)
    update = grad * np.sqrt((updates + epsilon) / (grads + epsilon))
    new = master(param, wide, multi) - rate.flat[0] * update
    return new, grads, mixed(updates, update**2, rho), new


def adamax(param: Array, grad: Array, rate: Array, moment: Array, norm: Array, *others: Any) -> Outputs:
    beta1_pow, wide, beta1, beta2, epsilon, multi = others
    moment, norm = mixed(moment, grad, beta1), np.maximum(np.abs(grad), beta2 * norm + epsilon)
    new = master(param, wide, multi) - rate.flat[0] / (1 - beta1_pow.flat[0]) * moment / norm
    return new, moment, norm, new


def rmsprop(param: Array, square: Array, grad: Array, moment: Array, rate: Array, mean: Any, *others: Any) -> Outputs:
    wide, epsilon, decay, momentum, centered, multi = others
    square, mean = mixed(square, grad**2, decay), mixed(mean, grad, decay) if centered else 0
    moment = momentum * moment + rate.flat[0] * grad / np.sqrt(square - mean**2 + epsilon)
    new = master(param, wide, multi) - moment
    return new, moment, square, mean, new


def nadam(
    param: Array, grad: Array, rate: Array, aged: Array, beta2_pow: Array, product: Array, *others: Any
) -> Outputs:
    first, second, wide, beta1, beta2, epsilon, decay, multi = others
    now, then = (beta1 * (1 - (aged * 0.96**ahead) ** decay / 2) for ahead in (1, 2))
    first, second = mixed(first, grad, beta1), mixed(second, grad**2, beta2)
    beta2_pow, product = beta2_pow * beta2, product * now
    ahead = then / (1 - product * then) * first + (1 - now) / (1 - product) * grad
    new = master(param, wide, multi) - rate.flat[0] * ahead / (np.sqrt(second / (1 - beta2_pow)) + epsilon)
    return new, aged * 0.96, beta2_pow, product, first, second, new


def radam(param: Array, grad: Array, rate: Array, one: Array, two: Array, rho: Array, *others: Any) -> Outputs:
    first, second, wide, beta1, beta2, epsilon, multi = others
    one, two, first, second = one * beta1, two * beta2, mixed(first, grad, beta1), mixed(second, grad**2, beta2)
    rho, limit = (rho * (beta2 - two) + two) / (1 - two), 2 / (1 - beta2) - 1
    length = limit - 2 * rho
    variance = (1 - two) * ((length - 4) * (length - 2) / length) / ((limit - 4) * (limit - 2) / limit)
    adapted = np.where(length > 5, np.sqrt(variance) / (np.sqrt(second) + epsilon), 1)
    new = master(param, wide, multi) - rate.flat[0] * first / (1 - one) * adapted
    return new, one, two, rho, first, second, new


def asgd(param: Array, grad: Array, rate: Array, d: Array, y: Array, n: Array, wide: Any, multi: bool) -> Outputs:
    d = d + (grad - y)
    new = master(param, wide, multi) - d * rate.flat[0] / n.flat[0]
    return new, d, grad, new


def rprop(
    param: Array, grad: Array, prev: Array, rate: Array, wide: Any, ends: Array, etas: Array, multi: bool
) -> Outputs:
    rate = np.clip(rate * np.select([grad * prev < 0, grad * prev > 0], list(etas.flat), 1), *ends.flat)
    grad = np.where(grad * prev < 0, 0, grad)
    new = master(param, wide, multi) - np.sign(grad) * rate
    return new, grad, rate, new
