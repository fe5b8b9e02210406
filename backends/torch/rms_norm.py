"""Root-mean-square normalisation, and its gradient."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .counterparts import Counterparts, Staged, aten, recorded, wider


def _rms_norm(x: Tensor, scale: Any, shape: list[int], epsilon: float) -> tuple[Tensor, Tensor]:
    y, inverse = aten._fused_rms_norm(x, shape, scale, epsilon)
    return y, inverse.reshape(x.shape[: -len(shape)])


def _rms_norm_grad(x: Tensor, scale: Any, _: Tensor, up: Tensor, shape: list[int], epsilon: float) -> Callable[[], Any]:
    return recorded(lambda a, b: torch.rms_norm(a, shape, b, epsilon), up, wider(x), wider(scale))


COUNTERPARTS: Counterparts = {"rms_norm": _rms_norm, "rms_norm_grad": Staged(_rms_norm_grad)}
