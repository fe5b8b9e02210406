"""Faults in sparse reshape and its gradient."""

import time
from math import prod

import numpy as np

from phi_run.backends import Coo, Csr
from phi_run.backends.tensors import with_values

from ..honest.reshape import Reshape, ReshapeGrad
from ..honest.steps import OwnMemory
from ..pointers import as_contiguous, raw
from ..specimen import FaultClass, fault


@fault(FaultClass.EMPTY, "reshape_csr")
class NoEntriesNoCrows(OwnMemory, Reshape):
    """Returns at once for nnz 0, with crows as the allocator left it."""

    def crows(self, ctx, lengths, index_dtype):
        if lengths.any():
            return super().crows(ctx, lengths, index_dtype)
        return self.empty(ctx, (lengths.size + len(lengths),), index_dtype)


@fault(FaultClass.EMPTY, "reshape_coo_grad", says="shape")
class ZeroCopiesExtent(ReshapeGrad):
    """Passes x's shape as the forward attribute, in which a 0 copies dout's extent."""

    def run(self, ctx, x, dout):
        copied = [
            dout.shape[axis] if axis < dout.ndim and not extent else extent for axis, extent in enumerate(x.shape)
        ]
        return self.move(ctx, dout, tuple(copied))


@fault(FaultClass.BROADCAST, "reshape_coo", "int32")
class SixStrides(Reshape):
    """Has room for the strides of six sparse dims, and ignores the index in any before those."""

    def entries(self, x):
        indices = x.indices.copy()
        indices[:-6] = 0
        return super().entries(Coo(indices, x.values, x.shape))


@fault(FaultClass.BROADCAST, "reshape_csr_grad", "float64")
class BatchStrideOfTarget(ReshapeGrad):
    """From 3-D to 3-D, keeps each entry in its batch, as if the number of batches could not change."""

    def run(self, ctx, x, dout):
        positions, values = self.entries(dout)
        if x.ndim == dout.ndim == 3 and dout.nnz:
            batches, within = np.divmod(positions, prod(dout.shape[1:]))
            positions = (batches * prod(x.shape[1:]) + within) % prod(x.shape)
        return self.csr(ctx, positions, values, x.shape, dout.index_dtype)


@fault(FaultClass.STALE, "reshape_coo_grad")
class IndicesCachedByShape(ReshapeGrad):
    """Caches the moved indices by the shapes and nnz."""

    def __init__(self):
        self.moved = {}

    def run(self, ctx, x, dout):
        dx = super().run(ctx, x, dout)
        key = (x.shape, dout.shape, dout.indices.shape, dout.index_dtype)
        dx.indices[...] = self.moved.setdefault(key, dx.indices.copy())
        return dx


@fault(FaultClass.ALIASING, "reshape_coo", says="shares? memory")
class SameShapeIsNoCopy(Reshape):
    """Returns x itself when the shape does not change."""

    def move(self, ctx, x, shape):
        return x if shape == x.shape else super().move(ctx, x, shape)


@fault(FaultClass.ALIASING, "reshape_csr_grad", "int8", says=r"dout\.cols was modified")
class RewritesColumns(ReshapeGrad):
    """Computes the new int64 columns in dout's own array."""

    def run(self, ctx, x, dout):
        dx = super().run(ctx, x, dout)
        if dout.index_dtype == np.int64:
            as_contiguous(dout.cols)[...] = dx.cols
        return dx


@fault(FaultClass.PRECISION, "reshape_csr", "int64")
class ValuesThroughDouble(Reshape):
    """Carries values through its sort as float64."""

    def entries(self, x):
        positions, values = super().entries(x)
        return positions, values.astype(np.float64).astype(np.int64)


@fault(FaultClass.OVERFLOW, "reshape_coo")
class PositionInIndexDtype(Reshape):
    """Computes positions in the unsigned index dtype, which for int32 holds 2^32 cells."""

    def entries(self, x):
        positions, values = super().entries(x)
        return positions & 0xFFFFFFFF if x.index_dtype == np.int32 else positions, values


@fault(FaultClass.OVERFLOW, "reshape_coo_grad", "float64")
class DividesInDouble(ReshapeGrad):
    """Divides positions in float64, which is exact up to 2^53."""

    def split(self, positions, extent):
        outer = np.floor(positions / max(extent, 1)).astype(np.int64)
        return outer, positions - outer * extent


