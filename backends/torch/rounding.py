"""Rounding to whole numbers."""

import torch

from .counterparts import Counterparts

COUNTERPARTS: Counterparts = {
    **{"ceil": torch.ceil, "floor": torch.floor, "trunc": torch.trunc, "rint": torch.round},
    "round": lambda x, decimals: torch.round(x, decimals=decimals) if decimals else torch.round(x),
    **{f"{name}_grad": torch.zeros_like for name in ("ceil", "floor", "trunc", "rint", "round")},
}
