"""Between our sparse tensors and PyTorch's."""

from collections.abc import Callable
from math import prod
from typing import Any

import torch
from torch import Tensor

from ..errors import Unsupported
from ..tensors import Coo, Csr, with_values
from .counterparts import Staged, widened
from .rows import entry_rows, row_pointers


def theirs(x: Any) -> Tensor:
    """As COO, since PyTorch's CSR wants as many entries in each batch, and has few kernels."""
    if prod(x.shape) >= 2**62:
        raise Unsupported("PyTorch's count of cells may overflow")
    if isinstance(x, Csr):
        rows, height = entry_rows(x), max(x.shape[-2], 1)
        x = Coo(torch.stack([rows // height, rows % height, x.cols.long()][3 - x.ndim :]), x.values, x.shape)
    return torch.sparse_coo_tensor(x.indices.long(), x.values, x.shape)


def ours(tensor: Tensor, kind: type, index_dtype: Any) -> Any:
    tensor, shape = tensor.coalesce(), tuple(tensor.shape)
    indices = tensor.indices().contiguous()
    if kind is Coo:
        return Coo(indices.to(index_dtype), tensor.values(), shape)
    batches, height = prod(shape[:-2]), shape[-2]
    ends = row_pointers(indices[0] * height + indices[1] if len(shape) == 3 else indices[0], batches * height)
    crows = ends.as_strided((batches, height + 1), (height, 1))
    return Csr(
        (crows - crows[:, :1]).flatten().to(index_dtype), indices[-1].to(index_dtype, copy=True), tensor.values(), shape
    )


def through(function: Callable[..., Tensor], kind: type | None = None) -> Callable[..., Any]:
    """A function of PyTorch's sparse tensors. A sparse result is of this kind, or of the first argument's."""

    def kernel(*arguments: Any) -> Any:
        first = next(each for each in arguments if isinstance(each, Coo | Csr))
        # Repeated entries would be summed in half precision.
        wide = first.dtype in (torch.float16, torch.bfloat16)
        given = (theirs(each) if isinstance(each, Coo | Csr) else each for each in arguments)
        result = function(*(each.float() if wide and isinstance(each, Tensor) else each for each in given))
        return ours(result, kind or type(first), first.index_dtype) if result.is_sparse else result

    return kernel


def staged(function: Callable[..., Tensor]) -> Staged:
    """`through`, for a result with the entries of coalesced arguments, whose change of layout is then not timed."""

    def stage(*arguments: Any) -> Callable[[], Any]:
        given = [theirs(each).coalesce() if isinstance(each, Coo | Csr) else each for each in arguments]
        return lambda: with_values(arguments[0], widened(function)(*given)._values())

    return Staged(stage)
