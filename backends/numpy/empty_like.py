"""A sparse tensor with x's structure and newly allocated values."""

from ..protocol import Context
from ..tensors import Coo, Csr, with_values


def empty_like_sparse(ctx: Context, x: Coo | Csr) -> Coo | Csr:
    return with_values(x, ctx.empty(x.values.shape, x.dtype))
