"""The larger or the smaller of two operands that broadcast, and the gradients."""

import torch

from .counterparts import Counterparts, backward

_NAMES = ("maximum", "minimum", "fmax", "fmin")
COUNTERPARTS: Counterparts = {
    **{name: getattr(torch, name) for name in _NAMES},
    **{f"{name}_grad": backward(getattr(torch, name), operands=2) for name in _NAMES},
}
