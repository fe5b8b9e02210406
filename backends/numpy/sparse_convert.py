"""Conversions between layouts, a sparse tensor's own arrays, and masks."""

from math import prod

import numpy as np

from ..plain import Formulas
from ..tensors import Coo, Csr, with_values
from .entries import Sparse, built, keys, sums_by, values_at


def _cells(dense: np.ndarray, sparse_dims: int) -> np.ndarray:
    return dense.reshape(prod(dense.shape[:sparse_dims]), *dense.shape[sparse_dims:])


def sparse_to_dense(x: Sparse) -> np.ndarray:
    return sums_by(keys(x), x.values, prod(x.shape[: x.sparse_dims])).reshape(x.shape)


def mask_as_sparse(x: np.ndarray, mask: Sparse) -> Sparse:
    return with_values(mask, _cells(x, mask.sparse_dims)[keys(mask)])


def _nonzero(kind: type, x: np.ndarray, sparse_dims: int) -> Sparse:
    cells = _cells(x, sparse_dims)
    stored = np.flatnonzero(cells.any(tuple(range(1, cells.ndim))))
    return built(kind, stored, cells[stored], x.shape, np.int64)


def _as(kind: type, x: Sparse) -> Sparse:
    return built(kind, keys(x), x.values, x.shape, x.index_dtype)


FORMULAS: Formulas = {
    **dict.fromkeys(("coalesce_coo", "csr_to_coo"), lambda x: _as(Coo, x)),
    "coo_to_csr": lambda x: _as(Csr, x),
    "coo_to_dense_grad": lambda x, up: mask_as_sparse(up, x),
    "dense_to_coo": lambda x, sparse_dim: _nonzero(Coo, x, sparse_dim),
    "dense_to_csr": lambda x: _nonzero(Csr, x, x.ndim),
    "indices_coo": lambda x: x.indices,
    "values_sparse": lambda x: x.values,
    "values_coo_grad": with_values,
    "sparse_coo_tensor": lambda values, indices, shape: Coo(np.ascontiguousarray(indices), values, tuple(shape)),
    "sparse_coo_tensor_grad": lambda indices, up: values_at(up, keys(Coo(indices, indices.T, up.shape))),
    "mask_as_sparse_grad": lambda x, mask, up: sparse_to_dense(up),
}
