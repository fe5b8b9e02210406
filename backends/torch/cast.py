"""Conversion between dtypes."""

import torch

from ..dtypes import format_of
from ..errors import Unsupported
from .counterparts import Counterparts


def _cast(x: torch.Tensor, to: str) -> torch.Tensor:
    target = format_of(to)
    if target.packed:
        raise Unsupported(f"PyTorch cannot convert to {to}")
    x = x if to == "bool" or "complex" in to else x.real
    if target.saturates and x.dtype != getattr(torch, to):
        # PyTorch leaves saturation to its caller.
        x = x.double().clamp(target.lowest, target.largest)
    return x.to(getattr(torch, to))


COUNTERPARTS: Counterparts = {"cast": _cast}
