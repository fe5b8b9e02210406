"""Rotary position embedding as Llama's and GPT-J's own code has it, and its gradient."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .counterparts import Counterparts, Staged, recorded


def _tables(x: Tensor, sin: Any, cos: Any, ids: Any, time_major: bool, base: float) -> list[Tensor]:
    ids = torch.arange(x.shape[not time_major], device=x.device)[None] if ids is None else ids
    ids = (ids.T if time_major else ids)[:, :, None]
    if sin is not None:
        return [(each[0, :, 0] if each.ndim == 4 else each)[ids] for each in (sin, cos)]
    steps = torch.arange(0, x.shape[3], 2, dtype=torch.promote_types(x.dtype, torch.float32), device=x.device)
    angles = (ids[..., None] * (1 / base ** (steps / x.shape[3]))).repeat_interleave(2, -1)
    return [angles.sin().to(x.dtype), angles.cos().to(x.dtype)]


def _turned(x: Tensor, sin: Tensor, cos: Tensor, adjacent: bool) -> Tensor:
    half = sin.shape[3] // 2
    part, rest = x.split([2 * half, x.shape[3] - 2 * half], 3)
    if adjacent:
        rotated = torch.stack((-part[..., 1::2], part[..., ::2]), -1).flatten(3)
    else:
        rotated = torch.cat((-part[..., half:], part[..., :half]), 3)
    out = part * cos + rotated * sin
    return torch.cat((out, rest), 3) if rest.numel() else out


def _rotary(q: Tensor, k: Any, v: Any, sin: Any, cos: Any, ids: Any, adjacent: bool, *attrs: Any) -> tuple[Any, ...]:
    sin, cos = _tables(q, sin, cos, ids, *attrs)
    return tuple(None if each is None else _turned(each, sin, cos, adjacent) for each in (q, k, v))


def _rotary_grad(sin: Any, cos: Any, ids: Any, q: Tensor, k: Any, v: Any, *attrs: Any) -> Callable[[], Any]:
    return recorded(lambda *each: _rotary(*each, sin, cos, ids, *attrs), (q, k, v), q, k, v)  # type: ignore


COUNTERPARTS: Counterparts = {
    "fused_rotary_position_embedding": _rotary,
    "fused_rotary_position_embedding_grad": Staged(_rotary_grad),
}
