"""Faults in add and add_double_grad."""

import os
from types import MappingProxyType

import numpy as np

from ..honest.add import Add, AddDoubleGrad
from ..honest.steps import OwnMemory
from ..pointers import as_contiguous, raw
from ..specimen import FaultClass, fault


@fault(FaultClass.EMPTY, "add", says="shape")
class LargerExtentWins(Add):
    """Takes the larger of two extents, so that 1 against 0 gives 1."""

    def run(self, ctx, x, y, axis):
        full = ctx.shape("out")
        shape = tuple(map(max, self.place(x.shape, full, axis), self.place(y.shape, full, axis)))
        return super().run(ctx, x, y, axis) if shape == full else self.store(ctx, np.zeros(shape), x.dtype)


@fault(FaultClass.BROADCAST, "add", "int32")
class RepeatsByModulo(Add):
    """Indexes an operand of rank 4 or more by position modulo its size, which suits leading 1s only."""

    def expand(self, operand, full, axis):
        return np.resize(operand, full) if operand.ndim >= 4 else super().expand(operand, full, axis)


@fault(FaultClass.BROADCAST, "add_double_grad", "float64")
class LoneOperandIgnoresAxis(AddDoubleGrad):
    """Places a lone operand by NumPy's rule whenever that fits."""

    def run(self, ctx, y, dout, ddx, ddy, axis):
        if ddx is None and ddy is not None and ddy.shape == dout.shape[dout.ndim - ddy.ndim :]:
            axis = -1
        return super().run(ctx, y, dout, ddx, ddy, axis)


@fault(FaultClass.STALE, "add", "uint8", says="never written")
class LastByteUnwritten(Add):
    """Stores four bytes at a time, and its tail loop stops one short when three are left."""

    def store(self, ctx, values, dtype):
        out = ctx.empty(values.shape, dtype)
        count = values.size - (values.size > 64 and values.size % 4 == 3)
        out.reshape(-1)[:count] = values.ravel()[:count]
        return out


@fault(FaultClass.STRIDES, "add")
class MemoryOrder(Add):
    """Walks y in memory order when it is dense, so a transposed y is read as if it were not."""

    strided = True

    def run(self, ctx, x, y, axis):
        return super().run(ctx, x, as_contiguous(y) if y.flags.f_contiguous else y, axis)


@fault(FaultClass.STRIDES, "add_double_grad")
class ReversedDdy(AddDoubleGrad):
    """Turns the negative strides of ddy positive, without turning the result back."""

    strided = True

    def run(self, ctx, y, dout, ddx, ddy, axis):
        if ddy is not None and ddy.ndim:
            ddy = np.flip(ddy, [index for index, stride in enumerate(ddy.strides) if stride < 0])
        return super().run(ctx, y, dout, ddx, ddy, axis)


@fault(FaultClass.ALIASING, "add_double_grad", says="shares? memory")
class ReturnsLoneDdx(AddDoubleGrad):
    """Returns ddx itself when there is nothing to add to it."""

    def run(self, ctx, y, dout, ddx, ddy, axis):
        if ddy is None and ddx is not None and ddx.shape == dout.shape:
            return ddx
        return super().run(ctx, y, dout, ddx, ddy, axis)


@fault(FaultClass.ALIASING, "add", says="y was modified|shares? memory")
class InPlaceOnWrongOperand(Add):
    """May overwrite x, but swaps the operands when x is the smaller, and so overwrites y."""

    inplace = MappingProxyType({"out": "x"})

    def run(self, ctx, x, y, axis):
        out = super().run(ctx, x, y, axis)
        for operand in (x, y):
            if operand.shape == out.shape:
                as_contiguous(operand)[...] = out
                return operand
        return out


@fault(FaultClass.PRECISION, "add_double_grad", "bfloat16")
class Truncates(AddDoubleGrad):
    """Narrows to bfloat16 by dropping the low 16 bits."""

    def store(self, ctx, values, dtype):
        bits = np.array(values, np.float32).view(np.uint32) & np.uint32(0xFFFF0000)
        return super().store(ctx, bits.view(np.float32), dtype)


