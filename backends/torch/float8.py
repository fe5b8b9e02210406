"""Matrix products of float8, and quantisation to it in blocks of 128."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from . import fused_linear
from .counterparts import Counterparts


def _half_gemm(
    x: Tensor, y: Tensor, bias: Any, flip_x: bool, flip_y: bool, scale: float, _: str, activation: str
) -> Tensor:
    z = (x.mT if flip_x else x).float() @ (y.mT if flip_y else y).float() * scale
    return fused_linear.activated(z if bias is None else z + bias, activation)


def _dequantized(x: Tensor, scale: Tensor, flat: bool) -> Tensor:
    by_row = scale.T if flat else scale.repeat_interleave(128, 0)[: len(x), : x.shape[1] // 128]
    return (x.float().unflatten(1, (-1, 128)) * by_row[..., None]).flatten(1)


def _block_gemm(a: Tensor, a_scale: Tensor, b: Tensor, b_scale: Tensor, *rest: Any) -> tuple[Tensor, ...]:
    result, _, pre_gelu, workspace, _, _, _, accumulate, _, _, a_flat, b_flat = rest
    out = _dequantized(b, b_scale, b_flat) @ _dequantized(a, a_scale, a_flat).T
    return out + result if accumulate else out, pre_gelu, workspace


def _in_blocks(x: Tensor, epsilon: float, by_row: bool, flip: bool, power_of_two: bool, packs: bool) -> Any:
    tall = 1 if by_row else 128
    peak = functional.max_pool2d(functional.pad(x.float().abs(), (0, -x.shape[1] % 128))[None], (tall, 128))[0]
    scale = (peak.clamp(min=epsilon).double() / 448).clamp(min=2.0**-127)
    scale = (scale.log2().ceil().exp2() if power_of_two or packs else scale).float()
    each = scale.repeat_interleave(tall, 0)
    q = (x / each.repeat_interleave(128, 1)[:, : x.shape[1]]).clamp(-448, 448)
    if packs:
        scale = functional.pad((each.log2() + 127).round().to(torch.uint8), (0, -scale.shape[1] % 4))
        scale = scale.contiguous().view(torch.int32)
    scale = functional.pad(scale, (0, 0, 0, -len(x) % 4))
    return q, scale.T if flip else scale


def _quantize(x: Tensor, epsilon: float, by_row: bool, both: bool, flip: bool, only: bool, _: bool, *kind: bool) -> Any:
    plain = (None, None) if only else _in_blocks(x, epsilon, by_row, flip, *kind)
    return *plain, *(_in_blocks(x.T, epsilon, by_row, flip, *kind) if both else (None, None))


COUNTERPARTS: Counterparts = {
    "fp8_fp8_half_gemm_fused": _half_gemm,
    "fp8_gemm_blockwise": _block_gemm,
    "fp8_quant_blockwise": _quantize,
}
