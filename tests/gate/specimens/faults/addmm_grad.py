"""Faults in the gradients of sparse addmm."""

from types import MappingProxyType

import numpy as np

from phi_run.backends import Coo, Csr

from ..honest.addmm import AddmmGrad
from ..honest.steps import OwnMemory
from ..pointers import address, as_contiguous, raw
from ..specimen import FaultClass, fault

COO, CSR = "addmm_coo_dense_grad", "addmm_csr_dense_grad"


@fault(FaultClass.EMPTY, CSR, says="never written")
class NoRows(AddmmGrad):
    """Clears dy in the first row's iteration, so not at all when m is 0."""

    def dy(self, ctx, x, y, dout, alpha):
        return super().dy(ctx, x, y, dout, alpha) if x.shape[-2] else ctx.empty(y.shape, y.dtype)


@fault(FaultClass.BROADCAST, COO, "float64")
class FirstBatchOfY(AddmmGrad):
    """Reads the first batch of y for every batch of dx."""

    def dx(self, ctx, x, y, dout, alpha):
        return super().dx(ctx, x, np.broadcast_to(y[:1], y.shape) if y.ndim == 3 else y, dout, alpha)


@fault(FaultClass.STALE, COO)
class EmptyColumnsUnwritten(OwnMemory, AddmmGrad):
    """Writes only the rows of dy whose column of x has an entry."""

    def dy(self, ctx, x, y, dout, alpha):
        right = super().dy(ctx, x, y, dout, alpha)
        if x.nnz == 0:
            return right
        out, cols = self.empty(ctx, y.shape, y.dtype), self.entries(x)[1]
        self.stacked(out)[cols] = self.stacked(right)[cols]
        return out


@fault(FaultClass.STALE, CSR)
class PatternCachedByAddress(AddmmGrad):
    """Analyses the pattern again only when the address, shape or nnz of x changes."""

    key = None

    def entries(self, x):
        rows, cols, values = super().entries(x)
        if self.key != (key := (address(x.cols), x.index_dtype, x.shape, x.nnz)):
            self.key, self.pattern = key, (rows, cols)
        return *self.pattern, values


@fault(FaultClass.STRIDES, COO)
class BatchStride(AddmmGrad):
    """Honours the strides within a batch of y, but takes its batches to be in ascending order."""

    strided = True

    def dx(self, ctx, x, y, dout, alpha):
        return super().dx(ctx, x, y[::-1] if y.ndim == 3 and y.strides[0] < 0 else y, dout, alpha)


@fault(FaultClass.ALIASING, CSR, says="shares? memory")
class DinputIsDout(AddmmGrad):
    """Returns dout itself when beta is 1."""

    def dinput(self, ctx, dout, beta):
        return dout if beta == 1 else super().dinput(ctx, dout, beta)


@fault(FaultClass.ALIASING, COO, says="dout was modified")
class ScalesAndRestores(AddmmGrad):
    """Scales dout by alpha in place and divides afterwards, which restores all but the last bit."""

    def dy(self, ctx, x, y, dout, alpha):
        if alpha == 0:
            return super().dy(ctx, x, y, dout, alpha)
        scaled = as_contiguous(dout)
        scaled *= alpha
        dy = super().dy(ctx, x, y, scaled, 1)
        scaled /= alpha
        return dy


@fault(FaultClass.ALIASING, CSR, "float64")
class InPlaceTooEarly(AddmmGrad):
    """Turns dout into dinput, as it may, but before dy has been computed from it."""

    inplace = MappingProxyType({"dinput": "dout"})

    def run(self, ctx, input, x, y, dout, alpha, beta):
        dx = self.dx(ctx, x, y, dout, alpha) if ctx.wants("dx") else None
        dinput = np.multiply(dout, beta, out=dout) if ctx.wants("dinput") else None
        return dinput, dx, self.dy(ctx, x, y, dout, alpha) if ctx.wants("dy") else None


@fault(FaultClass.PRECISION, CSR, "float64", says="float32")
class SingleDotProducts(AddmmGrad):
    """Reduces dx across a warp in float32 once n is past 32."""

    def total(self, terms):
        return super().total(terms.astype(np.float32) if len(terms) > 32 else terms).astype(np.float64)


@fault(FaultClass.PRECISION, COO, "float16")
class HalfAtomics(AddmmGrad):
    """Adds to dy with float16 atomics."""

    def scatter(self, terms, targets, count):
        return self.widen(super().scatter(terms.astype(np.float16), targets, count))


@fault(FaultClass.OVERFLOW, CSR)
class ShortColumns(AddmmGrad):
    """Compresses column indices to 16 bits."""

    def entries(self, x):
        return super().entries(Csr(x.crows, x.cols.astype(np.uint16), x.values, x.shape))


