"""Levels back to real numbers, and the pair of kernels that an exported model quantises with."""

from typing import Any

from ..plain import Formulas
from .quantized import Array, averaged, levels, peak, top_of


def _beside(scale: Array, x: Array, axis: int) -> Array:
    return scale.reshape([extent if at == axis else 1 for at, extent in enumerate(x.shape)])


def fake_channel_wise_dequantize_max_abs(
    x: Array, scales: list[Array], bits: list[int], axis: int, columns: int
) -> Array:
    out = x * (_beside(scales[0], x, max(columns, 1) if scales[1:] else axis) / top_of(bits[0]))
    return out * (scales[1].flat[0] / top_of(bits[1])) if scales[1:] else out


def quantize_linear(x: Array, scale: Array, zero_point: Array, accum: Any, state: Any, axis: int, *attrs: Any) -> Any:
    (*_, qmax, round_type, is_test, only_observer), shape = attrs, scale.shape
    if not is_test:
        scale, state, accum = averaged(x, accum, state, 0.9) if axis < 0 else (peak(x, axis), None, None)
    return (
        x if only_observer else levels(x, _beside(scale, x, axis), qmax, round_type),
        state,
        accum,
        scale.reshape(shape),
    )


def dequantize_linear(x: Array, scale: Array, zero_point: Array, accum: Any, state: Any, axis: int, *attrs: Any) -> Any:
    *_, qmax, _, _, only_observer = attrs
    return x if only_observer else x * (_beside(scale, x, axis) / qmax), None, None, None


FORMULAS: Formulas = dict.fromkeys(
    ("fake_dequantize_max_abs", "dequantize_abs_max"), lambda x, scale, max_range: x * (scale.flat[0] / max_range)
)
