"""Quantisation to whole levels that stay in floating point, its scales, its inverse and its gradients."""

from typing import Any

import numpy as np

from ..dtypes import DTYPES
from ..plain import Formulas

Array = np.ndarray
_FLOAT8 = {448: "float8_e4m3fn", 57344: "float8_e5m2"}


def top_of(bit_length: int) -> int:
    return (1 << bit_length - 1) - 1


def levels(x: Array, scale: Array, top: int, round_type: int) -> Array:
    ratio = x / np.where(scale == 0, 1, scale) * top
    if round_type:
        return np.copysign(np.floor(np.minimum(abs(ratio), top) + 0.5), ratio)
    return (
        np.clip(ratio, -top, top).astype(DTYPES[_FLOAT8[top]]).astype(x.dtype)
        if top in _FLOAT8
        else np.rint(ratio).clip(-top - 1, top)
    )


def peak(x: Array, axis: int = -1) -> Array:
    return np.asarray(abs(x).max(tuple(at for at in range(x.ndim) if at != axis), keepdims=axis >= 0, initial=0))


def averaged(x: Array, accum: Array, state: Array, rate: float) -> tuple[Array, ...]:
    state, accum = rate * state + 1, rate * accum + peak(x)
    return np.ravel(accum / state), state, accum


def fake_channel_wise_quantize_abs_max(x: Array, bit_length: int, round_type: int, axis: int = -1, *_: Any) -> Any:
    return levels(x, scale := peak(x, axis), top_of(bit_length), round_type), scale.ravel()


def fake_channel_wise_quantize_dequantize_abs_max(x: Array, bit_length: int, round_type: int, axis: int = -1) -> Any:
    scale, top = peak(x, axis), top_of(bit_length)
    return levels(x, scale, top, round_type) / top * scale, scale.ravel()


def fake_quantize_moving_average_abs_max(
    x: Array, given: Array, accum: Any, state: Any, rate: float, *attrs: Any
) -> Any:
    bit_length, is_test, round_type = attrs
    scale, state, accum = (given, None, None) if is_test else averaged(x, accum, state, rate)
    return levels(x, scale.flat[0], top_of(bit_length), round_type), scale.reshape(given.shape), state, accum


def fake_quantize_dequantize_moving_average_abs_max(*arguments: Any) -> Any:
    out, scale, *state = fake_quantize_moving_average_abs_max(*arguments)
    return out / top_of(arguments[5]) * scale.flat[0], scale, *state


def moving_average_abs_max_scale(x: Array, accum: Any, state: Any, rate: float, is_test: bool) -> Any:
    return x, *([None] * 3 if is_test else averaged(x, accum, state, rate))


def fake_quantize_range_abs_max(x: Array, scale: Array, step: Any, window_size: int, *attrs: Any) -> Any:
    (bit_length, is_test, round_type), window = attrs, np.zeros(window_size, x.dtype)
    if not is_test:
        window[step.flat[0] % window_size], scale = peak(x), np.maximum(scale, peak(x))
    return levels(x, scale.flat[0], top_of(bit_length), round_type), scale, window


FORMULAS: Formulas = {
    "fake_quantize_abs_max": fake_channel_wise_quantize_abs_max,
    "fake_quantize_dequantize_abs_max": fake_channel_wise_quantize_dequantize_abs_max,
    "straight_through_estimator_grad": lambda dout: dout,
    "fake_quantize_dequantize_abs_max_grad": lambda dout, *attrs: dout,
    "fake_channel_wise_quantize_dequantize_abs_max_grad": lambda dout, *attrs: dout,
    "fake_quantize_dequantize_moving_average_abs_max_grad": lambda dout, *attrs: dout,
}
