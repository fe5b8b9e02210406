"""Broadcast addition and its gradients."""

from math import prod

import numpy as np

from .steps import Steps


class Broadcasting(Steps):
    def place(self, shape, full, axis):
        """`shape` padded with 1s to the rank of `full`."""
        spare = len(full) - len(shape)
        before = spare if axis == -1 or spare == 0 else axis
        return (1,) * before + shape + (1,) * (spare - before)

    def expand(self, operand, full, axis):
        return np.broadcast_to(self.widen(operand).reshape(self.place(operand.shape, full, axis)), full)


class Add(Broadcasting):
    def run(self, ctx, x, y, axis):
        full = ctx.shape("out")
        return self.store(ctx, self.plus(self.expand(x, full, axis), self.expand(y, full, axis)), x.dtype)

    def plus(self, left, right):
        return left + right


class AddDoubleGrad(Broadcasting):
    def run(self, ctx, y, dout, ddx, ddy, axis):
        terms = [self.expand(term, dout.shape, axis) for term in (ddx, ddy) if term is not None]
        return self.store(ctx, sum(terms[1:], terms[0]) if terms else np.zeros(dout.shape), dout.dtype)


class Reducing(Broadcasting):
    def gradients(self, ctx, shapes, dout, axis):
        return tuple(self.gradient(ctx, dout, shape, axis) if ctx.wants(name) else None for name, shape in shapes)

    def gradient(self, ctx, dout, shape, axis):
        placed = self.place(shape, dout.shape, axis)
        axes = [index for index, extent in enumerate(placed) if extent != dout.shape[index]]
        return self.store(ctx, self.reduce(self.widen(dout), axes).reshape(shape), dout.dtype)

    def reduce(self, dout, axes):
        """`dout` summed over `axes`, flat."""
        return self.total(self.columns(dout, axes)) if axes else dout.ravel()

    def columns(self, dout, axes):
        """A matrix with the terms of one sum in each column."""
        kept = [index for index in range(dout.ndim) if index not in axes]
        extents = [prod(dout.shape[index] for index in group) for group in (axes, kept)]
        return dout.transpose(*axes, *kept).reshape(extents)


class AddGrad(Reducing):
    def run(self, ctx, x, y, dout, axis):
        return self.gradients(ctx, [("dx", x.shape), ("dy", y.shape)], dout, axis)


class AddTripleGrad(Reducing):
    def run(self, ctx, ddx, ddy, d_ddout, axis):
        return self.gradients(ctx, [("d_ddx", ddx.shape), ("d_ddy", ddy.shape)], d_ddout, axis)
