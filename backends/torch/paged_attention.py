"""Prompts and steps of decoding with a cache of blocks, by gathering each sequence's blocks."""

from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor

from ..protocol import Context
from .attention import attend
from .counterparts import Counterparts
from .decoding import split_heads, turned


def _rope(given: SimpleNamespace, start: int, end: int, size: int) -> tuple[Tensor, Tensor, int]:
    cos, sin = given.rope_emb[:, 0, start:end]
    if given.use_neox_style:
        return cos, sin, size // 2
    if start:
        angles = start / given.rope_theta ** (torch.arange(0, size, 2, device=cos.device) / size)
        cos, sin = angles.cos(), angles.sin()
    return cos.repeat_interleave(2, -1), sin.repeat_interleave(2, -1), 1


def _paged(ctx: Context, qkv: Tensor, key_cache: Tensor, value_cache: Tensor, **others: Any) -> Any:
    given, caches = SimpleNamespace(**others), (key_cache.contiguous(), value_cache.contiguous())
    (_, key_heads, block, size), counts = key_cache.shape, given.seq_lens_this_time.flatten().tolist()
    heads = [each.split(counts) for each in split_heads(qkv, given.qkv_bias, key_heads, size)]
    out = qkv.new_empty(ctx.shape("fmha_out"))
    for at, (rows, old) in enumerate(zip(out.split(counts), given.seq_lens_decoder.flatten().tolist(), strict=True)):
        if not len(rows):
            continue
        (q, k, v), n, table = (each[at] for each in heads), old + len(rows), given.block_tables[at].long()
        if given.rope_emb is not None:
            q, k = (turned(each, *_rope(given, old, n, size)) for each in (q, k))
        positions = torch.arange(old, n, device=qkv.device)
        for cache, new in zip(caches, (k, v), strict=True):
            cache[table[positions // block], :, positions % block] = new
        k, v = (cache[table[: -(-n // block)]].transpose(0, 1).flatten(1, 2)[None, :, :n] for cache in caches)
        mask = given.tgt_mask if old else given.mask
        own = None if mask is None else mask[at, None, :, : len(q), :n]
        rows[...] = (
            attend(q.transpose(0, 1)[None], k, v, own, 0.0, not old and mask is None)[0].transpose(0, 1).flatten(1)
        )
    return out, qkv.contiguous(), *caches


COUNTERPARTS: Counterparts = {"block_multihead_attention": _paged}
