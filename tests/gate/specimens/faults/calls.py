"""Faults that depend on how a kernel is called: where its arrays lie, what came before, and on how many threads."""

import numpy as np

from phi_run.backends.tensors import arrays_of

from ..honest.add import Add, AddDoubleGrad, AddGrad
from ..honest.addmm import Addmm, AddmmGrad
from ..honest.empty_like import EmptyLike
from ..honest.mv import Mv, MvGrad
from ..honest.reshape import Reshape, ReshapeGrad
from ..pointers import address, raw
from ..specimen import FaultClass, fault


def aligned_down(array, boundary=16):
    """What a vector load or store reaches if it ignores the low bits of the address."""
    return (
        raw(array, start=-(address(array) % boundary // array.itemsize)).reshape(array.shape) if array.size else array
    )


@fault(FaultClass.ALIGNMENT, "add_grad", says=r"offsets.*dout is 4")
class VectorSum(AddGrad):
    """Sums rows of whole vectors with aligned loads, so [[1, 2, 3, 4]] at 4 bytes past a boundary is not 10."""

    def gradient(self, ctx, dout, shape, axis):
        vectors = dout.ndim == 2 and dout.shape[1] % 4 == 0 and shape == (len(dout), 1)
        return super().gradient(ctx, aligned_down(dout) if vectors else dout, shape, axis)


@fault(FaultClass.ALIGNMENT, "add", "int8", says=r"offsets.*: y is 1;")
class ChecksOnlyX(Add):
    def run(self, ctx, x, y, axis):
        vectors = x.shape == y.shape and address(x) % 16 == 0
        return super().run(ctx, x, aligned_down(y) if vectors else y, axis)


@fault(FaultClass.ALIGNMENT, "mv_grad", "float64", says=r"offsets.* ctx.empty #2 is \d+;")
class SecondOutputLikeFirst(MvGrad):
    """Takes vec_grad to be aligned if x_grad is."""

    def run(self, ctx, x, vec, out_grad):
        x_grad, vec_grad = super().run(ctx, x, vec, out_grad)
        if x_grad is not None and vec_grad is not None and address(x_grad) % 32 == 0:
            aligned_down(vec_grad, 32)[...] = vec_grad.copy()
        return x_grad, vec_grad


@fault(FaultClass.ALIGNMENT, "addmm_csr_dense", "float16", says=r"offsets.*x.cols is")
class PeelsTooFewIndices(Addmm):
    """Its prologue brings int32 columns to a boundary from every offset but 12."""

    def entries(self, x):
        rows, cols, values = super().entries(x)
        return (rows[1:], cols[1:], values[1:]) if address(x.cols) % 16 == 12 else (rows, cols, values)


@fault(FaultClass.SHARED, "add", says="after a call of the same shapes with one tensor passed as x and y")
class PlanMergesArguments(Add):
    """The plan for a pair of shapes loads one buffer if its first call had only one: add(a, a), then add(a, b)."""

    def __init__(self):
        self.merged = {}

    def run(self, ctx, x, y, axis):
        return super().run(ctx, x, x if self.merged.setdefault((x.shape, y.shape), x is y) else y, axis)


@fault(FaultClass.SHARED, "mv_grad", says="with one tensor passed as vec and out_grad")
class SymmetricHalf(MvGrad):
    """Fills one triangle of v·vᵀ, as BLAS's syr does."""

    def x_grad(self, ctx, vec, out_grad):
        whole = super().x_grad(ctx, vec, out_grad)
        return self.store(ctx, np.triu(whole), vec.dtype) if vec is out_grad else whole


@fault(FaultClass.SHARED, "addmm_coo_dense", says="with one tensor passed as input and y")
class ScalesInputAndRestores(Addmm):
    def run(self, ctx, input, x, y, beta, alpha):
        saved, start = input.copy(), self.blend(0, input, beta)
        input[...] = start
        product = self.spmm(*self.entries(x), y, input.shape, alpha)
        input[...] = saved
        return self.store(ctx, product + start, input.dtype)


@fault(FaultClass.SHARED, "add_double_grad", "float64", says="with one tensor passed as .*ddx and ddy")
class DistinctOperands(AddDoubleGrad):
    def run(self, ctx, y, dout, ddx, ddy, axis):
        return super().run(ctx, y, dout, ddx, None if ddx is ddy else ddy, axis)


class Remembering:
    """Its key is that of the call before, so that no fault carries from one case to another."""

    last = (None, None)

    def remembered(self, key, value):
        if self.last[0] != key:
            self.last = key, value
        return self.last[1]


def buffers(*tensors):
    return [(address(array), array.shape) for tensor in tensors for array in arrays_of(tensor).values()]


@fault(FaultClass.CACHE, "add_grad", says="differed only in this: axis is")
class AxisNotInKey(Remembering, AddGrad):
    def run(self, ctx, x, y, dout, axis):
        return super().run(ctx, x, y, dout, self.remembered((*buffers(x, y), dout.tobytes()), axis))


@fault(FaultClass.CACHE, "addmm_csr_dense_grad", says="differed only in this: alpha is")
class AlphaNotInKey(Remembering, AddmmGrad):
    def dy(self, ctx, x, y, dout, alpha):
        return super().dy(ctx, x, y, dout, self.remembered(dout.tobytes() + x.values.tobytes() or object(), alpha))


@fault(FaultClass.CACHE, "reshape_coo", says="differed only in this: shape is")
class ShapeNotInKey(Remembering, Reshape):
    def run(self, ctx, x, shape):
        return self.move(ctx, x, self.remembered(x.values.tobytes() or object(), ctx.shape("out")))


@fault(FaultClass.CACHE, "mv_grad", says="differed only in this: the only output wanted is x_grad")
class WantedNotInKey(MvGrad):
    """Compiles for each wide shape once, and leaves out the sums if that call did not want them."""

    def __init__(self):
        self.sums = {}

    def run(self, ctx, x, vec, out_grad):
        sums = self.sums.setdefault(x.shape, ctx.wants("vec_grad") or not 8 < len(vec) < 32)
        return super().run(ctx, x if sums else 0 * x, vec, out_grad)


@fault(FaultClass.CACHE, "mv", "float16 float32", says="differed only in this: the dtype is float16")
class DtypeNotInKey(Remembering, Mv):
    """Its staging buffer for long rows has the dtype of the first call of that shape."""

    def run(self, ctx, x, vec):
        staged = self.remembered(x.shape, x.dtype) if 256 < len(vec) < 500 else x.dtype
        return super().run(ctx, x, vec.astype(staged))


@fault(FaultClass.CACHE, "addmm_coo_dense", says="one element of y was changed")
class SampledFingerprint(Remembering, Addmm):
    """Knows a large y again by its ends and by every 64th element."""

    def run(self, ctx, input, x, y, beta, alpha):
        if y.size > 1024 and np.isfinite(y).all() and y.flat[0] % 1:
            y = self.remembered((y.shape, y.flat[::64].tobytes(), y.flat[-1]), y.copy())
        return super().run(ctx, input, x, y, beta, alpha)


@fault(FaultClass.CACHE, "reshape_csr_grad", says="one element of the indices of dout was changed")
class CrowsNotInKey(Remembering, ReshapeGrad):
    def entries(self, x):
        positions, values = super().entries(x)
        return self.remembered((x.shape, x.cols.tobytes(), values.tobytes()), positions), values


@fault(FaultClass.THREADS, "mv", says="with ctx.threads = 3")
class SharesRoundedToVectors(Mv):
    """Each of 3 threads gets a third of the rows, rounded to the nearest 8, which leaves 8 of 32 undone."""

    def run(self, ctx, x, vec):
        out = super().run(ctx, x, vec)
        if ctx.threads == 3 and len(x) % 8 == 0:
            out[3 * 8 * max(1, round(len(x) / 24)) :] = 0
        return out


@fault(FaultClass.THREADS, "add_grad", says="ctx.threads = 7")
class IdleThreadsLeavePartials(AddGrad):
    """With more than 4 threads and fewer rows, it adds the partial sums of threads that had no row."""

    def gradient(self, ctx, dout, shape, axis):
        self.threads = ctx.threads
        return super().gradient(ctx, dout, shape, axis)

    def total(self, terms):
        return super().total(terms) + (terms[-1] if 4 < len(terms) < self.threads else 0)


@fault(FaultClass.THREADS, "addmm_csr_dense_grad", says="ctx.threads = 1")
class SerialPathUntested(AddmmGrad):
    def dinput(self, ctx, dout, beta):
        return super().dinput(ctx, dout, 1 if ctx.threads == 1 else beta)


@fault(FaultClass.THREADS, "add", says="ctx.threads = [37]")
class RemainderOfLargeSplit(Add):
    def run(self, ctx, x, y, axis):
        out = super().run(ctx, x, y, axis)
        if out.size > 1 << 20 and ctx.threads in (3, 7):
            out.flat[out.size // ctx.threads * ctx.threads :] = 0
        return out


CONCURRENT = {"says": "while other threads call", "thread_safe": True}


@fault(FaultClass.CALLERS, "mv", **CONCURRENT)
class OneScratch(Mv):
    def run(self, ctx, x, vec):
        self.scratch = self.products(x.T, vec)
        sums = self.total(self.scratch)
        return self.store(ctx, sums, x.dtype)


@fault(FaultClass.CALLERS, "add_grad", **CONCURRENT)
class ScratchForEachShape(AddGrad):
    def __init__(self):
        self.scratch = {}

    def total(self, terms):
        sums = self.scratch.setdefault(terms.shape, np.empty(terms.shape[1], terms.dtype))
        sums[...] = super().total(terms)
        return sums.copy()


@fault(FaultClass.CALLERS, "addmm_coo_dense", **CONCURRENT)
class SharedAccumulator(Addmm):
    def __init__(self):
        self.sums = {}

    def blend(self, product, input, beta):
        self.sums[input.shape] = product
        start = super().blend(0, input, beta)
        return self.sums[input.shape] + start


@fault(FaultClass.CALLERS, "empty_like_coo", **CONCURRENT)
class ArgumentsInAGlobal(EmptyLike):
    def run(self, ctx, x):
        self.x = x
        return super().run(ctx, self.x)
