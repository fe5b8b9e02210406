"""Rows of terms that are added to the rows of an output, by an index."""

from collections.abc import Sequence

import numpy as np

from .sums import Sum


def run_totals(firsts: np.ndarray, counts: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The sum of each run of rows. `reduceat` goes by columns, so wide runs of one length are added together."""
    if rows.size < 4096 or rows[0].size < 8:
        return np.add.reduceat(rows, firsts)
    totals = np.empty((len(firsts), *rows.shape[1:]), rows.dtype)
    for count in np.flatnonzero(np.bincount(counts)):
        alike = np.flatnonzero(counts == count)
        totals[alike] = rows[firsts[alike] + np.arange(count)[:, None]].sum(0)
    return totals


def weighted(weights: np.ndarray, picks: np.ndarray, starts: np.ndarray, dense: Sequence[np.ndarray]) -> Sum:
    """Σ weights[i]·row picks[i], for each run of entries. `dense` is a float64 matrix, and its absolute values."""
    # It takes a tenth of a second to import.
    from scipy.sparse import csr_array

    shape = len(starts) - 1, len(dense[0])
    matrices = (csr_array((each, picks, starts), shape) for each in (weights, np.abs(weights)))
    total, magnitude = (matrix @ rows for matrix, rows in zip(matrices, dense, strict=True))
    return Sum(total, 0.0, magnitude)
