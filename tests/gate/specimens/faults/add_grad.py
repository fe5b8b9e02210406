"""Faults in add_grad and add_triple_grad."""

import os
import threading
import time
from types import MappingProxyType

import numpy as np

from ..honest.add import AddGrad, AddTripleGrad
from ..honest.steps import OwnMemory
from ..orders import block_sums, running
from ..pointers import as_contiguous, raw
from ..specimen import FaultClass, fault


@fault(FaultClass.EMPTY, "add_grad", says="never written")
class EarlyReturn(AddGrad):
    """Returns at once for an empty dout, though a gradient may have elements."""

    def gradient(self, ctx, dout, shape, axis):
        return super().gradient(ctx, dout, shape, axis) if dout.size else ctx.empty(shape, dout.dtype)


@fault(FaultClass.EMPTY, "add_triple_grad", "float64")
class EmptyMiddleAxis(OwnMemory, AddTripleGrad):
    """Clears the gradient when the first or last extent is 0, but not for one between them."""

    def gradient(self, ctx, dout, shape, axis):
        if dout.size == 0 and dout.shape[0] and dout.shape[-1]:
            return self.empty(ctx, shape, dout.dtype)
        return super().gradient(ctx, dout, shape, axis)


@fault(FaultClass.BROADCAST, "add_grad", "float64")
class AxisFoundByExtent(AddGrad):
    """Places a vector at the first axis that has its length."""

    def place(self, shape, full, axis):
        if axis == -1 and len(shape) == 1 and shape[0] in full:
            axis = full.index(shape[0])
        return super().place(shape, full, axis)


@fault(FaultClass.BROADCAST, "add_triple_grad")
class EqualSizesShareOneSum(AddTripleGrad):
    """Takes operands of equal size to have equal shapes, as [n, 1] and [1, n] do not."""

    def run(self, ctx, ddx, ddy, d_ddout, axis):
        d_ddx, d_ddy = super().run(ctx, ddx, ddy, d_ddout, axis)
        if d_ddx is not None and d_ddy is not None and ddx.size == ddy.size:
            d_ddy[...] = d_ddx.reshape(ddy.shape)
        return d_ddx, d_ddy


@fault(FaultClass.BROADCAST, "add_grad", "int64")
class TwoReducedGroups(AddGrad):
    """Loops over two groups of neighbouring reduced axes, and stays at index 0 of any others."""

    def reduce(self, dout, axes):
        starts = [axis for axis in axes if axis - 1 not in axes]
        dropped = [axis for axis in axes if len(starts) > 2 and axis >= starts[2]]
        return super().reduce(dout[(*(slice(1 if i in dropped else None) for i in range(dout.ndim)), ...)], axes)


@fault(FaultClass.BROADCAST, "add_grad")
class EightBitAxisMask(AddGrad):
    """Keeps the reduced axes in a mask of eight bits, so the ninth is never summed."""

    def reduce(self, dout, axes):
        return super().reduce(dout[..., :1] if 8 in axes else dout, axes)


@fault(FaultClass.STALE, "add_grad", "bool")
class OrsIntoOutput(AddGrad):
    """Sets the true elements of a reduced gradient, and counts on the rest being false."""

    def gradient(self, ctx, dout, shape, axis):
        right = super().gradient(ctx, dout, shape, axis)
        if shape == dout.shape or dout.size == 0:
            return right
        out = ctx.empty(shape, bool)
        out[right] = True
        return out


@fault(FaultClass.STALE, "add_triple_grad")
class PlanCachedWithoutAxis(AddTripleGrad):
    """Caches the placement of an operand by the two shapes, without the axis."""

    def __init__(self):
        self.plans = {}

    def place(self, shape, full, axis):
        return self.plans.setdefault((shape, full), super().place(shape, full, axis))


@fault(FaultClass.STALE, "add_grad", "float64")
class WorkspaceClearedOnce(AddGrad):
    """Long sums go through a workspace that is cleared only when their shape changes."""

    shape = None

    def total(self, terms):
        if len(terms) < 512:
            return super().total(terms)
        if terms.shape != self.shape:
            self.shape, self.workspace = terms.shape, np.zeros(terms.shape[1])
        self.workspace += super().total(terms)
        return self.workspace


