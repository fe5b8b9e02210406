"""A bias and a residual, a normalisation and a quantisation, in one pass."""

from math import prod
from typing import Any

import numpy as np

from . import epilogues, norm, rms_norm

Array = np.ndarray


def _total(x: Array, bias: Array | None, residual: Array | None, axis: int) -> Array:
    x = x if residual is None else x + residual
    return x if bias is None else x + bias.reshape(x.shape[axis:])


def fused_rms_norm_quant(
    x: Array, bias: Any, residual: Any, weight: Array, norm_bias: Any, epsilon: float, axis: int, *quantization: Any
) -> tuple[Array, ...]:
    total, width = _total(x, bias, residual, axis), prod(x.shape[axis:])
    out, inverse = rms_norm.rms_norm(total.reshape(*x.shape[:axis], width), weight, [width], epsilon)
    out = out if norm_bias is None else out + norm_bias
    return epilogues.quantize_result(out.reshape(x.shape), *quantization), total, inverse


def fused_bias_residual_layernorm(
    x: Array, bias: Any, residual: Any, weight: Any, norm_bias: Any, epsilon: float, alpha: float, axis: int, *rest: Any
) -> tuple[Any, ...]:
    total = _total(x, bias, None if residual is None else residual * np.float32(alpha), axis)
    if residual is not None and weight is None and norm_bias is None:
        return total, None, None, None
    out, mean, variance = norm.layer_norm(total, weight, norm_bias, epsilon, axis)
    return epilogues.quantize_result(out, *rest), total, mean.ravel(), variance.ravel()
