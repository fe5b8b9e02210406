"""Flash attention on padded batches by scaled_dot_product_attention, and its gradients by autograd."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from .counterparts import Counterparts, Staged, aten, recorded


def seed_of(fixed: Tensor | None, dropout: float, device: torch.device) -> Tensor:
    if fixed is not None:
        return fixed.clone()
    return (torch.randint(2**62, (2,)) if dropout else torch.zeros(2, dtype=torch.int64)).to(device)


@contextmanager
def seeded(seed_offset: Tensor, dropout: float) -> Iterator[None]:
    """The gradient runs the forward pass again, which must drop the same weights."""
    device = seed_offset.device
    with torch.random.fork_rng([] if seed_offset.is_cpu else [device], bool(dropout), device_type=device.type):
        if dropout:
            seed, offset = seed_offset.tolist()
            torch.manual_seed((seed * 1_000_003 + offset) % 2**63)
        yield


def with_causal(mask: Tensor, m: int, n: int) -> Tensor:
    return torch.where(torch.ones(m, n, dtype=torch.bool, device=mask.device).tril(), mask, -torch.inf)


def attend(q: Tensor, k: Tensor, v: Tensor, mask: Any, p: float, causal: bool, scale: float | None = None) -> Tensor:
    """On [b, heads, length, d]."""
    if causal and mask is not None:
        mask, causal = with_causal(mask, q.shape[2], k.shape[2]), False
    return scaled_dot_product_attention(q, k, v, mask, p, causal, scale=scale, enable_gqa=q.shape[1] != k.shape[1])


def with_lse(q: Tensor, k: Tensor, v: Tensor, mask: Any, p: float, causal: bool, scale: float | None = None) -> Any:
    """Only the CPU's flash kernel is asked for its own log-sum-exp."""
    if q.is_cpu and not p and q.numel() and k.numel():
        three = (each if each.stride(-1) == 1 else each.contiguous() for each in (q, k, v))
        return aten._scaled_dot_product_flash_attention_for_cpu(*three, 0.0, causal, attn_mask=mask, scale=scale)
    keys = k.float().repeat_interleave(q.shape[1] // k.shape[1], 1)
    scores = q.float() @ keys.mT * (q.shape[3] ** -0.5 if scale is None else scale) + (0 if mask is None else mask)
    lse = (with_causal(scores, *scores.shape[2:]) if causal else scores).logsumexp(-1)
    return attend(q, k, v, mask, p, causal, scale), lse


def _forward(q: Tensor, k: Tensor, v: Tensor, fixed: Any, mask: Any, p: float, causal: bool, *flags: Any) -> Any:
    p = 0.0 if flags[1] else p
    with seeded(seed := seed_of(fixed, p, q.device), p):
        out, lse = with_lse(q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2), mask, p, causal)
    return out.transpose(1, 2), None, pad(lse, (0, -q.shape[1] % 128)), seed


def _padded(q: Tensor, k: Tensor, v: Tensor, *rest: Any) -> Tensor:
    return attend(q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2), *rest).transpose(1, 2)


def _backward(q: Tensor, k: Tensor, v: Tensor, _: Any, __: Any, seed: Tensor, mask: Any, up: Any, *attrs: Any) -> Any:
    with seeded(seed, attrs[0]):
        return recorded(lambda *three: _padded(*three, mask, *attrs), up, q, k, v)


def _unpacked(qkv: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    return qkv[:, :, :-2].flatten(2, 3), qkv[:, :, -2], qkv[:, :, -1]


def _packed_backward(qkv: Tensor, *rest: Any) -> Callable[[], Tensor]:
    gradients = _backward(*_unpacked(qkv), *rest)
    return lambda: torch.cat(gradients(), 2).view(qkv.shape)


def _dense(indices: Tensor, q: Tensor, causal: bool) -> Tensor:
    rows, bounds = torch.arange(q.shape[1], device=q.device)[:, None], indices[:, :, None].unbind(-1)
    if len(bounds) == 2 and not causal:
        hidden = (rows >= bounds[0]) | (rows < bounds[1])
    else:
        hidden = rows >= bounds[0] if len(bounds) == 1 else (rows >= bounds[0]) & (rows < bounds[1])
        hidden = hidden | ((rows >= bounds[2]) & (rows < bounds[3])) if len(bounds) == 4 else hidden
    mask = q.new_zeros(hidden.shape).masked_fill_(hidden, -torch.inf)
    return mask if mask.shape[1] == 1 else mask.repeat_interleave(q.shape[2] // mask.shape[1], 1)


def _ranged(q: Tensor, k: Tensor, v: Tensor, indices: Tensor, fixed: Any, p: float, causal: bool, *flags: Any) -> Any:
    return _forward(q, k, v, fixed, _dense(indices, q, causal), p, causal, *flags)


def _ranged_backward(q: Tensor, k: Tensor, v: Tensor, indices: Tensor, *rest: Any) -> Any:
    out, lse, seed, up, p, causal = rest
    return _backward(q, k, v, out, lse, seed, _dense(indices, q, causal), up, p, causal)


COUNTERPARTS: Counterparts = {
    "flash_attn": _forward,
    "flash_attn_grad": Staged(_backward),
    "flash_attn_qkvpacked": lambda qkv, *rest: _forward(*_unpacked(qkv), *rest),
    "flash_attn_qkvpacked_grad": Staged(_packed_backward),
    "flashmask_attention": _ranged,
    "flashmask_attention_grad": Staged(_ranged_backward),
}
