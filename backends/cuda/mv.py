"""mv and its gradient. Bound by memory: mv is a row sum, and mv_grad a column sum that writes x_grad as it goes."""

from typing import Any

from ..protocol import Context
from .arguments import Packs
from .launch import Launcher
from .packs import cuda, device_function, load, plus, present, quotient, store, times, zero
from .reduction import reduce, reduction_kernel


@device_function
def dot(a: Any, a_start: int, b: Any, b_start: int, i: int, stop: int, step: int) -> Any:
    total = zero(a)
    while i + step < stop:
        p, q = load(a, a_start + i), load(a, a_start + i + step)
        r, s = load(b, b_start + i), load(b, b_start + i + step)
        total = plus(plus(total, times(p, r)), times(q, s))
        i += 2 * step
    if i < stop:
        total = plus(total, times(load(a, a_start + i), load(b, b_start + i)))
    return total


@device_function
def row_products(operands: Any, row: int, first: int, stop: int, step: int) -> Any:
    x, vec, across = operands
    return dot(x, row * across, vec, 0, first, stop, step)


@device_function
def column_products(operands: Any, column: int, row: int, stop: int, step: int) -> Any:
    x, vec, out_grad, x_grad, across = operands
    factor = load(vec, column)
    total = zero(x)
    jump = step * across
    at = row * across + column
    while row + 3 * step < stop:
        a, b, c, d = load(x, at), load(x, at + jump), load(x, at + 2 * jump), load(x, at + 3 * jump)
        p, q = load(out_grad, row), load(out_grad, row + step)
        r, s = load(out_grad, row + 2 * step), load(out_grad, row + 3 * step)
        if present(x_grad):
            store(x_grad, at, times(factor, p))
            store(x_grad, at + jump, times(factor, q))
            store(x_grad, at + 2 * jump, times(factor, r))
            store(x_grad, at + 3 * jump, times(factor, s))
        total = plus(total, plus(plus(times(a, p), times(b, q)), plus(times(c, r), times(d, s))))
        row += 4 * step
        at += 4 * jump
    while row < stop:
        a, p = load(x, at), load(out_grad, row)
        if present(x_grad):
            store(x_grad, at, times(factor, p))
        total = plus(total, times(a, p))
        row += step
        at += jump
    return total


sum_rows = reduction_kernel(row_products)
sum_columns = reduction_kernel(column_products)


@cuda.jit
def outer(count: int, out_grad: Any, vec: Any, x_grad: Any, across: int) -> None:
    for i in range(cuda.grid(1), count, cuda.gridsize(1)):
        row = quotient(i, across)
        store(x_grad, i, times(load(vec, i - row * across), load(out_grad, row)))


def mv(gpu: Launcher, ctx: Context, x: Any, vec: Any) -> Any:
    (m, n), dtype = x.shape, x.dtype
    out = ctx.empty((m,), dtype)
    width = gpu.width(dtype, n, x, vec)
    operands = Packs(x, dtype, width), Packs(vec, dtype, width), n // width
    reduce(gpu, sum_rows, operands, Packs(out, dtype), m, n // width, along_rows=True)
    return out


def mv_grad(gpu: Launcher, ctx: Context, x: Any, vec: Any, out_grad: Any) -> tuple[Any, Any]:
    (m, n), dtype = x.shape, x.dtype
    x_grad = ctx.empty((m, n), dtype) if ctx.wants("x_grad") else None
    vec_grad = ctx.empty((n,), dtype) if ctx.wants("vec_grad") else None
    width = gpu.width(dtype, n, x, vec, x_grad, vec_grad)
    across = n // width
    factors, weights, products = Packs(vec, dtype, width), Packs(out_grad, dtype), Packs(x_grad, dtype, width)
    if vec_grad is None:
        gpu.each(outer, m * across, weights, factors, products, across)
    else:
        operands = Packs(x, dtype, width), factors, weights, products, across
        reduce(gpu, sum_columns, operands, Packs(vec_grad, dtype, width), across, m, along_rows=False)
    return x_grad, vec_grad
