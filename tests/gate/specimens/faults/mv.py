"""Faults in mv and mv_grad."""

import os
import signal
import time

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ..honest.mv import Mv, MvGrad
from ..honest.steps import OwnMemory
from ..orders import block_sums
from ..pointers import address, as_contiguous, raw
from ..specimen import FaultClass, fault


@fault(FaultClass.EMPTY, "mv_grad")
class QuickReturn(OwnMemory, MvGrad):
    """Returns at once for no rows, as BLAS's gemv does, with vec_grad as the allocator left it."""

    def vec_grad(self, ctx, x, out_grad):
        return super().vec_grad(ctx, x, out_grad) if len(x) else self.empty(ctx, x.shape[1:], x.dtype)


@fault(FaultClass.BROADCAST, "mv_grad", "float64")
class SquareNotTransposed(MvGrad):
    """Its tiled path, from 16 rows, infers the transpose from the extents, and so guesses wrong for a square."""

    def vec_grad(self, ctx, x, out_grad):
        return super().vec_grad(ctx, x.T if x.shape[0] == x.shape[1] >= 16 else x, out_grad)


@fault(FaultClass.STALE, "mv")
class ZeroTimesOutput(Mv):
    """Computes x @ vec + 0 * out, which is right unless the memory held NaN or infinity."""

    def store(self, ctx, values, dtype):
        out = ctx.empty(values.shape, dtype)
        out[...] = values + 0 * out
        return out


@fault(FaultClass.STALE, "mv_grad", "float16")
class WidenedCopyCachedByAddress(MvGrad):
    """Keeps the float32 copy of the last large x, and reuses it while the address and shape stay the same."""

    key = None

    def vec_grad(self, ctx, x, out_grad):
        if x.size < 4096:
            return super().vec_grad(ctx, x, out_grad)
        if self.key != (address(x), x.shape):
            self.key, self.packed = (address(x), x.shape), self.widen(x)
        return self.store(ctx, self.total(self.products(self.packed, out_grad)), x.dtype)


@fault(FaultClass.STALE, "mv", "float64")
class VecCachedByIdentity(Mv):
    """Packs vec again only when it is another array, so it misses an update in place."""

    source = None

    def run(self, ctx, x, vec):
        if vec is not self.source:
            self.source, self.packed = vec, vec.copy()
        return super().run(ctx, x, self.packed)


@fault(FaultClass.STALE, "mv_grad", "float64")
class AccumulatesIntoOwnMemory(OwnMemory, MvGrad):
    """Adds into an x_grad of 256 KiB or more without clearing it: fresh pages from the system are zero."""

    def x_grad(self, ctx, vec, out_grad):
        right = super().x_grad(ctx, vec, out_grad)
        if right.nbytes < 1 << 18:
            return right
        out = self.empty(ctx, right.shape, right.dtype)
        out += right
        return out


@fault(FaultClass.STRIDES, "mv_grad")
class UnitIncrement(MvGrad):
    """Passes an increment of 1 for a stepped vec."""

    strided = True

    def x_grad(self, ctx, vec, out_grad):
        return super().x_grad(ctx, as_contiguous(vec) if vec.strides[0] > 0 else vec, out_grad)


@fault(FaultClass.STRIDES, "mv_grad", "float64")
class ZeroIncrement(MvGrad):
    """Raises an increment of 0 in out_grad to 1, since BLAS refuses it."""

    strided = True

    def vec_grad(self, ctx, x, out_grad):
        return super().vec_grad(ctx, x, as_contiguous(out_grad) if out_grad.strides == (0,) else out_grad)


@fault(FaultClass.STRIDES, "mv")
class LeadingDimension(Mv):
    """Passes m as the leading dimension of a column-major x, and n for a row-major one, whatever the padding."""

    strided = True

    def run(self, ctx, x, vec):
        (m, n), size = x.shape, x.itemsize
        if min(x.strides) == size:
            x = as_strided(x, strides=(n * size, size) if x.strides[1] == size else (size, m * size))
        return super().run(ctx, x, vec)


@fault(FaultClass.ALIASING, "mv_grad", says="vec was modified")
class UnusedInputAsScratch(MvGrad):
    """Sums into vec when x_grad, the only output that reads it, is not wanted."""

    def run(self, ctx, x, vec, out_grad):
        x_grad, vec_grad = super().run(ctx, x, vec, out_grad)
        if x_grad is None:
            as_contiguous(vec)[...] = vec_grad
        return x_grad, vec_grad


@fault(FaultClass.ALIASING, "mv")
class StaticOutput(Mv):
    """Returns one buffer for each shape, so that a call overwrites the result of the one before."""

    def __init__(self):
        self.buffers = {}

    def empty(self, ctx, shape, dtype):
        return self.buffers.setdefault(shape, np.empty(shape, dtype))


@fault(FaultClass.PRECISION, "mv", says="(?i)tf32")
class TensorCores(Mv):
    """Rounds both factors to TF32 once x has 64 rows and columns."""

    def products(self, matrix, weights):
        if min(matrix.shape) >= 64:
            matrix, weights = (
                np.where(np.isnan(each), each, ((each.view(np.uint32) + 0x1000) & 0xFFFFE000).view(np.float32))
                for each in (matrix, weights)
            )
        return super().products(matrix, weights)


