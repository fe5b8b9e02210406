"""Attention on sequences of several lengths, by scaled_dot_product_attention on each."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from .attention import attend, seed_of, seeded, with_lse
from .counterparts import Counterparts, Staged, recorded


def _sequences(q: Tensor, k: Tensor, v: Tensor, cu_q: Tensor, cu_k: Tensor, mask: Any) -> Iterator[tuple[Any, ...]]:
    split = (x.transpose(0, 1)[None].split(ends.diff().tolist(), 2) for x, ends in ((q, cu_q), (k, cu_k), (v, cu_k)))
    for at, three in enumerate(zip(*split, strict=True)):
        yield *three, None if mask is None else mask[at, None, :, : three[0].shape[2], : three[1].shape[2]]


def _end_to_end(outs: Any) -> Tensor:
    return torch.cat([each[0].transpose(0, 1) for each in outs])


def _unpadded(q: Tensor, k: Tensor, v: Tensor, cu_q: Tensor, cu_k: Tensor, fixed: Any, mask: Any, *attrs: Any) -> Any:
    longest, _, scale, p, causal, _, is_test, _ = attrs
    p, rows = 0.0 if is_test else p, int(longest + -longest % 128)
    with seeded(seed := seed_of(fixed, p, q.device), p):
        found = [with_lse(*each, p=p, causal=causal, scale=scale) for each in _sequences(q, k, v, cu_q, cu_k, mask)]
    lse = torch.cat([pad(each, (0, rows - each.shape[2])) for _, each in found])
    return _end_to_end(out for out, _ in found), None, lse, seed


def _unpadded_grad(q: Tensor, k: Tensor, v: Tensor, cu_q: Tensor, cu_k: Tensor, *rest: Any) -> Any:
    _, _, seed, mask, up, _, _, scale, p, causal = rest

    def forward(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
        return _end_to_end(
            attend(*each, p=p, causal=causal, scale=scale) for each in _sequences(q, k, v, cu_q, cu_k, mask)
        )

    with seeded(seed, p):
        return recorded(forward, up, q, k, v)


def _padded(q: Tensor, k: Tensor, v: Tensor, lengths: Tensor, key_lengths: Tensor, mask: Any, *attrs: Any) -> Tensor:
    (scale, causal, prefix), out = attrs, q.new_zeros(*q.shape[:3], v.shape[3])
    for at, (m, n) in enumerate(
        zip(lengths.flatten().tolist(), (key_lengths.flatten() + prefix).tolist(), strict=True)
    ):
        corner = None if mask is None else mask[at, None, :, :m, :n]
        three = q[at, None, :, :m], k[at, None, :, :n], v[at, None, :, :n]
        out[at, None, :, :m] = attend(*three, corner, 0.0, causal, scale)
    return out


COUNTERPARTS: Counterparts = {
    "flash_attn_unpadded": _unpadded,
    "flash_attn_unpadded_grad": Staged(_unpadded_grad),
    "variable_length_memory_efficient_attention": _padded,
}
