"""Arithmetic on two sparse tensors. PyTorch does not divide them."""

import torch

from .counterparts import Counterparts
from .tensors import through

COUNTERPARTS: Counterparts = {
    "add_sparse_sparse": through(torch.add),
    "subtract_sparse_sparse": through(torch.sub),
    "multiply_sparse_sparse": through(torch.mul),
}
