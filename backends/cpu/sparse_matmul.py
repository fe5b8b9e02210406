"""A CSR matrix times a dense one, and the gradients: addmm without its addend."""

import numpy as np

from ..protocol import Context
from ..tensors import Csr
from .addmm import product, product_grad

Array = np.ndarray


def matmul_csr_dense(ctx: Context, x: Csr, y: Array) -> Array:
    out = ctx.empty(ctx.shape("out"), y.dtype)
    product(ctx, x, x.values, False, y, 1.0, out=out)
    return out


def matmul_csr_dense_grad(ctx: Context, x: Csr, y: Array, dout: Array) -> tuple[Csr | None, Array | None]:
    return product_grad(ctx, x, y, dout, 1.0)
