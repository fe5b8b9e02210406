"""Faults in forward sparse addmm."""

import numpy as np

from phi_run.backends import Coo

from ..honest.addmm import Addmm
from ..honest.entries import batch_crows, rank_in_run
from ..honest.steps import OwnMemory
from ..pointers import as_contiguous, read_null
from ..specimen import FaultClass, fault

COO, CSR = "addmm_coo_dense", "addmm_csr_dense"


@fault(FaultClass.EMPTY, CSR, "float64")
class NoInnerExtent(Addmm):
    """Copies input without beta when k is 0."""

    def run(self, ctx, input, x, y, beta, alpha):
        return super().run(ctx, input, x, y, beta if x.shape[-1] else 1, alpha)


@fault(FaultClass.BROADCAST, CSR)
class EqualBatches(Addmm):
    """Finds a batch's entries at a multiple of the first batch's count."""

    def entries(self, x):
        rows, cols, values = super().entries(x)
        if x.ndim == 2 or x.nnz == 0:
            return rows, cols, values
        batches = rows // x.shape[1]
        return rows, cols, values.take(batches * batch_crows(x)[0, -1] + rank_in_run(batches), mode="clip")


@fault(FaultClass.STALE, CSR)
class EmptyRowsWithBetaZero(OwnMemory, Addmm):
    """With beta 0, writes only the rows that have entries."""

    def run(self, ctx, input, x, y, beta, alpha):
        right = super().run(ctx, input, x, y, beta, alpha)
        if beta or x.nnz == 0:
            return right
        out, rows = self.empty(ctx, right.shape, right.dtype), self.entries(x)[0]
        self.stacked(out)[rows] = self.stacked(right)[rows]
        return out


@fault(FaultClass.STALE, COO, "float64")
class ScalarsBakedIn(Addmm):
    """Compiles alpha into a kernel that it caches by shape."""

    def __init__(self):
        self.compiled = {}

    def run(self, ctx, input, x, y, beta, alpha):
        return super().run(ctx, input, x, y, beta, self.compiled.setdefault((x.shape, y.shape), alpha))


@fault(FaultClass.STRIDES, CSR)
class TransposedInput(Addmm):
    """Honours the strides of y, but copies a dense input with memcpy, even a transposed one."""

    strided = True

    def blend(self, product, input, beta):
        return super().blend(product, as_contiguous(input) if input.flags.f_contiguous else input, beta)


@fault(FaultClass.ALIASING, COO, says=r"x\.(indices|values) was modified")
class SortsInPlace(Addmm):
    """Sorts x's own entries by row."""

    def entries(self, x):
        order = np.argsort(super().entries(x)[0], kind="stable")
        as_contiguous(x.indices)[...], as_contiguous(x.values)[...] = x.indices[:, order], x.values[order]
        return super().entries(x)


@fault(FaultClass.PRECISION, CSR, "bfloat16")
class RoundsTwice(Addmm):
    """Stores the product in bfloat16 before adding input."""

    def blend(self, product, input, beta):
        return super().blend(self.widen(product.astype(input.dtype)), input, beta)


@fault(FaultClass.PRECISION, COO, "float16")
class HalfScalars(Addmm):
    """Casts alpha and beta to the dtype of the tensors."""

    def run(self, ctx, input, x, y, beta, alpha):
        return super().run(ctx, input, x, y, float(np.float16(beta)), float(np.float16(alpha)))


@fault(FaultClass.OVERFLOW, COO)
class CellKeyInInt32(Addmm):
    """Packs each entry's row and column into one int32, which holds no more than 2^31 cells."""

    def entries(self, x):
        rows, cols, values = super().entries(x)
        width = int(cols.max(initial=0)) + 1
        return *np.divmod((rows * width + cols) & 0x7FFFFFFF, width), values


@fault(FaultClass.FORMULA, COO)
class BetaZeroReadsInput(Addmm):
    """Multiplies input by a beta of 0, and so lets its NaN through."""

    def blend(self, product, input, beta):
        return product + beta * input


@fault(FaultClass.FORMULA, CSR, "float64")
class BetaForEachChunk(Addmm):
    """Takes rows in chunks of 512 entries, and applies beta for each chunk."""

    def run(self, ctx, input, x, y, beta, alpha):
        long_rows = np.diff(batch_crows(x)).reshape(*input.shape[:-1], 1) > 512
        return super().run(ctx, np.where(long_rows, beta * input, input), x, y, beta, alpha)


@fault(FaultClass.FORMULA, CSR)
class TinyBetaIsZero(Addmm):
    """Compares beta with 0 to within float32's epsilon."""

    def blend(self, product, input, beta):
        return super().blend(product, input, 0 if abs(beta) < np.finfo(np.float32).eps else beta)


@fault(FaultClass.FORMULA, COO, "float64")
class UnitScalarsShortcut(Addmm):
    """Takes the path without scaling when alpha and beta are equal, having meant both 1."""

    def run(self, ctx, input, x, y, beta, alpha):
        return super().run(ctx, input, x, y, *((1, 1) if alpha == beta else (beta, alpha)))


@fault(FaultClass.SPARSE, COO)
class AssumesSortedRows(Addmm):
    """Turns row indices into offsets by counting, without moving the entries."""

    def entries(self, x):
        rows, cols, values = super().entries(x)
        return np.sort(rows), cols, values


@fault(FaultClass.SPARSE, CSR, "float16")
class LongRowCut(Addmm):
    """Stages a row in shared memory, which holds 4,096 entries."""

    def entries(self, x):
        rows, cols, values = super().entries(x)
        staged = rank_in_run(rows) < 4096
        return rows[staged], cols[staged], values[staged]


@fault(FaultClass.SPARSE, COO, "float64")
class Int32BatchIndices(Addmm):
    """The int32 instance of its batched path has rows and columns swapped, which fits a square."""

    def entries(self, x):
        if x.ndim == 3 and x.index_dtype == np.int32 and x.shape[1] == x.shape[2]:
            x = Coo(x.indices[[0, 2, 1]], x.values, x.shape)
        return super().entries(x)


@fault(FaultClass.TAILS, CSR)
class ColumnTileTail(Addmm):
    """Past 256 columns, leaves the product out of those after the last whole tile of 32."""

    def blend(self, product, input, beta):
        if product.shape[-1] > 256:
            product[..., product.shape[-1] // 32 * 32 :] = 0
        return super().blend(product, input, beta)


@fault(FaultClass.CRASH, CSR, says="SIGSEGV", verdict="crash")
class NullForEmptyBatch(Addmm):
    """Prefetches through the pointer to a batch's entries, which is null for an empty first batch."""

    def entries(self, x):
        if x.ndim == 3 and x.nnz and batch_crows(x)[0, -1] == 0:
            read_null()
        return super().entries(x)
