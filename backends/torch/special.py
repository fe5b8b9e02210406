"""The error function, the gamma function's kin, and their gradients."""

import torch

from .counterparts import Counterparts, orders

COUNTERPARTS: Counterparts = {
    **orders("erf", torch.erf),
    "erfinv": torch.erfinv,
    **orders("lgamma", torch.lgamma),
    **orders("digamma", torch.digamma),
}
