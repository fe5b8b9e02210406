"""Normalisations, and their gradients."""

from math import prod

import numpy as np

Optional = np.ndarray | None


def _rows(x: np.ndarray, begin_norm_axis: int) -> np.ndarray:
    return x.reshape(prod(x.shape[:begin_norm_axis]), prod(x.shape[begin_norm_axis:]))


def _mean(rows: np.ndarray) -> np.ndarray:
    return rows.sum(axis=1, keepdims=True) / rows.shape[1]


def layer_norm(
    x: np.ndarray, scale: Optional, bias: Optional, epsilon: float, begin_norm_axis: int
) -> tuple[np.ndarray, ...]:
    rows, outer = _rows(x, begin_norm_axis), x.shape[:begin_norm_axis]
    mean = _mean(rows)
    out = rows - mean
    variance = _mean(out * out)
    out *= 1 / np.sqrt(variance + epsilon)
    if scale is not None:
        out *= scale
    if bias is not None:
        out += bias
    return out.reshape(x.shape), mean.reshape(outer), variance.reshape(outer)


def layer_norm_grad(
    x: np.ndarray,
    scale: Optional,
    bias: Optional,
    mean: np.ndarray,
    variance: np.ndarray,
    out_grad: np.ndarray,
    epsilon: float,
    begin_norm_axis: int,
) -> tuple[np.ndarray, ...]:
    upstream, inverse = _rows(out_grad, begin_norm_axis), 1 / np.sqrt(variance.reshape(-1, 1) + epsilon)
    normed = (_rows(x, begin_norm_axis) - mean.reshape(-1, 1)) * inverse
    g = upstream if scale is None else upstream * scale
    x_grad = inverse * (g - _mean(g) - normed * _mean(g * normed))
    return x_grad.reshape(x.shape), (upstream * normed).sum(axis=0), upstream.sum(axis=0)
