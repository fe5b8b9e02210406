"""Conversions between layouts, and masks."""

from typing import Any

import torch
from torch import Tensor

from ..tensors import Coo, Csr, with_values
from .counterparts import Counterparts
from .tensors import ours, theirs, through


def mask_as(x: Tensor, mask: Any) -> Any:
    return with_values(mask, x.sparse_mask(theirs(mask))._values())


COUNTERPARTS: Counterparts = {
    **dict.fromkeys(("coalesce_coo", "csr_to_coo"), through(Tensor.coalesce, Coo)),
    "coo_to_csr": through(Tensor.coalesce, Csr),
    "sparse_to_dense": through(Tensor.to_dense),
    "coo_to_dense_grad": lambda x, up: mask_as(up, x),
    "dense_to_coo": lambda x, sparse_dim: ours(x.to_sparse(sparse_dim), Coo, torch.int64),
    "dense_to_csr": lambda x: ours(x.to_sparse(), Csr, torch.int64),
    "mask_as_sparse": mask_as,
    "mask_as_sparse_grad": lambda x, mask, up: through(Tensor.to_dense)(up),
}
