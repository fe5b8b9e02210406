"""Small layers and their gradients: prelu, soft_relu, maxout, bilinear, a scaled lookup and masked softmaxes."""

from typing import Any

import numpy as np

from ..plain import Formulas
from .embedding import embedding_grad
from .softmax import softmax, softmax_grad

Array = np.ndarray


def _slopes(x: Array, alpha: Array, data_format: str, mode: str) -> tuple[Array, tuple[int, ...]]:
    """alpha with x's rank, and the axes along which it is shared."""
    own = {"all": [], "element": range(1, x.ndim), "channel": [1 if data_format == "NCHW" else x.ndim - 1]}[mode]
    shape = [extent if at in own else 1 for at, extent in enumerate(x.shape)]
    return alpha.reshape(shape), tuple(at for at in range(x.ndim) if at not in own)


def prelu(x: Array, alpha: Array, *attrs: Any) -> Array:
    return x * np.where(x > 0, 1, _slopes(x, alpha, *attrs)[0])


def prelu_grad(x: Array, alpha: Array, out_grad: Array, *attrs: Any) -> tuple[Array, Array]:
    slopes, shared = _slopes(x, alpha, *attrs)
    return out_grad * np.where(x > 0, 1, slopes), np.where(x > 0, 0, x * out_grad).sum(shared).reshape(alpha.shape)


def _members(x: Array, groups: int, axis: int) -> list[Array]:
    return [x[:, at::groups] if axis == 1 else x[..., at::groups] for at in range(groups)]


def maxout_grad(x: Array, out: Array, out_grad: Array, groups: int, axis: int) -> Array:
    x_grad, left = np.zeros(x.shape, x.dtype), np.ones(out.shape, bool)
    for member, share in zip(_members(x, groups, axis), _members(x_grad, groups, axis), strict=True):
        np.copyto(share, out_grad, where=left & (member == out))
        left &= member != out
    return x_grad


def bilinear(x: Array, y: Array, weight: Array, bias: Array | None) -> Array:
    return (x @ weight * y).sum(2).T + (0 if bias is None else bias)


def bilinear_grad(x: Array, y: Array, weight: Array, dout: Array) -> tuple[Array, ...]:
    up = dout.T[..., None]
    return (up * y @ weight.mT).sum(0), (up * x @ weight).sum(0), (up * x).mT @ y, dout.sum(0, keepdims=True)


def embedding_with_scaled_gradient_grad(input: Array, weight: Array, out_grad: Array, padding_idx: int) -> Array:
    counts = np.bincount(input.ravel(), minlength=len(weight))[: len(weight)].clip(1).astype(np.real(out_grad).dtype)
    return embedding_grad(input, weight, out_grad, padding_idx) / counts[:, None]


def fused_softmax_mask_upper_triangle(x: Array) -> Array:
    return np.tril(softmax(np.where(np.tri(x.shape[-1], dtype=bool), x, -np.inf), -1))


FORMULAS: Formulas = {
    "soft_relu": lambda x, threshold: np.logaddexp(0, np.clip(x, -threshold, threshold)),
    "soft_relu_grad": lambda x, out, up, threshold: np.where(abs(x) < threshold, up / (1 + np.exp(-x)), 0),
    "maxout": lambda x, groups, axis: np.max(_members(x, groups, axis), 0),
    "fused_softmax_mask": lambda x, mask: softmax(x + mask, -1),
    "fused_softmax_mask_grad": lambda out, up: softmax_grad(out, up, -1),
}
