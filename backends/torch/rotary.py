"""Rotary position embedding as in Llama's and GPT-J's own code, but with the sign in the table, and its gradient."""

from typing import Any

import torch
from torch import Tensor

from .counterparts import Counterparts


def _tables(x: Tensor, sin: Any, cos: Any, ids: Any, time_major: bool, base: float) -> list[Tensor]:
    length = x.shape[not time_major]
    if sin is None:
        steps = torch.arange(0, x.shape[3], 2, dtype=torch.promote_types(x.dtype, torch.float32), device=x.device)
        ids = torch.arange(length, device=x.device)[None] if ids is None else ids
        angles = ids[..., None] * (1 / base ** (steps / x.shape[3]))
        rows = [each.to(x.dtype).repeat_interleave(2, -1) for each in (angles.sin(), angles.cos())]
    else:
        flat = (each[0, :, 0] if each.ndim == 4 else each for each in (sin, cos))
        rows = [each[None, :length] if ids is None else each[ids] for each in flat]
    return [(each.transpose(0, 1) if time_major else each)[:, :, None] for each in rows]


def _exchanged(x: Tensor, adjacent: bool, negated: bool = False) -> Tensor:
    """Each pair (a, b) as (b, a), or else as (−a, b)."""
    a, b = (x[..., ::2], x[..., 1::2]) if adjacent else x.tensor_split(2, 3)
    pair = (-a, b) if negated else (b, a)
    return torch.stack(pair, -1).flatten(3) if adjacent else torch.cat(pair, 3)


def _rotary(
    q: Tensor, k: Any, v: Any, sin: Any, cos: Any, ids: Any, adjacent: bool, *attrs: Any, back: bool = False
) -> Any:
    sin, cos = _tables(q, sin, cos, ids, *attrs)
    sin, width = _exchanged(sin, adjacent, negated=True), sin.shape[3]
    sin = _exchanged(sin, adjacent) if back else sin

    def turned(x: Tensor) -> Tensor:
        out = (x[..., :width] * cos).addcmul_(_exchanged(x[..., :width], adjacent), sin)
        return out if width == x.shape[3] else torch.cat((out, x[..., width:]), 3)

    return tuple(None if each is None else turned(each) for each in (q, k, v))


def _rotary_grad(sin: Any, cos: Any, ids: Any, q: Tensor, k: Any, v: Any, *attrs: Any) -> Any:
    """Autograd would fill a tensor of zeros for each slice."""
    return _rotary(q, k, v, sin, cos, ids, *attrs, back=True)


COUNTERPARTS: Counterparts = {
    "fused_rotary_position_embedding": _rotary,
    "fused_rotary_position_embedding_grad": _rotary_grad,
}