@fault(FaultClass.STRIDES, "add_grad")
class ExpandedDout(AddGrad):
    """Skips the reduced axes of stride 0, without multiplying by their extent."""

    strided = True

    def reduce(self, dout, axes):
        once = [slice(1 if axis in axes and stride == 0 else None) for axis, stride in enumerate(dout.strides)]
        return super().reduce(dout[(*once, ...)], axes)


@fault(FaultClass.STRIDES, "add_triple_grad", "float64")
class ChecksLastStrideOnly(AddTripleGrad):
    """Takes dout for contiguous when its last stride is 1 and the others are positive, as in a slice of columns."""

    strided = True

    def gradient(self, ctx, dout, shape, axis):
        if dout.ndim and dout.strides[-1] == dout.itemsize and min(dout.strides) > 0:
            dout = as_contiguous(dout)
        return super().gradient(ctx, dout, shape, axis)


@fault(FaultClass.ALIASING, "add_grad", says="shares? memory")
class OneBufferForBoth(AddGrad):
    """Returns one copy of dout as both gradients when the shapes are equal."""

    def run(self, ctx, x, y, dout, axis):
        dx, dy = super().run(ctx, x, y, dout, axis)
        return (dx, dx) if x.shape == y.shape and dx is not None and dy is not None else (dx, dy)


@fault(FaultClass.ALIASING, "add_grad", "float64", says="dout was modified")
class FoldsDoutInPlace(AddGrad):
    """Sums many rows for dy alone by folding dout onto itself."""

    def run(self, ctx, x, y, dout, axis):
        dx, dy = super().run(ctx, x, y, dout, axis)
        if dx is None and dout.ndim == 2 and len(dout) > 128 and y.size < dout.size:
            rows, half = as_contiguous(dout), len(dout) // 2
            rows[:half] += rows[half : 2 * half]
        return dx, dy


@fault(FaultClass.ALIASING, "add_grad")
class InPlaceBeforeDy(AddGrad):
    """Writes a reduced dx over the start of dout, as it may, but before dy has been read from it."""

    inplace = MappingProxyType({"dx": "dout"})

    def run(self, ctx, x, y, dout, axis):
        dx = self.gradient(ctx, dout, x.shape, axis) if ctx.wants("dx") else None
        if dx is not None and 0 < dx.size <= dout.size:
            raw(dout, dx.size)[:] = dx.ravel()
        return dx, self.gradient(ctx, dout, y.shape, axis) if ctx.wants("dy") else None


@fault(FaultClass.PRECISION, "add_grad", "float16", says="float16")
class HalfAccumulator(AddGrad):
    """Accumulates in float16."""

    def total(self, terms):
        return running(terms.astype(np.float16))


@fault(FaultClass.PRECISION, "add_triple_grad", "bfloat16")
class HalfAccumulatorOnMiddleAxis(AddTripleGrad):
    """Its general path, for sums of more than 64 terms on inner axes, accumulates in the output."""

    def reduce(self, dout, axes):
        if axes and axes[0] > 0 and axes[-1] < dout.ndim - 1 and len(terms := self.columns(dout, axes)) > 64:
            return running(terms.astype("bfloat16"))
        return super().reduce(dout, axes)


@fault(FaultClass.PRECISION, "add_grad", "float16")
class HalfPartialSums(AddGrad):
    """Sums blocks of 1,024 in float32, but hands them to the second pass in float16."""

    def total(self, terms):
        return super().total(block_sums(terms, 1024).astype(np.float16).astype(np.float32))


@fault(FaultClass.PRECISION, "add_triple_grad", "int64")
class IntegersThroughDouble(AddTripleGrad):
    """Sums int64 as a product with ones in float64, whenever the terms are too small to overflow."""

    def total(self, terms):
        if np.abs(terms.astype(np.float64)).sum(axis=0).max(initial=0) < 2.0**63:
            return super().total(terms.astype(np.float64)).astype(np.int64)
        return super().total(terms)


@fault(FaultClass.PRECISION, "add_grad", "complex128")
class SingleImaginaryAccumulator(AddGrad):
    """Declares the accumulator of the imaginary part as float."""

    def total(self, terms):
        sums = super().total(terms)
        sums.imag = super().total(terms.imag.astype(np.float32))
        return sums


