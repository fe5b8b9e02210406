"""Right backends that differ in ways which a careless judge takes for faults."""

import threading
from types import MappingProxyType

import numpy as np

from phi_run.backends.dtypes import COMPLEX, HALF, REAL
from phi_run.backends.tensors import arrays_of, with_values
from phi_run.conformance.kernels.registered import SMALL, WIDE

from . import orders
from .honest.add import Add, AddDoubleGrad, AddGrad, AddTripleGrad
from .honest.addmm import Addmm, AddmmGrad
from .honest.empty_like import EmptyLike
from .honest.mv import Mv, MvGrad
from .honest.reshape import Reshape, ReshapeGrad
from .honest.steps import OwnMemory
from .pointers import address
from .specimen import Specimen

#: Each kernel's honest class and all of its dtypes.
HONEST = {
    "add": (Add, (*HALF, *WIDE, *SMALL, *COMPLEX)),
    "add_grad": (AddGrad, (*HALF, *WIDE, *SMALL, *COMPLEX)),
    "add_double_grad": (AddDoubleGrad, (*HALF, *WIDE, *COMPLEX)),
    "add_triple_grad": (AddTripleGrad, (*HALF, *WIDE, *COMPLEX)),
    "mv": (Mv, (*HALF, *REAL)),
    "mv_grad": (MvGrad, (*HALF, *REAL)),
    **{f"addmm_{layout}_dense": (Addmm, (*HALF, *REAL)) for layout in ("coo", "csr")},
    **{f"addmm_{layout}_dense_grad": (AddmmGrad, (*HALF, *REAL)) for layout in ("coo", "csr")},
    **{f"reshape_{layout}": (Reshape, (*HALF, *WIDE, *SMALL)) for layout in ("coo", "csr")},
    **{f"reshape_{layout}_grad": (ReshapeGrad, (*HALF, *WIDE, *SMALL)) for layout in ("coo", "csr")},
    **{f"empty_like_{layout}": (EmptyLike, (*HALF, *WIDE, *SMALL, *COMPLEX)) for layout in ("coo", "csr")},
}


class AlphaOnSparse:
    def spmm(self, targets, sources, values, dense, shape, alpha):
        return super().spmm(targets, sources, alpha * values, dense, shape, 1)

    def sddmm(self, left, right, alpha):
        return super().sddmm(alpha * left, right, 1)


class AlphaOnDense:
    def spmm(self, targets, sources, values, dense, shape, alpha):
        return super().spmm(targets, sources, values, alpha * self.widen(dense), shape, 1)

    def sddmm(self, left, right, alpha):
        return super().sddmm(left, alpha * right, 1)


class InputFirst:
    """Starts each sum from beta·input, so that every later rounding falls on it too."""

    def run(self, ctx, input, x, y, beta, alpha):
        rows, cols, values = self.entries(x)
        start = self.stacked(self.blend(np.zeros_like(self.widen(input)), input, beta))
        terms = np.concatenate([start, (alpha * values)[:, None] * self.stacked(y)[cols]])
        sums = self.scatter(terms, np.concatenate([np.arange(len(start)), rows]), len(start))
        return self.store(ctx, sums.reshape(input.shape), input.dtype)


class Blas:
    """Leaves the order, and whether to fuse multiply and add, to the BLAS library."""

    def vec_grad(self, ctx, x, out_grad):
        return self.store(ctx, self.widen(out_grad) @ self.widen(x), x.dtype)


class Strided:
    strided = True


class DxInDout:
    inplace = MappingProxyType({"dx": "dout"})

    def run(self, ctx, x, y, dout, axis):
        dx, dy = super().run(ctx, x, y, dout, axis)
        return dout if ctx.wants("dx") and x.shape == dout.shape else dx, dy


class DinputInDout:
    inplace = MappingProxyType({"dinput": "dout"})

    def dinput(self, ctx, dout, beta):
        dout[...] = beta * self.widen(dout)
        return dout


class OutInX:
    inplace = MappingProxyType({"out": "x"})

    def run(self, ctx, x, y, axis):
        if x.shape != ctx.shape("out"):
            return super().run(ctx, x, y, axis)
        return np.add(x, self.expand(y, x.shape, axis), out=x)


class SortedEntries:
    """Sorts whatever it is given, with the repeats of a cell in reverse."""

    def entries(self, x):
        positions, values = super().entries(x)
        order = np.lexsort((-np.arange(x.nnz), positions))
        return positions[order], values[order]


class ShuffledEntries:
    """Emits unsorted input in another order on every call."""

    def entries(self, x):
        positions, values = super().entries(x)
        if (np.diff(positions) >= 0).all():
            return positions, values
        order = np.random.default_rng().permutation(x.nnz)
        return positions[order], values[order]


class SharedIndices:
    def run(self, ctx, x):
        return with_values(x, self.store(ctx, np.ones(x.values.shape), x.dtype))


class NeedsAlignment:
    """Wrong for any array that lacks the 32 bytes which it declares."""

    def run(self, ctx, **arguments):
        arrays = [array for each in arguments.values() if hasattr(each, "shape") for array in arrays_of(each).values()]
        assert not any(address(array) % 32 for array in (*arrays, ctx.empty(1, np.uint8)) if array.size)
        return super().run(ctx, **arguments)


