"""Sparse reshape and its gradient, for either layout."""

from math import prod

import numpy as np

from phi_run.backends import Coo, Csr

from .entries import coordinates
from .steps import Steps


class Moving(Steps):
    def move(self, ctx, x, shape):
        build = self.coo if isinstance(x, Coo) else self.csr
        return build(ctx, *self.entries(x), shape, x.index_dtype)

    def entries(self, x):
        """Each entry's row-major position among the sparse dims, and its values."""
        positions = np.zeros(x.nnz, np.int64)
        for index, extent in zip(coordinates(x), x.shape, strict=False):
            positions = positions * extent + index
        return positions, x.values

    def split(self, positions, extent):
        return np.divmod(positions, max(extent, 1))

    def coo(self, ctx, positions, values, shape, index_dtype):
        indices = np.zeros((len(shape) - values.ndim + 1, len(positions)), np.int64)
        for axis in reversed(range(len(indices))):
            positions, indices[axis] = self.split(positions, shape[axis])
        return Coo(self.store(ctx, indices, index_dtype), self.store(ctx, values, values.dtype), shape)

    def csr(self, ctx, positions, values, shape, index_dtype):
        rows, cols = self.split(positions, shape[-1])
        order = self.row_order(rows)
        lengths = np.bincount(rows, minlength=prod(shape[:-1])).reshape(prod(shape[:-2]), shape[-2])
        crows = self.crows(ctx, lengths, index_dtype)
        return Csr(
            crows, self.store(ctx, cols[order], index_dtype), self.store(ctx, values[order], values.dtype), shape
        )

    def row_order(self, rows):
        return np.argsort(rows, kind="stable")

    def crows(self, ctx, lengths, index_dtype):
        """The row offsets for a [batch, rows] matrix of row lengths."""
        offsets = np.zeros((len(lengths), lengths.shape[1] + 1), np.int64)
        offsets[:, 1:] = lengths.cumsum(axis=1)
        return self.store(ctx, offsets.ravel(), index_dtype)


class Reshape(Moving):
    def run(self, ctx, x, shape):
        return self.move(ctx, x, ctx.shape("out"))


class ReshapeGrad(Moving):
    def run(self, ctx, x, dout):
        return self.move(ctx, dout, x.shape)
