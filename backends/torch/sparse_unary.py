"""Pointwise kernels on the stored values of sparse tensors."""

from collections import ChainMap

import torch

from ..plain import lifted, on_values
from . import activation, arithmetic, exponential, logic, power, rectifier, signs, trigonometry
from .counterparts import Counterparts

_DENSE = (activation, arithmetic, exponential, logic, power, rectifier, signs, trigonometry)
COUNTERPARTS: Counterparts = {
    **lifted(dict(ChainMap(*(each.COUNTERPARTS for each in _DENSE)))),
    "divide_scalar_sparse": on_values(torch.div),
}
