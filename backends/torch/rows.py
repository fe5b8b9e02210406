"""Between CSR's row pointers and one row number for each entry. Rows are counted through all batches."""

from math import prod

import torch
from torch import Tensor

from ..tensors import Csr


def entry_rows(x: Csr) -> Tensor:
    lengths = x.crows.view(prod(x.shape[:-2]), x.shape[-2] + 1).diff().flatten()
    return torch.repeat_interleave(lengths.long(), output_size=x.nnz)


def sort_rows(rows: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The rows in order, and where each came from. The radix sort takes a third less time on 32-bit keys."""
    return torch.sort(rows.int() if count < 2**31 else rows, stable=True)


def row_pointers(sorted_rows: Tensor, count: int) -> Tensor:
    # This is the step inside `Tensor.to_sparse_csr`, which would also merge repeated entries.
    return torch._convert_indices_from_coo_to_csr(sorted_rows, count)  # pyright: ignore[reportPrivateImportUsage]
