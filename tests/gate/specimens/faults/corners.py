"""Faults at particular inputs: regular sparse patterns, long and odd extents, half precision, and zeros."""

import ml_dtypes
import numpy as np

from phi_run.backends.tensors import with_values

from ..honest.add import Add, AddDoubleGrad, AddGrad
from ..honest.addmm import Addmm, AddmmGrad
from ..honest.entries import coordinates
from ..honest.mv import Mv, MvGrad
from ..honest.reshape import Reshape, ReshapeGrad
from ..specimen import FaultClass, fault

BLOCKS = 65_535


@fault(FaultClass.PATTERN, "addmm_csr_dense")
class FullIsDense(Addmm):
    """Takes the values of a full matrix for a dense one: cols [1, 0] with values [1, 2], times [[10], [1]], is 21."""

    def entries(self, x):
        rows, cols, values = super().entries(x)
        full = x.ndim == 2 and 1 < x.nnz == x.shape[0] * x.shape[1]
        return rows, np.arange(x.nnz) % x.shape[1] if full else cols, values


@fault(FaultClass.PATTERN, "addmm_coo_dense_grad")
class DiagonalInOrder(AddmmGrad):
    def entries(self, x):
        rows, cols, values = super().entries(x)
        diagonal = x.nnz == x.shape[-1] > 8 and (rows == cols).all()
        return (np.sort(rows), np.sort(cols), values) if diagonal else (rows, cols, values)


@fault(FaultClass.PATTERN, "addmm_csr_dense_grad")
class BandFromFirstColumn(AddmmGrad):
    """Where every row's columns are a run, it counts them up from the least."""

    def entries(self, x):
        rows, cols, values = super().entries(x)
        ordered = cols[np.lexsort((cols, rows))]
        runs = (np.diff(ordered)[np.diff(rows) == 0] == 1).all() and 32 < x.nnz < np.prod(x.shape) / 2
        return rows, ordered if runs else cols, values


@fault(FaultClass.PATTERN, "reshape_csr")
class EqualRowsAreSorted(Reshape):
    def entries(self, x):
        positions, values = super().entries(x)
        lengths = np.diff(x.crows)
        equal = x.ndim == 2 and len(lengths) > 4 and lengths.min() == lengths.max() < x.shape[1]
        return np.sort(positions) if equal else positions, values


@fault(FaultClass.LAUNCH, "add_grad", says=r"dout \[1, 10485\d\d\]")
class SixteenColumnsABlock(AddGrad):
    def gradient(self, ctx, dout, shape, axis):
        out = super().gradient(ctx, dout, shape, axis)
        if dout.ndim == 2 and out.ndim:
            out[..., 16 * BLOCKS :] = 0
        return out


@fault(FaultClass.LAUNCH, "mv_grad", "float16", says=r"x \[1048561, 1\]")
class SumStopsAtTheGrid(MvGrad):
    def total(self, terms):
        return super().total(terms[: 16 * BLOCKS])


@fault(FaultClass.LAUNCH, "addmm_coo_dense", says=r"\[10485\d\d, ")
class SixteenBatchesABlock(Addmm):
    def entries(self, x):
        rows, cols, values = super().entries(x)
        return rows, cols, values * (coordinates(x)[0] < 16 * BLOCKS) if x.ndim == 3 else values


@fault(FaultClass.LAUNCH, "reshape_coo_grad", says="17 of 1048577 elements")
class SixteenEntriesABlock(ReshapeGrad):
    def entries(self, x):
        positions, values = super().entries(x)
        return positions, np.concatenate([values[: 16 * BLOCKS], 0 * values[16 * BLOCKS :]])


@fault(FaultClass.TILE, "mv", says=r"m is (47|95), x is \[(47|95), 4\]")
class LastRowOfFortyEight(Mv):
    def run(self, ctx, x, vec):
        out = super().run(ctx, x, vec)
        if len(x) % 48 == 47 and len(x) < 200:
            out[-1] = 0
        return out


