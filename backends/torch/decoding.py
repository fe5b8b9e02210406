"""One step of decoding with a plain cache, in the steps that a model written in PyTorch takes."""

from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor

from ..protocol import Context
from .attention import attend
from .counterparts import Counterparts


def split_heads(qkv: Tensor, bias: Tensor | None, key_heads: int, size: int) -> tuple[Tensor, ...]:
    rows = (qkv if bias is None else qkv + bias.flatten()).unflatten(1, (qkv.shape[1] // size, size))
    return rows.tensor_split([-2 * key_heads, -key_heads], 1)


def turned(x: Tensor, cos: Tensor, sin: Tensor, half: int) -> Tensor:
    first, second = x.unflatten(-1, (x.shape[-1] // half // 2, 2, half)).unbind(-2)
    return (x * cos + torch.stack([-second, first], -2).flatten(-3) * sin).to(x.dtype)


def _step(ctx: Context, x: Tensor, cache_kv: Tensor, **others: Any) -> Any:
    given, cache, (_, _, key_heads, slots, size) = SimpleNamespace(**others), cache_kv.contiguous(), cache_kv.shape
    q, k, v = split_heads(x, given.bias, key_heads, size)
    if given.rotary_emb_dims:
        half = size // given.rotary_emb_dims // 2 if given.use_neox_rotary_style else 1
        q, k = (turned(each, given.rotary_tensor[0, :, 0], given.rotary_tensor[1, :, 0], half) for each in (q, k))
    mask, lengths, out = given.src_mask, given.sequence_lengths, q.new_zeros(q.shape)
    for at, step in enumerate([mask.shape[3] - 1] * len(x) if lengths is None else lengths.flatten().tolist()):
        if step >= 0:
            keys = cache[0, at].view(key_heads, -1, slots, 16 // x.element_size()).transpose(1, 2)[:, : step + 1]
            values = cache[1, at, None, :, : step + 1]
            keys[:, step], values[0, :, step] = k[at].reshape(keys[:, step].shape), v[at]
            own = None if mask is None else mask[at, None, :, :, : step + 1]
            out[at] = attend(q[at, None, :, None], keys.flatten(2)[None], values, own, 0.0, False)[0, :, 0]
    return out.flatten(1), cache, None


COUNTERPARTS: Counterparts = {"masked_multihead_attention": _step}