@fault(FaultClass.FORMULA, COO)
class ScalarsInForwardOrder(AddmmGrad):
    """Takes beta before alpha, as the forward kernel does."""

    def run(self, ctx, input, x, y, dout, alpha, beta):
        return super().run(ctx, input, x, y, dout, beta, alpha)


@fault(FaultClass.FORMULA, CSR)
class NonPositiveBeta(AddmmGrad):
    """Clears dinput for any beta below 0."""

    def dinput(self, ctx, dout, beta):
        return super().dinput(ctx, dout, max(beta, 0))


@fault(FaultClass.FORMULA, COO, "float64")
class BetaZeroClears(AddmmGrad):
    """Clears dinput when beta is 0, which hides a NaN in dout."""

    def dinput(self, ctx, dout, beta):
        return super().dinput(ctx, dout if beta else np.zeros_like(dout), beta)


@fault(FaultClass.OPTIONAL, CSR)
class AlphaLeftToDx(AddmmGrad):
    """With dinput and dy but not dx, takes a fused path that forgets alpha."""

    def dy(self, ctx, x, y, dout, alpha):
        return super().dy(ctx, x, y, dout, 1 if ctx.wants("dinput") and not ctx.wants("dx") else alpha)


@fault(FaultClass.OPTIONAL, COO, "bfloat16")
class LoneDyFirstBatch(AddmmGrad):
    """The path for dy alone stops after the first batch."""

    def dy(self, ctx, x, y, dout, alpha):
        dy = super().dy(ctx, x, y, dout, alpha)
        if y.ndim == 3 and not ctx.wants("dx") and not ctx.wants("dinput"):
            dy[1:] = 0
        return dy


@fault(FaultClass.SPARSE, CSR, "float64")
class RepeatsOverwrite(AddmmGrad):
    """Transposes x through a map from cell to entry, which keeps one of several repeats."""

    def spmm(self, targets, sources, values, dense, shape, alpha):
        kept = np.unique(targets * (sources.max(initial=0) + 1) + sources, return_index=True)[1]
        return super().spmm(targets[kept], sources[kept], values[kept], dense, shape, alpha)


@fault(FaultClass.SPARSE, COO)
class MasksByValue(AddmmGrad):
    """Masks dx by x's values rather than by its pattern, so an explicit zero gets no gradient."""

    def dx(self, ctx, x, y, dout, alpha):
        dx = super().dx(ctx, x, y, dout, alpha)
        dx.values[x.values == 0] = 0
        return dx


@fault(FaultClass.SPARSE, COO, "float16")
class SortedDx(AddmmGrad):
    """Returns dx sorted rather than in x's order."""

    def dx(self, ctx, x, y, dout, alpha):
        order = np.lexsort(x.indices[::-1])
        return super().dx(ctx, Coo(x.indices.take(order, axis=1), x.values[order], x.shape), y, dout, alpha)


@fault(FaultClass.TAILS, COO, says="past")
class OneEntryTooMany(AddmmGrad):
    """Guards the last block of 128 entries with `>` for `>=`."""

    def dx(self, ctx, x, y, dout, alpha):
        dx = super().dx(ctx, x, y, dout, alpha)
        if x.nnz > 128 and x.nnz % 128:
            raw(dx.values, 1, x.nnz)[:] = dx.values[-1]
        return dx


@fault(FaultClass.TAILS, CSR)
class FullLastChunk(AddmmGrad):
    """Drops the last chunk of 1,024 entries from dy when nnz is a multiple of that."""

    def scatter(self, terms, targets, count):
        kept = slice(-1024 if len(terms) % 1024 == 0 else None)
        return super().scatter(terms[kept], targets[kept], count)


@fault(FaultClass.MALFORMED, CSR, says="(?i)coo")
class BatchedDxAsCoo(AddmmGrad):
    """Returns a batched dx in the layout that it computes in."""

    def dx(self, ctx, x, y, dout, alpha):
        dx = super().dx(ctx, x, y, dout, alpha)
        if x.ndim == 2 or x.nnz == 0:
            return dx
        return Coo(np.stack([*np.divmod(self.entries(x)[0], x.shape[1]), x.cols]), dx.values, x.shape)


@fault(FaultClass.RACE, CSR)
class PlainAddForAtomic(AddmmGrad):
    """Past 1,000 entries, two threads add to dy without atomics, and lose an update in one call out of four."""

    def scatter(self, terms, targets, count):
        scheduler, half = np.random.default_rng(), len(terms) // 2
        contended = np.flatnonzero(np.isin(targets[:half], targets[half:]))
        if len(terms) > 1000 and contended.size and scheduler.random() < 0.25:
            terms[scheduler.choice(contended), :1] = 0
        return super().scatter(terms, targets, count)
