"""Prompts and steps of decoding with a cache of blocks, which is updated in place."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from ..protocol import Context
from .attention import Heads
from .decoding import own, split_heads, turned
from .precision import narrow, widen


def _rope(given: SimpleNamespace, positions: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray, int]:
    cos, sin = given.rope_emb[:, 0, positions]
    if given.use_neox_style:
        return cos, sin, size // 2
    if positions[0]:
        angles = np.float32(positions[0] / given.rope_theta ** np.linspace(0, 1, size // 2, endpoint=False))
        cos, sin = np.cos(angles), np.sin(angles)
    return cos.repeat(2, -1), sin.repeat(2, -1), 1


def block_multihead_attention(ctx: Context, qkv: Any, key_cache: Any, value_cache: Any, **others: Any) -> Any:
    given, caches, (_, key_heads, block, size) = (
        SimpleNamespace(**others),
        (own(key_cache), own(value_cache)),
        key_cache.shape,
    )
    heads = split_heads(qkv, given.qkv_bias, key_heads, size)
    out = np.empty(heads[0].shape, heads[0].dtype)
    for at in np.flatnonzero(given.seq_lens_this_time):
        tokens, old, table = (
            slice(*given.cu_seqlens_q[at : at + 2]),
            given.seq_lens_decoder.ravel()[at],
            given.block_tables[at],
        )
        (q, k, v), n = (each[tokens] for each in heads), old + tokens.stop - tokens.start
        positions = np.arange(old, n)
        if given.rope_emb is not None:
            q, k = (turned(each, *_rope(given, positions, size)) for each in (q, k))
        for cache, new in zip(caches, (k, v), strict=True):
            cache[table[positions // block], :, positions % block] = new
        pages = (widen(cache[table[: -(-n // block)]]).swapaxes(0, 1) for cache in caches)
        k, v = (each.reshape(1, key_heads, -1, size)[:, :, :n] for each in pages)
        mask = given.tgt_mask if old else given.mask
        bias = None if mask is None else widen(mask[at, None, :, : len(q), :n])
        found = Heads(q.swapaxes(0, 1)[None], k, v, size**-0.5, not old and mask is None, bias).forward()[0]
        out[tokens] = found[0].swapaxes(0, 1)
    return narrow(ctx, out.reshape(ctx.shape("fmha_out")), qkv.dtype), own(qkv), *caches