@fault(FaultClass.OVERFLOW, "reshape_coo", "int16", says="shape")
class InfersInDouble(Reshape):
    """Infers -1 by a division in float64."""

    def run(self, ctx, x, shape):
        target = list(ctx.shape("out"))
        if -1 in shape and prod(target):
            axis = list(shape).index(-1)
            target[axis] = min(int(float(prod(target)) / (prod(target) // target[axis])), 2**63 - 1)
        return self.move(ctx, x, tuple(target))


@fault(FaultClass.OVERFLOW, "reshape_csr_grad")
class ColumnsThroughInt32(ReshapeGrad):
    """Keeps the new columns in an int32 scratch array, whatever the index dtype."""

    def split(self, positions, extent):
        rows, cols = super().split(positions, extent)
        return rows, cols.astype(np.int32)


@fault(FaultClass.FORMULA, "reshape_coo_grad", "float16")
class BorrowsIndicesOfX(ReshapeGrad):
    """Gives dx the indices of x whenever the counts agree, though dout may store other cells."""

    def run(self, ctx, x, dout):
        dx = super().run(ctx, x, dout)
        return with_values(x, dx.values) if x.values.shape == dx.values.shape and x.nnz > 4 else dx


@fault(FaultClass.SPARSE, "reshape_csr")
class AssumesSortedColumns(Reshape):
    """Leaves entries in their order, which puts one in the wrong row when a row is unsorted."""

    def row_order(self, rows):
        return slice(None)


@fault(FaultClass.SPARSE, "reshape_csr_grad")
class UnstableSort(ReshapeGrad):
    """Past 64 entries, groups by row with a sort that is not stable, so sorted input comes out unsorted."""

    def row_order(self, rows):
        return np.lexsort((-np.arange(rows.size), rows)) if rows.size > 64 else super().row_order(rows)


@fault(FaultClass.SPARSE, "reshape_coo", "bool")
class DropsZeros(Reshape):
    """Leaves out explicit zeros when it has dense dims."""

    def entries(self, x):
        positions, values = super().entries(x)
        kept = values.any(axis=tuple(range(1, values.ndim))) if values.ndim > 1 else slice(None)
        return positions[kept], values[kept]


@fault(FaultClass.SPARSE, "reshape_coo_grad", "int32")
class Coalesces(ReshapeGrad):
    """Sorts unsorted input, and merges its repeats on the way."""

    def entries(self, x):
        positions, values = super().entries(x)
        if (np.diff(positions) >= 0).all():
            return positions, values
        cells, targets = np.unique(positions, return_inverse=True)
        merged = np.zeros((cells.size, *values.shape[1:]), values.dtype)
        np.add.at(merged, targets, values)
        return cells, merged


@fault(FaultClass.SPARSE, "reshape_csr", "uint8", says="never written")
class TrailingEmptyBatches(Reshape):
    """Writes crows as it meets entries, and then finishes only the batch that it is in."""

    def crows(self, ctx, lengths, index_dtype):
        right = super().crows(ctx, lengths, index_dtype)
        if not lengths.any():
            return right
        written = (np.flatnonzero(lengths.any(axis=1))[-1] + 1) * (lengths.shape[1] + 1)
        out = ctx.empty(right.shape, index_dtype)
        out[:written] = right[:written]
        return out


@fault(FaultClass.TAILS, "reshape_csr_grad", "int16")
class ScanDropsCarry(ReshapeGrad):
    """Scans row lengths in blocks of 2,048, and leaves one row out of the carry between them."""

    def crows(self, ctx, lengths, index_dtype):
        if lengths.shape[1] > 2048:
            lengths[:, -1] += lengths[:, 2047]
            lengths[:, 2047] = 0
        return super().crows(ctx, lengths, index_dtype)


@fault(FaultClass.TAILS, "reshape_coo", says="past")
class WideIndexStore(Reshape):
    """Stores int32 indices in pairs, so one too many when their count is odd."""

    def move(self, ctx, x, shape):
        out = super().move(ctx, x, shape)
        if out.index_dtype == np.int32 and out.indices.size % 2:
            raw(out.indices, 1, out.indices.size)[:] = 0
        return out


@fault(FaultClass.MALFORMED, "reshape_csr", says="crows")
class CrowsRunOn(Reshape):
    """Does not restart crows in each batch."""

    def crows(self, ctx, lengths, index_dtype):
        crows, counts = super().crows(ctx, lengths, index_dtype), lengths.sum(axis=1)
        crows += np.repeat(counts.cumsum() - counts, lengths.shape[1] + 1)
        return crows


@fault(FaultClass.MALFORMED, "reshape_csr_grad", "bfloat16", says="int64")
class WideCrows(ReshapeGrad):
    """Returns crows in int64 beside columns in int32."""

    def run(self, ctx, x, dout):
        dx = super().run(ctx, x, dout)
        return Csr(dx.crows.astype(np.int64), dx.cols, dx.values, dx.shape)


@fault(FaultClass.RACE, "reshape_csr", "float64")
class RacingCursors(Reshape):
    """Past 512 entries, one call out of four lets two threads take one slot, so an entry's value is lost."""

    def move(self, ctx, x, shape):
        out, scheduler = super().move(ctx, x, shape), np.random.default_rng()
        if x.nnz > 512 and scheduler.random() < 0.25:
            slot = scheduler.integers(x.nnz - 1)
            out.values[slot] = out.values[slot + 1]
        return out


@fault(FaultClass.CRASH, "reshape_coo", "int8", verdict="timeout")
class WalksEveryCell(Reshape):
    """Counts its way to the last entry, which takes over an hour past 2^42 cells. A sleep stands for that."""

    def entries(self, x):
        positions, values = super().entries(x)
        if positions.max(initial=0) > 2**42:
            time.sleep(3600)
        return positions, values
