"""Comparisons, tests, logic on truth values and on bits, and selection."""

import torch

from .counterparts import Counterparts, lacking, vjp

_SAME_NAMES = "not_equal less_equal greater_equal isnan isinf isfinite where"
COUNTERPARTS: Counterparts = {
    **{name: getattr(torch, name) for name in _SAME_NAMES.split()},
    **{
        f"{kind}_{name}": getattr(torch, f"{kind}_{name}")
        for kind in ("logical", "bitwise")
        for name in ("and", "or", "xor", "not")
    },
    **{"equal": torch.eq, "less_than": torch.lt, "greater_than": torch.gt},
    "bitwise_left_shift": lambda x, y, arithmetic: x << y,
    "bitwise_right_shift": lambda x, y, arithmetic: x >> y if arithmetic else lacking("logical shift"),
    "where_grad": lambda condition, x, y, up: vjp(lambda *sides: torch.where(condition, *sides), up, x, y),
}
