"""Right backends that differ in ways which a careless judge takes for faults."""

from types import MappingProxyType

import numpy as np

from phi_run.backends.dtypes import COMPLEX, HALF, REAL, SMALL, WIDE
from phi_run.backends.tensors import with_values

from . import orders
from .honest.add import Add, AddDoubleGrad, AddGrad, AddTripleGrad
from .honest.addmm import Addmm, AddmmGrad
from .honest.empty_like import EmptyLike
from .honest.mv import Mv, MvGrad
from .honest.reshape import Reshape, ReshapeGrad
from .honest.steps import OwnMemory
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


def variant(name, *groups):
    """Each group is a class to mix into honest kernels, and their dtypes by kernel name."""
    kernels = {
        kernel: (type(mixin.__name__, (mixin, HONEST[kernel][0]), {}), tuple(dtypes.split()))
        for mixin, dtypes_by_kernel in groups
        for kernel, dtypes in dtypes_by_kernel.items()
    }
    return Specimen(name, kernels)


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
]
