"""A sparse tensor with copied indices and new values, for either layout."""

from phi_run.backends import Coo, Csr

from .steps import Steps


class EmptyLike(Steps):
    def run(self, ctx, x):
        if isinstance(x, Coo):
            return Coo(self.copy(ctx, x.indices), self.values(ctx, x), x.shape)
        return Csr(self.copy(ctx, x.crows), self.copy(ctx, x.cols), self.values(ctx, x), x.shape)

    def copy(self, ctx, indices):
        return self.store(ctx, indices, indices.dtype)

    def values(self, ctx, x):
        return self.empty(ctx, x.values.shape, x.dtype)
