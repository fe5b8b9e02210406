"""Batched CSR as one tall matrix, whose rows are those of each batch in turn."""

from math import prod

import numpy as np

from ..tensors import Csr


def row_lengths(x: Csr) -> np.ndarray:
    """The number of entries in each row of the tall matrix."""
    return np.diff(x.crows.reshape(prod(x.shape[:-2]), x.shape[-2] + 1)).ravel()


def entry_rows(x: Csr) -> np.ndarray:
    """The row of the tall matrix that each entry is in."""
    lengths = row_lengths(x)
    return np.repeat(np.arange(lengths.size), lengths)
