"""empty_like needs no kernel: a sparse output may share its input's index arrays."""

from ..protocol import Context
from ..tensors import Coo, Csr, with_values
from .launch import Launcher


def empty_like(gpu: Launcher, ctx: Context, x: Coo | Csr) -> Coo | Csr:
    return with_values(x, ctx.empty(x.values.shape, x.dtype))
