"""Attention on sequences of several lengths, one sequence at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .attention import Heads, generator, seed_of


def _first(x: np.ndarray) -> np.ndarray:
    """With the heads before the tokens, as a batch of one."""
    return x.swapaxes(0, 1)[None]


def _sequences(
    q: Any, k: Any, v: Any, cu_q: Any, cu_k: Any, mask: Any, scale: float, p: float, causal: bool, seed: np.ndarray
) -> Iterator[tuple[int, slice, slice, Heads]]:
    rng = generator(seed, p)
    for at, (m, n) in enumerate(zip(np.diff(cu_q), np.diff(cu_k), strict=True)):
        rows, keys = slice(*cu_q[at : at + 2]), slice(*cu_k[at : at + 2])
        bias = None if mask is None else mask[at, None, :, :m, :n]
        yield (
            at,
            rows,
            keys,
            Heads(_first(q[rows]), _first(k[keys]), _first(v[keys]), scale, causal, bias, None, p, rng),
        )


def flash_attn_unpadded(q: Any, k: Any, v: Any, cu_q: Any, cu_k: Any, fixed: Any, mask: Any, *attrs: Any) -> Any:
    (longest, _, scale, p, causal, _, is_test, _), seed = attrs, seed_of(fixed)
    out, lse = np.empty(q.shape, q.dtype), np.zeros((len(cu_q) - 1, q.shape[1], int(longest + -longest % 128)), q.dtype)
    for at, rows, _, heads in _sequences(q, k, v, cu_q, cu_k, mask, scale, 0 if is_test else p, causal, seed):
        _first(out[rows])[...], lse[at, None, :, : rows.stop - rows.start] = heads.forward()
    return out, None, lse, seed


def flash_attn_unpadded_grad(q: Any, k: Any, v: Any, cu_q: Any, cu_k: Any, out: Any, lse: Any, *rest: Any) -> Any:
    seed, mask, dout, _, _, scale, p, causal = rest
    dq, dk, dv = (np.empty(each.shape, each.dtype) for each in (q, k, v))
    for at, rows, keys, heads in _sequences(q, k, v, cu_q, cu_k, mask, scale, p, causal, seed):
        found = heads.backward(_first(out[rows]), lse[at, None, :, : rows.stop - rows.start], _first(dout[rows]))
        _first(dq[rows])[...], _first(dk[keys])[...], _first(dv[keys])[...] = found
    return dq, dk, dv


def variable_length_memory_efficient_attention(
    q: Any, k: Any, v: Any, lengths: Any, key_lengths: Any, mask: Any, scale: float, causal: bool, prefix: int
) -> np.ndarray:
    out = np.zeros((*q.shape[:3], v.shape[3]), q.dtype)
    for at, (m, n) in enumerate(zip(lengths.ravel(), key_lengths.ravel() + prefix, strict=True)):
        bias = None if mask is None else mask[at, None, :, :m, :n]
        heads = Heads(q[at, None, :, :m], k[at, None, :, :n], v[at, None, :, :n], scale, causal, bias)
        out[at, None, :, :m] = heads.forward()[0]
    return out
