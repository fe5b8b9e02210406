"""Softmax, its logarithm and the losses on them, with their gradients."""

import numpy as np


def softmax(x: np.ndarray, axis: int) -> np.ndarray:
    powers = np.exp(x - x.max(axis, keepdims=True, initial=-np.inf))
    return powers / powers.sum(axis, keepdims=True)


def softmax_grad(out: np.ndarray, out_grad: np.ndarray, axis: int) -> np.ndarray:
    return out * (out_grad - (out_grad * out).sum(axis, keepdims=True))


def log_softmax(x: np.ndarray, axis: int) -> np.ndarray:
    shifted = x - x.max(axis, keepdims=True, initial=-np.inf)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def log_softmax_grad(out: np.ndarray, out_grad: np.ndarray, axis: int) -> np.ndarray:
    return out_grad - np.exp(out) * out_grad.sum(axis, keepdims=True)


def cross_entropy_with_softmax(
    logits: np.ndarray,
    label: np.ndarray,
    soft_label: bool,
    use_softmax: bool,
    numeric_stable_mode: bool,
    ignore_index: int,
    axis: int,
) -> tuple[np.ndarray, np.ndarray]:
    logs = log_softmax(logits, axis) if use_softmax else np.log(logits)
    chances = np.exp(logs) if use_softmax else logits
    if soft_label:
        return chances, -(label * logs).sum(axis, keepdims=True)
    counted = label != ignore_index
    return chances, np.where(counted, -np.take_along_axis(logs, label * counted, axis), 0)


def cross_entropy_with_softmax_grad(
    label: np.ndarray,
    softmax: np.ndarray,
    loss_grad: np.ndarray,
    soft_label: bool,
    use_softmax: bool,
    numeric_stable_mode: bool,
    ignore_index: int,
    axis: int,
) -> np.ndarray:
    if soft_label:
        return loss_grad * (softmax - label) if use_softmax else -loss_grad * (label / softmax)
    counted = label != ignore_index
    upstream, places = np.where(counted, loss_grad, 0), label * counted
    picked = np.take_along_axis(softmax, places, axis)
    logits_grad = upstream * softmax if use_softmax else np.zeros(softmax.shape, softmax.dtype)
    there = upstream * (picked - 1) if use_softmax else np.where(counted, -upstream / picked, 0)
    np.put_along_axis(logits_grad, places, there, axis)
    return logits_grad


def _weighted(
    label: np.ndarray, weight: np.ndarray | None, ignore_index: int, dtype: np.dtype
) -> tuple[np.ndarray, ...]:
    counted = label != ignore_index
    classes = label * counted
    return counted, classes[:, None], counted.astype(dtype) if weight is None else np.where(counted, weight[classes], 0)


def nll_loss(
    input: np.ndarray, label: np.ndarray, weight: np.ndarray | None, ignore_index: int, reduction: str
) -> tuple[np.ndarray, np.ndarray]:
    counted, classes, weights = _weighted(label, weight, ignore_index, input.dtype)
    losses, total = np.where(counted, -np.take_along_axis(input, classes, 1)[:, 0] * weights, 0), weights.sum()
    return losses if reduction == "none" else losses.sum() / (total if reduction == "mean" and total else 1), total


def nll_loss_grad(
    x: np.ndarray,
    label: np.ndarray,
    weight: np.ndarray | None,
    total_weight: np.ndarray,
    d_out: np.ndarray,
    ignore_index: int,
    reduction: str,
) -> np.ndarray:
    (counted, classes, weights), d_x = (
        _weighted(label, weight, ignore_index, d_out.dtype),
        np.zeros(x.shape, d_out.dtype),
    )
    shares = -weights * d_out / (total_weight if reduction == "mean" else 1)
    np.put_along_axis(d_x, classes, np.where(counted, shares, 0)[:, None], 1)
    return d_x
