"""Losses that compare each element with its label, label smoothing, and their gradients."""

from typing import Any

import numpy as np

from ..plain import Formulas

Array = np.ndarray


def _counted(losses: Array, label: Array, normalize: bool, ignore_index: int) -> Array:
    counted = label != ignore_index
    return np.where(counted, losses / max(int(counted.sum()) * normalize, 1), 0)


def sigmoid_cross_entropy_with_logits(x: Array, label: Array, weight: Array | None, *attrs: Any) -> Array:
    return _counted((1 - label) * x + (1 if weight is None else weight) * np.logaddexp(0, -x), label, *attrs)


def sigmoid_cross_entropy_with_logits_grad(x: Array, label: Array, weight: Any, up: Array, *attrs: Any) -> Array:
    return _counted(up * (1 - label - (1 if weight is None else weight) / (1 + np.exp(x))), label, *attrs)


def huber_loss(input: Array, label: Array, delta: float) -> tuple[Array, Array]:
    size = np.abs(residual := label - input)
    inner = np.minimum(size, delta)
    return inner * (size - inner / 2), residual


def huber_loss_grad(residual: Array, out_grad: Array, delta: float) -> tuple[Array, Array]:
    slope = out_grad * np.clip(residual, -delta, delta)
    return -slope, slope


def _count(x: Array, reduction: str) -> int:
    return x.size if reduction == "mean" else len(x) if reduction == "batchmean" else 1


def kldiv_loss(x: Array, label: Array, reduction: str, log_target: bool) -> Array:
    losses = np.exp(label) * (label - x) if log_target else np.where(label <= 0, 0, label * (np.log(label) - x))
    return losses if reduction == "none" else losses.sum() / _count(x, reduction)


def kldiv_loss_grad(x: Array, label: Array, d_out: Array, reduction: str, log_target: bool) -> Array:
    return (-np.exp(label) * d_out if log_target else np.where(label <= 0, 0, -label * d_out)) / _count(x, reduction)


def label_smooth(label: Array, prior_dist: Array | None, epsilon: float) -> Array:
    return (1 - epsilon) * label + epsilon * (1 / max(label.shape[-1], 1) if prior_dist is None else prior_dist.ravel())


FORMULAS: Formulas = {
    "bce_loss": lambda x, y: -y * np.maximum(np.log(x), -100) - (1 - y) * np.maximum(np.log1p(-x), -100),
    "bce_loss_grad": lambda x, y, up: up * (x - y) / np.maximum(x * (1 - x), 1e-12),
    "log_loss": lambda x, y, epsilon: (y - 1) * np.log(1 - x + epsilon) - y * np.log(x + epsilon),
    "log_loss_grad": lambda x, y, up, epsilon: up * ((1 - y) / (1 - x + epsilon) - y / (x + epsilon)),
    "hinge_loss": lambda x, y: np.maximum(np.where(y, 1 - x, 1 + x), 0),
    "hinge_loss_grad": lambda x, y, up: np.where(np.where(y, x, -x) < 1, np.where(y, -up, up), 0),
    "identity_loss": lambda x, reduction: x if reduction == 2 else x.sum() / (x.size if reduction else 1),
    "identity_loss_grad": lambda x, up, reduction: np.broadcast_to(up / x.size if reduction == 1 else up, x.shape),
    "label_smooth_grad": lambda up, epsilon: (1 - epsilon) * up,
}
