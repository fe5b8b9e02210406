"""A sparse tensor's structure with new values."""

from ..protocol import Context
from ..tensors import Coo, Csr, with_values


def empty_like(ctx: Context, x: Coo | Csr) -> Coo | Csr:
    # `torch.empty_like` means something else for COO: it returns a tensor with no entries.
    return with_values(x, ctx.empty(tuple(x.values.shape), x.dtype))
