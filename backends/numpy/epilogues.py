"""What follows a matrix product in one pass: a bias, an activation, quantisation, dropout and a residual."""

from typing import Any

import numpy as np
import scipy

from . import dropout

Array = np.ndarray


def quantize_result(x: Array, scale: float, round_type: int, most: float, least: float) -> Array:
    if scale <= 0:
        return x
    x = x * np.float32(most * scale)
    if most == 127:
        x = np.copysign(np.floor(np.abs(x).astype(np.float64) + 0.5), x) if round_type else np.rint(x)
    return x.clip(least, most)


def fused_bias_act(x: Array, bias: Any, scales: Any, shift: Any, smooth: Any, method: str, *attrs: Any) -> Array:
    z = x if scales is None else x.astype(np.float32) * scales
    z = z if bias is None else z + bias
    z, gate = np.split(z, 2, -1) if method.endswith("glu") else (z, 1)
    out = (
        np.maximum(z, 0)
        if method == "relu"
        else z * (scipy.special.expit if method == "swiglu" else scipy.special.ndtr)(z)
    ) * gate
    return quantize_result(out if shift is None else (out + shift) * smooth, *attrs[1:])


def fused_dropout_add(
    x: Array, y: Array, seed_tensor: Array | None, p: float, is_test: bool, mode: str, seed: int, fix_seed: bool
) -> tuple[Array, Array]:
    chosen = seed * fix_seed if seed_tensor is None else int(seed_tensor[0])
    state = np.random.default_rng(chosen % 2**64 or None).integers(1 << 62, size=2)
    return fused_dropout_add_grad(state, x, p, is_test, mode, fix_seed)[0] + y, state


def fused_dropout_add_grad(
    seed_offset: Array, out_grad: Array, p: float, is_test: bool, mode: str, fix_seed: bool
) -> tuple[Array, Array]:
    mask = np.random.default_rng(seed_offset.astype(np.uint64)).random(out_grad.shape) >= p
    return dropout.dropout_grad(mask, out_grad, p, is_test, mode), out_grad
