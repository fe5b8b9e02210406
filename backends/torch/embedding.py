"""Rows of a table by their ids, and the gradient."""

from torch import Tensor
from torch.nn import functional

from .counterparts import Counterparts, aten


def _embedding(ids: Tensor, weight: Tensor, padding: int) -> Tensor:
    """PyTorch expects the padding row to hold zeros, where PHI writes them."""
    if padding == -1:
        return functional.embedding(ids, weight)
    return functional.embedding(ids.where(ids != padding, len(weight)), functional.pad(weight, (0, 0, 0, 1)))


COUNTERPARTS: Counterparts = {
    "embedding": _embedding,
    "embedding_grad": lambda ids, weight, up, padding: aten.embedding_dense_backward(
        up, ids, len(weight), padding, False
    ),
}
