"""Weights of int8 and int4 with a scale for each channel or group, and the kernels that read them."""

from typing import Any

import numpy as np

Array = np.ndarray


def _places(k: int, n: int, bits: int, arch: int) -> Array:
    """Where each element of the [k, n] matrix lies in CUTLASS's layout, counted in elements."""
    row, column, word = np.arange(k)[:, None], np.arange(n), 32 // bits
    if arch == 70:
        return row * n + (column - column % word + column % 2 * (word // 2) + column % word // 2)
    inner, together = row % (4 * word), word // 2
    row = row - inner + inner % 8 // 2 * word + inner % 2 * (word // 2) + inner // 8
    return (row // 64 * 64 * together + row % 64) + (column // together * together * k + column % together * 64)


def _by_row(scale: Array, k: int, group_size: int) -> Array:
    return scale.repeat(group_size, 0)[:k] if group_size > 0 else scale


def weight_quantize(x: Array, algo: str, arch: int, group_size: int) -> tuple[Array, Array]:
    (k, n), bits = x.shape, 4 if algo.endswith("int4") else 8
    most, size = 2 ** (bits - 1) - 1, group_size if group_size > 0 else k
    scale = np.pad(np.abs(x), ((0, -k % size), (0, 0))).reshape(-1, size, n).max(1) / most
    q = np.nan_to_num(np.rint(x / _by_row(scale, k, group_size))).clip(-most, most)
    scale = scale if group_size > 0 else scale[0]
    if algo == "llm.int8":
        return q.T, scale
    codes = np.empty(k * n, np.uint8)
    codes[_places(k, n, bits, arch)] = q + most + 1
    return (codes if bits == 8 else codes[::2] + 16 * codes[1::2]).view(np.int8).reshape(-1, k), scale


def weight_dequantize(x: Array, scale: Array, algo: str, group_size: int, arch: int = 80) -> Array:
    bits, codes, k = 4 if algo.endswith("int4") else 8, x.ravel().view(np.uint8), x.shape[1]
    codes = codes if bits == 8 else np.column_stack([codes % 16, codes // 16]).ravel()
    return (codes[_places(k, codes.size // k, bits, arch)] - np.float32(2 ** (bits - 1))) * _by_row(
        scale, k, group_size
    )


def weight_only_linear(
    x: Array, weight: Array, bias: Any, scale: Array, dtype: str, arch: int, group_size: int
) -> Array:
    out = np.tensordot(x, weight_dequantize(weight, scale, dtype, group_size, arch), 1)
    return out if bias is None else out + bias


def llm_int8_linear(x: Array, weight: Array, bias: Any, weight_scale: Array, threshold: float) -> Array:
    large = np.abs(x) > threshold
    apart = large.any(tuple(range(x.ndim - 1)))
    peak = np.abs(np.where(large, 0, x)).max(-1, keepdims=True)
    rounded = np.rint(np.nan_to_num(x / peak) * 127) * (peak / 127)
    out = np.tensordot(np.where(apart, x, rounded), weight * weight_scale[:, None], (-1, 1))
    return out if bias is None else out + bias
