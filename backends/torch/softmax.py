"""Softmax, and its gradient."""

import torch

from .counterparts import Counterparts, aten

COUNTERPARTS: Counterparts = {
    "softmax": torch.softmax,
    "softmax_grad": lambda out, up, axis: aten._softmax_backward_data(up, out, axis, out.dtype),
}