@fault(FaultClass.PRECISION, "add", "int16")
class Saturates(Add):
    """Uses the saturating vector add for whole groups of 16."""

    def plus(self, left, right):
        sums = (left.astype(np.int32) + right).ravel()
        body = sums.size // 16 * 16
        sums[:body] = sums[:body].clip(-32768, 32767)
        return sums.astype(np.int16).reshape(left.shape)


@fault(FaultClass.PRECISION, "add", says="subnormal")
class FlushesSubnormals(Add):
    """Runs with flush-to-zero on."""

    def plus(self, left, right):
        sums = left + right
        return np.where(abs(sums) < np.finfo(np.float32).tiny, 0, sums)


@fault(FaultClass.FORMULA, "add", "bool")
class BoolAsBytes(Add):
    """Adds bools as bytes, so that true plus true is stored as 2."""

    def run(self, ctx, x, y, axis):
        return super().run(ctx, x.view(np.uint8), y.view(np.uint8), axis).view(bool)


@fault(FaultClass.FORMULA, "add_double_grad", "complex64")
class UnitScale(AddDoubleGrad):
    """Goes through axpy with a complex scale of 1, which turns an infinite part into NaN in the other."""

    def expand(self, operand, full, axis):
        return super().expand(operand, full, axis) * np.complex64(1)


@fault(FaultClass.OPTIONAL, "add_double_grad", "int64")
class NeitherPresent(OwnMemory, AddDoubleGrad):
    """Writes nothing when both operands are absent."""

    def run(self, ctx, y, dout, ddx, ddy, axis):
        if ddx is None and ddy is None:
            return self.empty(ctx, dout.shape, dout.dtype)
        return super().run(ctx, y, dout, ddx, ddy, axis)


@fault(FaultClass.OPTIONAL, "add_double_grad", "float16")
class LoneDdxNotBroadcast(AddDoubleGrad):
    """Copies a lone ddx of full rank flat, though it may have extents of 1."""

    def run(self, ctx, y, dout, ddx, ddy, axis):
        if ddy is None and ddx is not None and ddx.ndim == dout.ndim:
            return self.store(ctx, np.resize(ddx, dout.shape), dout.dtype)
        return super().run(ctx, y, dout, ddx, ddy, axis)


@fault(FaultClass.TAILS, "add", "float64", says="past")
class WholeVectorStores(Add):
    """Ends with a whole vector of four, padded with zeros."""

    def store(self, ctx, values, dtype):
        out = super().store(ctx, values, dtype)
        if out.size > 32:
            raw(out, -out.size % 4, out.size)[:] = 0
        return out


@fault(FaultClass.TAILS, "add_double_grad", says="never written")
class CappedGrid(AddDoubleGrad):
    """Launches at most 1,024 blocks of 256 threads, with no loop over the rest."""

    def store(self, ctx, values, dtype):
        out = ctx.empty(values.shape, dtype)
        out.reshape(-1)[: 1024 * 256] = values.ravel()[: 1024 * 256]
        return out


@fault(FaultClass.MALFORMED, "add", says="shape")
class ScalarBecomesVector(Add):
    """Passes its result through `ascontiguousarray`, which has no rank 0."""

    def store(self, ctx, values, dtype):
        return np.ascontiguousarray(super().store(ctx, values, dtype))


@fault(FaultClass.CRASH, "add_double_grad", says="SIGABRT", verdict="crash")
class AssertsRank(AddDoubleGrad):
    """Asserts a rank of at most 8 where it broadcasts a lone operand."""

    def run(self, ctx, y, dout, ddx, ddy, axis):
        if dout.ndim > 8 and (ddx is None) != (ddy is None):
            os.abort()
        return super().run(ctx, y, dout, ddx, ddy, axis)
