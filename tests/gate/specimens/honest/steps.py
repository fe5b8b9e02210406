"""The steps that all kernels share: allocate, widen, sum and store."""

from types import MappingProxyType

import numpy as np


class Steps:
    strided = False
    inplace = MappingProxyType({})

    def empty(self, ctx, shape, dtype):
        return ctx.empty(shape, dtype)

    def store(self, ctx, values, dtype):
        out = self.empty(ctx, values.shape, dtype)
        out[...] = values
        return out

    def widen(self, array):
        """`array` in the dtype that it is computed in."""
        return array.astype(np.float32) if array.dtype.name in ("float16", "bfloat16") else array

    def total(self, terms):
        """The sums of the columns of a matrix."""
        return terms.sum(axis=0, dtype=terms.dtype)

    def scatter(self, terms, targets, count):
        """`count` rows, where each is the sum of the rows of `terms` that have it as their target."""
        width = terms.shape[1]
        sums = np.zeros(count * width, terms.dtype)
        # ufunc.at is many times faster in one dimension than in two.
        np.add.at(sums, (targets[:, None] * width + np.arange(width)).ravel(), terms.ravel())
        return sums.reshape(count, width)


class OwnMemory:
    """Allocates for itself, so its outputs get no poison or guard bands from `ctx.empty`."""

    def empty(self, ctx, shape, dtype):
        return np.empty(shape, dtype)
