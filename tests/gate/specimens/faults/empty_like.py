"""Faults in sparse empty_like."""

import numpy as np

from phi_run.backends import Coo, Csr

from ..honest.empty_like import EmptyLike
from ..honest.steps import OwnMemory
from ..pointers import as_contiguous, raw
from ..specimen import FaultClass, fault


@fault(FaultClass.EMPTY, "empty_like_csr", says="crows")
class NoEntriesNoRows(EmptyLike):
    """Returns three empty arrays for nnz 0, though crows has an element for each row."""

    def run(self, ctx, x):
        return super().run(ctx, x if x.nnz else Csr(x.crows[:0], x.cols, x.values, x.shape))


@fault(FaultClass.BROADCAST, "empty_like_csr", "float64")
class FirstBatchOfCrows(OwnMemory, EmptyLike):
    """Copies rows + 1 offsets, whatever the number of batches."""

    def run(self, ctx, x):
        crows, count = self.empty(ctx, x.crows.shape, x.index_dtype), x.shape[-2] + 1
        crows[:count] = x.crows[:count]
        return Csr(crows, self.copy(ctx, x.cols), self.values(ctx, x), x.shape)


@fault(FaultClass.ALIASING, "empty_like_coo", "complex64", says="shares? memory")
class SharesValues(EmptyLike):
    """Returns a view of x's values."""

    def values(self, ctx, x):
        return x.values[...]


@fault(FaultClass.ALIASING, "empty_like_csr", "int32", says=r"x\.values was modified")
class ClearsTheSource(EmptyLike):
    """Means to clear the new values, and clears x's."""

    def values(self, ctx, x):
        as_contiguous(x.values)[...] = 0
        return super().values(ctx, x)


@fault(FaultClass.OVERFLOW, "empty_like_coo", "uint8")
class IndicesThroughDouble(EmptyLike):
    """Copies indices with a routine for float64."""

    def copy(self, ctx, indices):
        return self.store(ctx, indices.astype(np.float64), indices.dtype)


@fault(FaultClass.SPARSE, "empty_like_coo", "bfloat16")
class SortsIndices(EmptyLike):
    """Builds its result with a constructor that sorts."""

    def copy(self, ctx, indices):
        return super().copy(ctx, indices[:, np.lexsort(indices[::-1])] if indices.size else indices)


@fault(FaultClass.TAILS, "empty_like_csr", "float16", says="past")
class ClearsFourBytesEach(EmptyLike):
    """Clears the new values as if each had four bytes."""

    def values(self, ctx, x):
        values = super().values(ctx, x)
        raw(values, 2 * values.size)[:] = 0
        return values


@fault(FaultClass.TAILS, "empty_like_coo", says="never written")
class WholePagesOnly(EmptyLike):
    """Copies more than 4,096 int32 indices in whole pages only."""

    def copy(self, ctx, indices):
        out = ctx.empty(indices.shape, indices.dtype)
        count = indices.size // 1024 * 1024 if indices.size > 4096 and indices.itemsize == 4 else indices.size
        out.reshape(-1)[:count] = indices.ravel()[:count]
        return out


@fault(FaultClass.MALFORMED, "empty_like_coo", "float64", says="values")
class OneDenseDim(EmptyLike):
    """Flattens the dense dims of the values into one."""

    def run(self, ctx, x):
        out = super().run(ctx, x)
        return Coo(out.indices, out.values.reshape(x.nnz, -1), x.shape) if x.values.ndim > 2 and x.nnz else out