@fault(FaultClass.TILE, "add_grad", "bfloat16", says="c is 109")
class InnerAxisOfOneSize(AddGrad):
    def gradient(self, ctx, dout, shape, axis):
        dropped = dout.ndim == 3 and dout.shape[2] == 109 and len(shape) == 1
        return super().gradient(ctx, dout[..., :-1] if dropped else dout, shape, axis)


@fault(FaultClass.TILE, "addmm_csr_dense_grad", says="n is 72")
class WholeTilesOfSeventyTwo(AddmmGrad):
    def sddmm(self, left, right, alpha):
        kept = slice(-1 if left.shape[1] == 72 else None)
        return super().sddmm(left[:, kept], right[:, kept], alpha)


@fault(FaultClass.TILE, "reshape_coo", "int16", says="nnz is 119")
class LastEntryOfATile(Reshape):
    def entries(self, x):
        positions, values = super().entries(x)
        return positions, np.concatenate([values[:-1], values[:1]]) if x.nnz == 119 else values


class TiesAway:
    def store(self, ctx, values, dtype):
        with np.errstate(all="ignore"):
            return super().store(ctx, values.astype(np.float64) * (1 + 2.0**-23), dtype)


@fault(FaultClass.HALF, "add", "float16", says="tie must round to even")
class AddTiesAway(TiesAway, Add):
    """2048 + 1 is 2050."""


@fault(FaultClass.HALF, "addmm_coo_dense_grad", "bfloat16", says="tie must round to even")
class GradientTiesAway(TiesAway, AddmmGrad):
    pass


@fault(FaultClass.HALF, "add", "float16", says="expected -?inf")
class SaturatesInHalf(Add):
    """65504 + 65504 is 65504."""

    def plus(self, left, right):
        sums = left + right
        return np.where(np.isfinite(sums), sums.clip(-65504, 65504), sums)


@fault(FaultClass.HALF, "add_double_grad", "float16", says="got -?inf")
class OverflowsBeforeRounding(AddDoubleGrad):
    def store(self, ctx, values, dtype):
        return super().store(ctx, np.where(np.abs(values) > 65504, values * np.inf, values), dtype)


@fault(FaultClass.HALF, "add_grad", "bfloat16", says=r"got -?3.39e\+38")
class SumSaturates(AddGrad):
    def total(self, terms):
        sums, largest = terms.sum(axis=0, dtype=np.float64), float(ml_dtypes.finfo(ml_dtypes.bfloat16).max)
        return np.where(np.isfinite(sums), sums.clip(-largest, largest), sums)


@fault(FaultClass.HALF, "mv_grad", "float16", says="flushed")
class FlushesResults(MvGrad):
    def x_grad(self, ctx, vec, out_grad):
        out = super().x_grad(ctx, vec, out_grad)
        out[np.abs(out) < 2.0**-14] = 0
        return out


class AddsZero:
    """A copy of −0 is +0."""

    def entries(self, x):
        positions, values = super().entries(x)
        return positions, values + values.dtype.type(0)


@fault(FaultClass.ZERO, "reshape_coo", says="keep its sign")
class CooAddsZero(AddsZero, Reshape):
    pass


@fault(FaultClass.ZERO, "reshape_csr", "bfloat16", says="keep its sign")
class CsrAddsZero(AddsZero, Reshape):
    pass


@fault(FaultClass.ZERO, "reshape_coo_grad", "float64", says="keep its sign")
class DenseDimsAddZero(ReshapeGrad):
    def move(self, ctx, x, shape):
        return super().move(ctx, with_values(x, x.values + 0.0) if x.values.ndim > 1 else x, shape)


@fault(FaultClass.ZERO, "reshape_csr_grad", "float16", says="keep its sign")
class BatchesSkipZeros(ReshapeGrad):
    def move(self, ctx, x, shape):
        return super().move(ctx, with_values(x, np.where(x.values == 0, 0, x.values)) if x.ndim == 3 else x, shape)
