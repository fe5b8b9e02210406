"""One step of decoding with a plain cache, which is updated in place."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from ..protocol import Context
from .attention import Heads
from .precision import narrow, widen


def own(array: np.ndarray) -> np.ndarray:
    """The array itself, where it can be updated in place."""
    return np.require(array, requirements=["C", "W"])


def split_heads(qkv: np.ndarray, bias: np.ndarray | None, key_heads: int, size: int) -> list[np.ndarray]:
    rows = widen(qkv) if bias is None else widen(qkv) + widen(bias).reshape(-1)
    return np.split(rows.reshape(len(qkv), qkv.shape[1] // size, size), [-2 * key_heads, -key_heads], 1)


def turned(x: np.ndarray, cos: np.ndarray, sin: np.ndarray, half: int) -> np.ndarray:
    pairs = x.reshape(*x.shape[:-1], x.shape[-1] // half // 2, 2, half)
    return x * cos + np.stack([-pairs[..., 1, :], pairs[..., 0, :]], -2).reshape(x.shape) * sin


def masked_multihead_attention(ctx: Context, x: np.ndarray, cache_kv: np.ndarray, **others: Any) -> Any:
    given, cache, (_, _, key_heads, slots, size) = SimpleNamespace(**others), own(cache_kv), cache_kv.shape
    q, k, v = split_heads(x, given.bias, key_heads, size)
    if given.rotary_emb_dims:
        half = size // given.rotary_emb_dims // 2 if given.use_neox_rotary_style else 1
        q, k = (turned(each, given.rotary_tensor[0, :, 0], given.rotary_tensor[1, :, 0], half) for each in (q, k))
    mask, lengths, out = given.src_mask, given.sequence_lengths, np.zeros(q.shape, q.dtype)
    for at, step in enumerate([mask.shape[3] - 1] * len(x) if lengths is None else lengths.ravel()):
        if step >= 0:
            keys = cache[0, at].reshape(key_heads, -1, slots, 16 // x.itemsize).swapaxes(1, 2)[:, : step + 1]
            values = cache[1, at, None, :, : step + 1]
            keys[:, step], values[0, :, step] = k[at].reshape(keys[:, step].shape), v[at]
            bias = None if mask is None else widen(mask[at, None, :, :, : step + 1])
            heads = Heads(q[at, None, :, None], widen(keys).reshape(values.shape), widen(values), size**-0.5, bias=bias)
            out[at] = heads.forward()[0][0, :, 0]
    return narrow(ctx, out.reshape(ctx.shape("out")), x.dtype), cache, None