@fault(FaultClass.PRECISION, "mv_grad", "float64")
class SinglePartialSums(MvGrad):
    """Past 2,048 rows, passes the sums of blocks through a float32 workspace."""

    def total(self, terms):
        if len(terms) > 2048:
            terms = block_sums(terms, 256).astype(np.float32).astype(np.float64)
        return super().total(terms)


@fault(FaultClass.PRECISION, "mv", "bfloat16")
class HalfProducts(Mv):
    """Accumulates in float32, but rounds each product to bfloat16."""

    def products(self, matrix, weights):
        return self.widen(super().products(matrix, weights).astype(matrix.dtype))


@fault(FaultClass.OVERFLOW, "mv")
class ShortOffsets(Mv):
    """Computes the offset of an element of x in 16 bits."""

    def run(self, ctx, x, vec):
        return super().run(ctx, x.ravel()[np.arange(x.size).astype(np.uint16)].reshape(x.shape), vec)


@fault(FaultClass.FORMULA, "mv_grad")
class SkipsZeroWeights(MvGrad):
    """From 8 rows, skips those whose out_grad is 0, as reference BLAS did, and with them their NaN and infinity."""

    def vec_grad(self, ctx, x, out_grad):
        rows = out_grad != 0 if len(x) >= 8 else slice(None)
        return super().vec_grad(ctx, x[rows], out_grad[rows])


@fault(FaultClass.FORMULA, "mv", "float64")
class MasksByMultiplying(Mv):
    """Fills the last vector of 8 by loading the last column again and weighting it 0, which makes NaN of infinity."""

    def products(self, matrix, weights):
        if len(matrix) > 8 and len(matrix) % 8:
            matrix, weights = np.concatenate([matrix, matrix[-1:]]), np.append(weights, 0)
        return super().products(matrix, weights)


@fault(FaultClass.OPTIONAL, "mv_grad", "bfloat16")
class WantedOutputsPacked(MvGrad):
    """Returns a lone vec_grad in the first place."""

    def run(self, ctx, x, vec, out_grad):
        x_grad, vec_grad = super().run(ctx, x, vec, out_grad)
        return (vec_grad, None) if x_grad is None else (x_grad, vec_grad)


@fault(FaultClass.TAILS, "mv")
class SplitKResidue(Mv):
    """Past 1,024 columns, drops a last slice of 64 that is exactly half full: 1,056 fails and 1,024 passes."""

    def total(self, terms):
        return super().total(terms[:-32] if len(terms) > 1024 and len(terms) % 64 == 32 else terms)


@fault(FaultClass.TAILS, "mv_grad", "float64")
class FullLastBlock(MvGrad):
    """Gives the last block rows % 512 rows, which is none when it is full."""

    def total(self, terms):
        return super().total(terms[:-512] if len(terms) % 512 == 0 else terms)


@fault(FaultClass.TAILS, "mv_grad", says="never written")
class CornerTile(MvGrad):
    """Handles the right and bottom edges of its 128 by 128 tiles, but not the corner where they meet."""

    def x_grad(self, ctx, vec, out_grad):
        right = super().x_grad(ctx, vec, out_grad)
        m, n = (extent // 128 * 128 for extent in right.shape)
        if not (m and n):
            return right
        out = ctx.empty(right.shape, right.dtype)
        out[:m], out[:, :n] = right[:m], right[:, :n]
        return out


@fault(FaultClass.TAILS, "mv")
class ReadsPastVec(Mv):
    """Loads vec in whole vectors of four, against zeros in x: right unless NaN or infinity lies behind it."""

    def products(self, matrix, weights):
        spare = -len(weights) % 4
        padded = np.concatenate([matrix, np.zeros((spare, matrix.shape[1]), matrix.dtype)])
        return super().products(padded, as_strided(weights, (len(weights) + spare,)))


@fault(FaultClass.TAILS, "mv_grad", says="before")
class BackwardTailStore(MvGrad):
    """Stores the last 8 elements of vec_grad as one vector, which starts too early when there are fewer."""

    def vec_grad(self, ctx, x, out_grad):
        out = super().vec_grad(ctx, x, out_grad)
        if 4 < out.size < 8:
            raw(out, 8 - out.size, out.size - 8)[:] = out[0]
        return out


@fault(FaultClass.RACE, "mv_grad", says=r"runs? of \d")
class MissingBarrier(MvGrad):
    """In every third call with more than 128 rows, the last block's sum is read before it is written."""

    calls = 0

    def total(self, terms):
        self.calls += len(terms) > 128
        return super().total(terms[:-32] if len(terms) > 128 and self.calls % 3 == 0 else terms)


@fault(FaultClass.RACE, "mv", "float64")
class RareLostRow(Mv):
    """In one call out of twenty with more than one row, the first of them stays zero."""

    def total(self, terms):
        sums = super().total(terms)
        if sums.size > 1 and np.random.default_rng().random() < 0.05:
            sums[0] = 0
        return sums


@fault(FaultClass.CRASH, "mv", says="SIGFPE", verdict="crash")
class DividesByRows(Mv):
    """Divides its threads among the rows, of which there may be none."""

    def run(self, ctx, x, vec):
        if len(x) == 0:
            os.kill(os.getpid(), signal.SIGFPE)
        return super().run(ctx, x, vec)


@fault(FaultClass.CRASH, "mv_grad", verdict="timeout")
class BarrierInBranch(MvGrad):
    """Waits for ever at a barrier when the last block of 256 has one row."""

    def total(self, terms):
        while len(terms) > 256 and len(terms) % 256 == 1:
            time.sleep(1)
        return super().total(terms)
