"""Powers and roots. PyTorch has no kernel for a gradient from the output of a root."""

import torch

from .counterparts import Counterparts, backward, orders

COUNTERPARTS: Counterparts = {
    **orders("square", torch.square, 2),
    "reciprocal": torch.reciprocal,
    "sqrt": torch.sqrt,
    "rsqrt": torch.rsqrt,
    **orders("pow", torch.pow, 3),
    "elementwise_pow": torch.pow,
    "elementwise_pow_grad": backward(torch.pow, operands=2),
}
