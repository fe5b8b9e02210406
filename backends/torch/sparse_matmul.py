"""Products of a sparse matrix and a dense one, and dense products at the entries of a mask."""

from typing import Any

from torch import Tensor

from ..tensors import with_values
from .addmm import block_diagonal, for_product, sampled, transposed
from .counterparts import Counterparts, widened


def _times(x: Any, y: Tensor) -> Tensor:
    matrix = for_product(block_diagonal(with_values(x, x.values.to(y.dtype))))
    return (matrix @ y.flatten(end_dim=-2)).reshape(*x.shape[:-1], y.shape[-1])


def _transposed_times(x: Any, y: Tensor) -> Tensor:
    return (transposed(block_diagonal(x), y.dtype) @ y.flatten(end_dim=-2)).reshape(
        *x.shape[:-2], x.shape[-1], y.shape[-1]
    )


def _masked(x: Tensor, y: Tensor, mask: Any) -> Any:
    return with_values(mask, sampled(block_diagonal(mask), x.flatten(end_dim=-2), y.mT.flatten(end_dim=-2), 1))


_PRODUCTS: Counterparts = {
    "mv_sparse": lambda x, vec: _times(x, vec[:, None])[:, 0],
    "mv_sparse_grad": lambda x, vec, up: (_masked(up[:, None], vec[None], x), _transposed_times(x, up[:, None])[:, 0]),
    "matmul_csr_dense": _times,
    "matmul_csr_dense_grad": lambda x, y, up: (_masked(up, y.mT, x), _transposed_times(x, up)),
    "masked_matmul_csr": _masked,
    "masked_matmul_csr_grad": lambda x, y, up: (_times(up, y.mT), _transposed_times(up, x).mT),
}
COUNTERPARTS: Counterparts = {name: widened(each) for name, each in _PRODUCTS.items()}
