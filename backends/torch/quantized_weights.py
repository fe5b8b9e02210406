"""Weights of int8 and int4 in CUTLASS's layout, which these functions reach by the steps of its own preprocessor."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, wider


def _arranged(matrix: Tensor, bits: int, arch: int) -> Tensor:
    (k, n), word = matrix.shape, 32 // bits
    if arch != 70:
        rows = torch.arange(4 * word, device=matrix.device)
        matrix = matrix.reshape(-1, 4 * word, n)[:, 8 * (rows % word // 2) + rows % 2 + 2 * (rows // word)]
        matrix = matrix.reshape(k, n).T.reshape(-1, word // 2, k // 64, 64).transpose(1, 2)
    words = matrix.reshape(-1, word)
    return torch.cat((words[:, ::2], words[:, 1::2]), 1).ravel()


def _by_row(scale: Tensor, k: int, group_size: int) -> Tensor:
    return scale.repeat_interleave(group_size, 0)[:k] if group_size > 0 else scale


def _quantize(x: Tensor, algo: str, arch: int, group_size: int) -> tuple[Tensor, Tensor]:
    bits = 4 if algo.endswith("int4") else 8
    most = 2 ** (bits - 1) - 1
    peaks = torch.stack([each.amax(0) for each in x.abs().split(group_size if group_size > 0 else len(x))])
    scale = (peaks.float() / most).to(torch.float32 if algo == "llm.int8" else x.dtype)
    q = (x.float() / _by_row(scale, len(x), group_size)).round().nan_to_num().clamp(-most, most)
    scale = scale if group_size > 0 else scale[0]
    if algo == "llm.int8":
        return q.T, scale
    codes = _arranged((q + most + 1).to(torch.uint8), bits, arch)
    return (codes if bits == 8 else codes[::2] | codes[1::2] << 4).view(torch.int8).reshape(-1, len(x)), scale


def _dequantize(weight: Tensor, scale: Tensor, algo: str, group_size: int, arch: int = 80) -> Tensor:
    bits, codes, k = 4 if algo.endswith("int4") else 8, weight.contiguous().view(torch.uint8).ravel(), weight.shape[1]
    codes = codes if bits == 8 else torch.stack((codes & 15, codes >> 4), 1).ravel()
    q, places = torch.empty_like(codes), torch.arange(len(codes), device=codes.device).reshape(k, -1)
    q[_arranged(places, bits, arch)] = codes
    return (q.reshape(k, -1).to(scale.dtype) - 2 ** (bits - 1)) * _by_row(scale, k, group_size)


def _linear(x: Tensor, weight: Tensor, bias: Any, scale: Tensor, dtype: str, arch: int, group_size: int) -> Tensor:
    """In float32, since oneDNN's bfloat16 product flushes the subnormal weights that a small scale gives."""
    return functional.linear(x.float(), _dequantize(weight, scale, dtype, group_size, arch).T.float(), wider(bias))


def _int8_linear(x: Tensor, weight: Tensor, bias: Any, scale: Tensor, threshold: float) -> Tensor:
    """With the step from the rounded columns alone."""
    rows = x.flatten(0, -2).float()
    apart = (rows.abs() > threshold).any(0)
    small = rows.masked_fill(apart, 0)
    peak = small.abs().amax(1, keepdim=True)
    q = (small / peak * 127).round().nan_to_num()
    out = (q.double() @ weight.double().T).float() * scale * (peak / 127)
    out = out + rows[:, apart] @ (weight[:, apart] * scale[:, None]).T
    return (out if bias is None else out + bias).reshape(*x.shape[:-1], len(weight))


COUNTERPARTS: Counterparts = {
    "weight_quantize": _quantize,
    "weight_dequantize": _dequantize,
    "weight_only_linear": _linear,
    "llm_int8_linear": _int8_linear,
}
