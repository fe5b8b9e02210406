"""Rotary position embedding, and its gradient."""

from typing import Any

import numpy as np

Array = np.ndarray


def _turned(x: Array, sin: Any, cos: Any, ids: Any, adjacent: bool, time_major: bool, base: float, back: bool) -> Array:
    out = (x := x.swapaxes(0, 1) if time_major else x).copy()
    ids = np.arange(x.shape[1])[None] if ids is None else ids
    if sin is None:
        angles = ids[..., None] * base ** (np.arange(0, x.shape[3], 2).repeat(2) / -x.shape[3])
        sin, cos = (each(angles).astype(x.dtype)[:, :, None] for each in (np.sin, np.cos))
    else:
        sin, cos = (each[0, ids] if each.ndim == 4 else each[ids, None] for each in (sin, cos))
    width = sin.shape[3]
    a, b = (
        (np.s_[..., :width:2], np.s_[..., 1:width:2])
        if adjacent
        else (np.s_[..., : width // 2], np.s_[..., width // 2 : width])
    )
    to_a, to_b = (sin[b], -sin[a]) if back else (-sin[a], sin[b])
    out[a], out[b] = x[a] * cos[a] + x[b] * to_a, x[b] * cos[b] + x[a] * to_b
    return out.swapaxes(0, 1) if time_major else out


def fused_rotary_position_embedding(q: Array, k: Any, v: Any, *rest: Any) -> tuple[Any, ...]:
    return tuple(None if each is None else _turned(each, *rest, back=False) for each in (q, k, v))


def fused_rotary_position_embedding_grad(sin: Any, cos: Any, ids: Any, *rest: Any) -> tuple[Any, ...]:
    return tuple(None if each is None else _turned(each, sin, cos, ids, *rest[3:], back=True) for each in rest[:3])
