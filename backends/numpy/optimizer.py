"""Optimizers, and the unscaling of gradients."""

from typing import Any

import numpy as np

Optional = np.ndarray | None


def adamw(
    param: np.ndarray,
    grad: np.ndarray,
    learning_rate: np.ndarray,
    moment1: np.ndarray,
    moment2: np.ndarray,
    moment2_max: Optional,
    beta1_pow: np.ndarray,
    beta2_pow: np.ndarray,
    master_param: Optional,
    skip_update: Optional,
    beta1: float,
    beta2: float,
    epsilon: float,
    lr_ratio: float,
    coeff: float,
    with_decay: bool,
    lazy_mode: bool,
    min_row_size_to_use_multithread: int,
    multi_precision: bool,
    use_global_beta_pow: bool,
    amsgrad: bool,
) -> tuple[Optional, ...]:
    if skip_update is not None and skip_update[0]:
        return param, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param
    moment1 = beta1 * moment1 + (1 - beta1) * grad
    moment2 = beta2 * moment2 + (1 - beta2) * (grad * grad)
    peak = np.maximum(moment2, moment2_max) if amsgrad and moment2_max is not None else moment2
    rate, correction = learning_rate.flat[0] * lr_ratio, np.sqrt(1 - beta2_pow[0])
    weights = master_param if multi_precision and master_param is not None else param
    weights = weights - rate * coeff * weights if with_decay else weights
    weights = weights - rate * correction / (1 - beta1_pow[0]) * (moment1 / (np.sqrt(peak) + epsilon * correction))
    powers = (beta1_pow, beta2_pow) if use_global_beta_pow else (beta1_pow * beta1, beta2_pow * beta2)
    return weights, moment1, moment2, peak, *powers, weights


def adam(*arguments: Any) -> tuple[Optional, ...]:
    """The arguments that it lacks come after epsilon."""
    return adamw(*arguments[:13], 1.0, 0.0, False, *arguments[13:])  # type: ignore


def sgd(
    param: np.ndarray, learning_rate: np.ndarray, grad: np.ndarray, master_param: Optional, multi_precision: bool
) -> tuple[np.ndarray, np.ndarray]:
    weights = (master_param if multi_precision and master_param is not None else param) - learning_rate.flat[0] * grad
    return weights, weights


def momentum(
    param: np.ndarray,
    grad: np.ndarray,
    velocity: np.ndarray,
    learning_rate: np.ndarray,
    master_param: Optional,
    mu: float,
    use_nesterov: bool,
    regularization_method: str,
    regularization_coeff: float,
    multi_precision: bool,
    rescale_grad: float,
) -> tuple[np.ndarray, ...]:
    weights = master_param if multi_precision and master_param is not None else param
    grad = grad if rescale_grad == 1 else grad * rescale_grad
    grad = grad + regularization_coeff * weights if regularization_method == "l2_decay" else grad
    velocity = mu * velocity + grad
    weights = weights - learning_rate.flat[0] * (grad + mu * velocity if use_nesterov else velocity)
    return weights, velocity, weights


def check_finite_and_unscale(xs: list[np.ndarray], scale: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    return [x / scale[0] for x in xs], np.array([not all(np.isfinite(x).all() for x in xs)])
