"""Where the stored entries of a sparse tensor are."""

import numpy as np

from phi_run.backends import Coo


def batch_crows(x):
    return x.crows.reshape(-1, x.shape[-2] + 1)


def coordinates(x):
    """Int64 indices as in COO, [sparse dims, nnz], for either layout."""
    if isinstance(x, Coo):
        return x.indices.astype(np.int64)
    lengths = np.diff(batch_crows(x)).ravel()
    batches, rows = np.divmod(np.repeat(np.arange(lengths.size), lengths), max(x.shape[-2], 1))
    return np.stack([batches, rows, x.cols.astype(np.int64)][-x.ndim :])


def rank_in_run(keys):
    """For each key, how many equal ones come straight before it."""
    index = np.arange(keys.size)
    return index - np.maximum.accumulate(np.where(np.diff(keys, prepend=-1) != 0, index, 0))
