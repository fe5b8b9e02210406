"""A bias and a residual, a normalisation and a quantisation, in one pass."""

from typing import Any

from torch import Tensor

from . import epilogues, norm
from .counterparts import Counterparts, aten


def _rows(x: Tensor, bias: Any, residual: Any, axis: int) -> Tensor:
    rows = (x if residual is None else x + residual).flatten(axis)
    return rows if bias is None else rows + bias


def _rms_norm(
    x: Tensor, bias: Any, residual: Any, weight: Tensor, shift: Any, epsilon: float, axis: int, *rest: Any
) -> Any:
    rows = _rows(x, bias, residual, axis)
    out, inverse = aten._fused_rms_norm(rows.float(), weight.shape, weight.float(), epsilon)
    out = epilogues.quantized(out if shift is None else out + shift, *rest)
    return out.reshape(x.shape), rows.reshape(x.shape), inverse.reshape(x.shape[:axis])


def _layer_norm(x: Tensor, bias: Any, residual: Any, weight: Any, shift: Any, epsilon: float, *attrs: Any) -> Any:
    alpha, axis, *quantization = attrs
    rows = _rows(x, bias, None if residual is None else residual * alpha, axis)
    if residual is not None and weight is None and shift is None:
        return rows.reshape(x.shape), None, None, None
    out, mean, variance = norm.COUNTERPARTS["layer_norm"](rows.float(), weight, shift, epsilon, axis)
    return (
        epilogues.quantized(out, *quantization).reshape(x.shape),
        rows.reshape(x.shape),
        mean.ravel(),
        variance.ravel(),
    )


COUNTERPARTS: Counterparts = {"fused_rms_norm_quant": _rms_norm, "fused_bias_residual_layernorm": _layer_norm}
