"""Matrix products of float8, and quantisation to it in blocks of 128."""

from typing import Any

import numpy as np

from . import fused_linear

Array = np.ndarray


def fp8_fp8_half_gemm_fused(
    x: Array, y: Array, bias: Any, flip_x: bool, flip_y: bool, scale: float, *attrs: str
) -> Array:
    z = (
        np.matmul(*((each.mT if flip else each).astype(np.float32) for each, flip in ((x, flip_x), (y, flip_y))))
        * scale
    )
    return fused_linear.activate_product(z if bias is None else z + bias, attrs[1])


def fp8_gemm_blockwise(a: Array, a_scale: Array, b: Array, b_scale: Array, *rest: Any) -> tuple[Array, ...]:
    result, _, pre_gelu, workspace, _, _, _, accumulate, _, _, a_flat, b_flat = rest
    a, b, out = a.astype(np.float32), b.astype(np.float32), np.zeros(result.shape, np.float32)
    a_scale = a_scale if a_flat else a_scale.T.repeat(128, 1)[:, : len(a)]
    b_scale = b_scale if b_flat else b_scale.T.repeat(128, 1)[:, : len(b)]
    for at in range(a.shape[1] // 128):
        block = np.s_[:, 128 * at : 128 * at + 128]
        out += b[block] @ a[block].T * np.outer(b_scale[at], a_scale[at])
    return out + result if accumulate else out, pre_gelu, workspace


def _in_blocks(
    x: Array, epsilon: float, by_row: bool, flip: bool, power_of_two: bool, packs: bool
) -> tuple[Array, Array]:
    (rows, columns), tall = x.shape, 1 if by_row else 128
    blocks = np.pad(x, ((0, 0), (0, -columns % 128))).reshape(rows // tall, tall, -1, 128)
    peak = np.maximum(np.abs(blocks).max((1, 3), keepdims=True), epsilon).astype(np.float64)
    gain = np.where(peak > 0, np.minimum(448 / peak, 2.0**127), 1)
    gain = (np.exp2(np.floor(np.log2(gain))) if power_of_two or packs else gain).astype(np.float32)
    q, scale = (blocks * gain).clip(-448, 448).reshape(rows, -1)[:, :columns], 1 / gain[:, 0, :, 0]
    if packs:
        exponents = (scale.view(np.int32) >> 23).astype(np.uint8).repeat(tall, 0)
        scale = np.ascontiguousarray(np.pad(exponents, ((0, 0), (0, -scale.shape[1] % 4)))).view("<i4")
    scale = np.pad(scale, ((0, -rows % 4), (0, 0)))
    return q, scale.T if flip else scale


def fp8_quant_blockwise(
    x: Array, epsilon: float, by_row: bool, both: bool, flip: bool, *attrs: bool
) -> tuple[Any, ...]:
    only, _, *kind = attrs
    plain = (None, None) if only else _in_blocks(x, epsilon, by_row, flip, *kind)
    return *plain, *(_in_blocks(x.T, epsilon, by_row, flip, *kind) if both else (None, None))
