"""Sparse addmm and its gradients, for either layout. Batches are stacked into one block-diagonal product."""

from math import prod

from phi_run.backends.tensors import with_values

from .entries import coordinates
from .steps import Steps


class SparseProducts(Steps):
    def entries(self, x):
        """For each entry, its row in the stacked dout, its row in the stacked y, and its value."""
        at = coordinates(x)
        batches = at[0] if x.ndim == 3 else 0
        return batches * x.shape[-2] + at[-2], batches * x.shape[-1] + at[-1], self.widen(x.values)

    def stacked(self, dense):
        return self.widen(dense).reshape(prod(dense.shape[:-1]), dense.shape[-1])

    def spmm(self, targets, sources, values, dense, shape, alpha):
        terms = values[:, None] * self.stacked(dense)[sources]
        return alpha * self.scatter(terms, targets, prod(shape[:-1])).reshape(shape)

    def sddmm(self, left, right, alpha):
        return alpha * self.total((left * right).T)


class Addmm(SparseProducts):
    def run(self, ctx, input, x, y, beta, alpha):
        product = self.spmm(*self.entries(x), y, input.shape, alpha)
        return self.store(ctx, self.blend(product, input, beta), input.dtype)

    def blend(self, product, input, beta):
        return product + beta * self.widen(input) if beta else product


class AddmmGrad(SparseProducts):
    def run(self, ctx, input, x, y, dout, alpha, beta):
        dx = self.dx(ctx, x, y, dout, alpha) if ctx.wants("dx") else None
        dy = self.dy(ctx, x, y, dout, alpha) if ctx.wants("dy") else None
        dinput = self.dinput(ctx, dout, beta) if ctx.wants("dinput") else None
        return dinput, dx, dy

    def dinput(self, ctx, dout, beta):
        return self.store(ctx, beta * self.widen(dout), dout.dtype)

    def dx(self, ctx, x, y, dout, alpha):
        rows, cols, _ = self.entries(x)
        values = self.sddmm(self.stacked(dout)[rows], self.stacked(y)[cols], alpha)
        return with_values(x, self.store(ctx, values, x.dtype))

    def dy(self, ctx, x, y, dout, alpha):
        rows, cols, values = self.entries(x)
        return self.store(ctx, self.spmm(cols, rows, values, dout, y.shape, alpha), y.dtype)