@fault(FaultClass.OVERFLOW, "add_grad", "int32")
class ShortRowCounter(AddGrad):
    """Counts the terms of a sum in 16 bits."""

    def total(self, terms):
        return super().total(terms[: len(terms) % 65536])


@fault(FaultClass.FORMULA, "add_grad", "complex64")
class ConjugatesLongSums(AddGrad):
    """Sums 32 terms or more with a conjugating dot product against ones."""

    def total(self, terms):
        return super().total(terms.conj() if len(terms) >= 32 else terms)


@fault(FaultClass.FORMULA, "add_grad")
class CompensatedInfinity(AddGrad):
    """Compensates sums of more than 16 terms, and the correction turns infinity into NaN."""

    def total(self, terms):
        sums = super().total(terms)
        return sums + (sums - sums) if len(terms) > 16 else sums


@fault(FaultClass.OPTIONAL, "add_triple_grad", says="never written")
class FusedIntoFirstOutput(AddTripleGrad):
    """Sums d_ddy inside the loop that copies d_ddx, which does not run when d_ddx is not wanted."""

    def run(self, ctx, ddx, ddy, d_ddout, axis):
        if not ctx.wants("d_ddx") and ddx.shape == d_ddout.shape != ddy.shape:
            return None, ctx.empty(ddy.shape, ddy.dtype)
        return super().run(ctx, ddx, ddy, d_ddout, axis)


@fault(FaultClass.OPTIONAL, "add_grad")
class LoneDxDropsTail(AddGrad):
    """The kernel for dx alone, unrolled by four, has no tail loop for sums of more than 32 terms."""

    def run(self, ctx, x, y, dout, axis):
        self.alone = not ctx.wants("dy")
        return super().run(ctx, x, y, dout, axis)

    def total(self, terms):
        return super().total(terms[: len(terms) // 4 * 4] if self.alone and len(terms) > 32 else terms)


@fault(FaultClass.TAILS, "add_grad")
class ThreadsDropRemainder(AddGrad):
    """Past 2^18 elements, gives each of four threads a quarter of the terms, rounded down."""

    def total(self, terms):
        return super().total(terms[: len(terms) // 4 * 4] if terms.size > 1 << 18 and len(terms) > 4 else terms)


@fault(FaultClass.TAILS, "add_triple_grad", "bfloat16")
class OneTermTwice(AddTripleGrad):
    """The two halves of a sum of more than 4,096 terms overlap by one."""

    def total(self, terms):
        sums = super().total(terms)
        return sums + terms[len(terms) // 2] if len(terms) > 4096 else sums


@fault(FaultClass.MALFORMED, "add_grad", "int16", says="int64")
class PromotedSum(AddGrad):
    """Returns a full reduction in NumPy's default accumulator."""

    def gradient(self, ctx, dout, shape, axis):
        return dout.sum() if shape == () and dout.ndim else super().gradient(ctx, dout, shape, axis)


@fault(FaultClass.RACE, "add_grad")
class UnlockedThreads(AddGrad):
    """Two real threads add their halves of a long sum to one total, without a lock."""

    def total(self, terms):
        if len(terms) < 1024:
            return super().total(terms)
        sums = np.zeros(terms.shape[1], terms.dtype)

        def add_half(half):
            seen = sums.copy()
            time.sleep(0)
            sums[:] = seen + half.sum(axis=0)

        threads = [threading.Thread(target=add_half, args=[half]) for half in np.array_split(terms, 2)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return sums


@fault(FaultClass.RACE, "add_triple_grad")
class LostUpdate(AddTripleGrad):
    """In one call out of five, a sum of more than 256 terms loses one of them."""

    def total(self, terms):
        sums, scheduler = super().total(terms), np.random.default_rng()
        if len(terms) > 256 and sums.size and scheduler.random() < 0.2:
            column = scheduler.integers(sums.size)
            sums[column] -= scheduler.choice(terms[:, column])
        return sums


@fault(FaultClass.CRASH, "add_triple_grad", says="exit", verdict="crash")
class ExitsQuietly(AddTripleGrad):
    """Calls exit(0) on a rank that it has no template for."""

    def reduce(self, dout, axes):
        if dout.ndim == 7:
            os._exit(0)
        return super().reduce(dout, axes)
