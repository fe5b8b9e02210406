"""Weights of int8 and int4 in CUTLASS's layout, which these functions reach by the steps of its own preprocessor."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, Staged, aten, wider

# Past this many rows, widening the weights for BLAS is faster than PyTorch's kernels for packed ones, with AVX2.
_FEW_ROWS = 32
#: The last weight, how it was read and the result. `bench` prepares a call again whenever a scale changes.
_converted: list[Any] = []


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


def _channels(weight: Tensor, bits: int, arch: int) -> Tensor:
    """The whole numbers, as the [n, k] matrix of a torch.nn.Linear."""
    codes, k = weight.contiguous().view(torch.uint8).ravel(), weight.shape[1]
    codes = codes if bits == 8 else torch.stack((codes & 15, codes >> 4), 1).ravel()
    q, places = torch.empty_like(codes), torch.arange(len(codes), dtype=torch.int32, device=codes.device)
    q[_arranged(places.reshape(-1, k).T, bits, arch)] = codes
    return (q - 2 ** (bits - 1)).view(torch.int8).reshape(-1, k)


def _dequantize(weight: Tensor, scale: Tensor, algo: str, group_size: int) -> Tensor:
    return _channels(weight, 4 if algo.endswith("int4") else 8, 80).T * _by_row(scale, weight.shape[1], group_size)


def _loaded(weight: Tensor, *how: Any) -> Tensor:
    """In PyTorch's layout, to which a model converts its weights once."""
    if not (_converted and _converted[1] == (weight.device, *how) and torch.equal(_converted[0], weight)):
        bits, arch, packs = how
        q = _channels(weight, bits, arch)
        q = aten._convert_weight_to_int4pack_for_cpu(q.int() + 8, 1) if packs else q
        _converted[:] = weight.clone(), (weight.device, *how), q
    return _converted[2]


def _product(
    rows: Tensor, weight: Tensor, scale: Tensor, bits: int, arch: int, group: int
) -> Callable[[Tensor], Tensor]:
    """PyTorch's kernels for packed weights are vectorised only for bfloat16, and have no groups in int8."""
    k, packed = weight.shape[1], rows.is_cpu and rows.dtype == torch.bfloat16 and 0 < len(rows) <= _FEW_ROWS
    q = _loaded(weight, bits, arch, packed and bits == 4)
    if packed and bits == 4:
        size = 64 if group == 64 or k % 128 else 128
        scales = scale.repeat_interleave(group // size, 0)[: k // size] if group > 0 else scale.expand(k // size, -1)
        with_zeros = torch.stack((scales, torch.zeros_like(scales)), 2)
        return lambda x: aten._weight_int4pack_mm_for_cpu(x, q, size, with_zeros)
    if packed and group < 0:
        return lambda x: aten._weight_int8pack_mm(x, q, scale.contiguous())
    # In float32, since oneDNN's bfloat16 product flushes the subnormal weights that a small scale gives.
    if group < 0:
        return lambda x: functional.linear(wider(x), q.float()).mul_(scale)
    scales = scale.repeat_interleave(group // 64, 0)[: k // 64].T[..., None].float()
    return lambda x: functional.linear(wider(x), q.float().unflatten(1, (-1, 64)).mul_(scales).flatten(1))


def _linear(x: Tensor, weight: Tensor, bias: Any, scale: Tensor, dtype: str, *layout: int) -> Callable[[], Tensor]:
    product = _product(x.flatten(0, -2), weight, scale, 4 if dtype == "int4" else 8, *layout)

    def work() -> Tensor:
        rows = x.flatten(0, -2).contiguous()
        # The kernels for packed weights load whole aligned vectors.
        out = product(rows.clone() if rows.data_ptr() % 64 else rows)
        return (out if bias is None else out.add_(bias)).unflatten(0, x.shape[:-1])

    return work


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
    "weight_only_linear": Staged(_linear),
    "llm_int8_linear": _int8_linear,
}
