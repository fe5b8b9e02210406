"""The product of a matrix and a vector, and its gradients."""

from .steps import Steps


class Products(Steps):
    def products(self, matrix, weights):
        """Each row of `matrix` times its weight."""
        return self.widen(matrix) * self.widen(weights)[:, None]


class Mv(Products):
    def run(self, ctx, x, vec):
        return self.store(ctx, self.total(self.products(x.T, vec)), x.dtype)


class MvGrad(Products):
    def run(self, ctx, x, vec, out_grad):
        x_grad = self.x_grad(ctx, vec, out_grad) if ctx.wants("x_grad") else None
        vec_grad = self.vec_grad(ctx, x, out_grad) if ctx.wants("vec_grad") else None
        return x_grad, vec_grad

    def x_grad(self, ctx, vec, out_grad):
        return self.store(ctx, self.products(vec[None, :], out_grad), vec.dtype)

    def vec_grad(self, ctx, x, out_grad):
        return self.store(ctx, self.total(self.products(x, out_grad)), x.dtype)
