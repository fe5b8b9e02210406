"""Products of a sparse matrix and a dense one, and dense products at the entries of a mask."""

import numpy as np

from ..tensors import with_values
from .addmm import block_diagonal, sampled_product, stacked
from .entries import Sparse

Array = np.ndarray


def matmul_csr_dense(x: Sparse, y: Array) -> Array:
    return (block_diagonal(x) @ stacked(y)).reshape(*x.shape[:-1], y.shape[-1])


def _transposed_times(x: Sparse, dense: Array) -> Array:
    return (block_diagonal(x).T @ stacked(dense)).reshape(*x.shape[:-2], x.shape[-1], dense.shape[-1])


def matmul_csr_dense_grad(x: Sparse, y: Array, dout: Array) -> tuple[Sparse, Array]:
    return masked_matmul_csr(dout, y.mT, x), _transposed_times(x, dout)


def masked_matmul_csr(x: Array, y: Array, mask: Sparse) -> Sparse:
    return with_values(mask, sampled_product(np.empty(mask.nnz, x.dtype), mask, stacked(x), stacked(y.mT)))


def masked_matmul_csr_grad(x: Array, y: Array, dout: Sparse) -> tuple[Array, Array]:
    return matmul_csr_dense(dout, y.mT), _transposed_times(dout, x).mT


def mv_sparse(x: Sparse, vec: Array) -> Array:
    return matmul_csr_dense(x, vec[:, None])[:, 0]


def mv_sparse_grad(x: Sparse, vec: Array, dout: Array) -> tuple[Sparse, Array]:
    dx, dvec = matmul_csr_dense_grad(x, vec[:, None], dout[:, None])
    return dx, dvec[:, 0]