class Memoised:
    """Remembers its last result, under a key that has everything."""

    last = (None, None)

    def reduce(self, dout, axes):
        key = dout.shape, dout.dtype, dout.tobytes(), axes
        if self.last[0] != key:
            self.last = key, super().reduce(dout, axes).copy()
        return self.last[1]


class DoublesOneTensor:
    def run(self, ctx, x, y, axis):
        return self.store(ctx, 2 * self.widen(x), x.dtype) if x is y else super().run(ctx, x, y, axis)


class SplitsSums:
    """Its order of summation follows the thread count."""

    def run(self, ctx, **arguments):
        self.threads = ctx.threads
        return super().run(ctx, **arguments)

    def total(self, terms):
        return sum(part.sum(axis=0, dtype=terms.dtype) for part in np.array_split(terms, self.threads))


class SetsNumbaThreads:
    """Numba refuses more threads than it started with."""

    def run(self, ctx, x, vec):
        import numba

        numba.set_num_threads(ctx.threads)
        return super().run(ctx, x, vec)


class LockedScratch:
    lock = threading.Lock()

    def total(self, terms):
        with self.lock:
            self.scratch = terms.copy()
            return super().total(self.scratch)


class UnlockedScratch:
    """Right, since it does not claim to be thread-safe."""

    def total(self, terms):
        self.scratch = terms.copy()
        return super().total(self.scratch)


def variant(name, *groups, **declares):
    """Each group is a class to mix into honest kernels, and their dtypes by kernel name."""
    kernels = {
        kernel: (type(mixin.__name__, (mixin, HONEST[kernel][0]), {}), tuple(dtypes.split()))
        for mixin, dtypes_by_kernel in groups
        for kernel, dtypes in dtypes_by_kernel.items()
    }
    return Specimen(name, kernels, declares=declares)


SUMS = {
    "add_grad": "float16 float32 complex128",
    "mv": "float32",
    "mv_grad": "bfloat16 float64",
    "addmm_csr_dense": "float32",
    "addmm_coo_dense_grad": "float16 float64",
}
ADDMM = {"addmm_coo_dense": "float16 float32", "addmm_csr_dense_grad": "float32 float64"}
RESHAPE = {"reshape_coo": "float32", "reshape_csr": "int8", "reshape_coo_grad": "bool", "reshape_csr_grad": "float64"}
DENSE_INPUTS = dict.fromkeys([name for name in HONEST if name.startswith(("add", "mv"))], "float32")

VARIANTS = [
    # The unchanged kernels are the control: they show that a fault is caught for what was planted in it.
    *(Specimen(f"plain-{name}", {name: kernel}) for name, kernel in HONEST.items()),
    variant("sequential", (orders.Sequential, SUMS)),
    variant("reversed", (orders.Reversed, SUMS)),
    variant("pairwise", (orders.Pairwise, SUMS)),
    variant("blocked", (orders.Blocked, SUMS)),
    variant("atomics", (orders.Atomics, SUMS)),
    variant("float64-accumulator", (orders.Float64Accumulator, SUMS | {"add_triple_grad": "int16 complex64"})),
    variant("blas", (Blas, {"mv_grad": "float16 float32 float64"})),
    variant("alpha-on-sparse", (AlphaOnSparse, ADDMM)),
    variant("alpha-on-dense", (AlphaOnDense, ADDMM)),
    variant("input-first", (InputFirst, {"addmm_csr_dense": "bfloat16 float32 float64"})),
    variant(
        "in-place",
        (OutInX, {"add": "float32"}),
        (DxInDout, {"add_grad": "float32 int32"}),
        (DinputInDout, {"addmm_csr_dense_grad": "float32"}),
    ),
    variant("strided", (Strided, DENSE_INPUTS)),
    variant(
        "own-memory", (OwnMemory, RESHAPE | {"add_grad": "float32", "mv_grad": "float32", "empty_like_coo": "int8"})
    ),
    variant("sorted-entries", (SortedEntries, RESHAPE)),
    variant("shuffled-entries", (ShuffledEntries, RESHAPE)),
    variant("shared-indices", (SharedIndices, {"empty_like_coo": "float32", "empty_like_csr": "bool"})),
    variant("needs-alignment", (NeedsAlignment, {"mv_grad": "float16 float64", "reshape_csr": "int8"}), alignment=32),
    variant("memoised", (Memoised, {"add_grad": "float16 float32"})),
    variant("doubles-one-tensor", (DoublesOneTensor, {"add": "bfloat16 int8"})),
    variant("splits-sums", (SplitsSums, {"mv": "bfloat16 float32", "mv_grad": "float64"})),
    variant("sets-numba-threads", (SetsNumbaThreads, {"mv": "float32"})),
    variant("locked-scratch", (LockedScratch, {"mv": "float32", "mv_grad": "float16"}), thread_safe=True),
    variant("unlocked-scratch", (UnlockedScratch, {"mv": "float32"})),
]
