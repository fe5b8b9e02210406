"""Batched, scaled and chained products of dense matrices, and the higher gradients of matmul."""

from functools import cache, reduce
from itertools import pairwise, product
from math import prod
from operator import add
from typing import Any

import numpy as np

from ..language import *
from . import matmul


def _turned(x: Value) -> Value:
    return x.moved(np.matrix_transpose)


@kernel("b m k, b k n -> b m n", REAL, polynomial=True)
def bmm(x: Value, y: Value) -> Value:
    """x @ y for each matrix of a batch. Nothing broadcasts."""
    return matrix_product(x, y)


@gradient(bmm, "x_grad y_grad", x_grad=reads("y", "out_grad"), y_grad=reads("x", "out_grad"))
def bmm_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """x_grad = out_grad @ yᵀ and y_grad = xᵀ @ out_grad."""
    return matrix_product(out_grad, _turned(y)), matrix_product(_turned(x), out_grad)


def _vanished(term: Value) -> Value:
    """A term with a factor of 0. A kernel may leave it out, or multiply it out and get NaN."""
    return about(np.zeros(term.shape), wild=~np.isfinite(term.numbers) | term.may_overflow())


def _scaled(factor: float, term: Value) -> Value:
    return factor * term if factor or np.isfinite(term.numbers).all() else _vanished(term)


def _with_rows(shape: Shape, rank: int) -> Shape:
    return shape if len(shape) == rank else (*shape[:-1], 1, *shape[-1:])


def _added_to(name: str, batch: str, summary: str) -> list[Definition]:
    rank = 2 + len(batch)

    def rule(input: Any, x: Any, y: Any) -> Shape:
        if x.ndim != rank or y.shape[:-1] != (*x.shape[:-2], x.shape[-1]):
            raise InvalidArgument(f"shapes {list(x.shape)} and {list(y.shape)} cannot be multiplied in rank {rank}")
        shape, given = (*x.shape[:-1], y.shape[-1]), _with_rows(input.shape, rank)
        if not input.ndim or len(given) != rank or any(n not in (1, m) for n, m in zip(given, shape, strict=True)):
            raise InvalidArgument(f"input has shape {list(input.shape)}, which does not broadcast to {list(shape)}")
        return shape

    def form(input: str, role: Role) -> Form:
        return Form({"input": input, "x": f"{batch} m k", "y": f"{batch} k n", "out": f"{batch} m n"}, role=role)

    full, *spread = map(" ".join, product(*((symbol, "1") for symbol in batch + "mn")))
    forms = [form(full, Role.MAIN), *(form(each, Role.VARIANT) for each in (f"{batch} n", *spread))]

    def forward(input: Value, x: Value, y: Value, beta: float = 1.0, alpha: float = 1.0) -> Value:
        total = _scaled(alpha, matrix_product(x, y))
        return total + beta * input.reshape(_with_rows(input.shape, rank)).broadcast_to(total.shape) if beta else total

    def backward(input: Value, x: Value, y: Value, out_grad: Value, alpha: float, beta: float) -> tuple[Value, ...]:
        """input_grad = beta·out_grad, summed to its shape; x_grad = alpha·out_grad @ yᵀ; y_grad = alpha·xᵀ @ out_grad.

        Where a factor of 0 meets an infinity or a NaN, 0 and NaN are both right.
        """
        spread = _scaled(beta, out_grad).sum_to(_with_rows(input.shape, rank)).reshape(input.shape)
        return spread, *(_scaled(alpha, each) for each in bmm_grad.reference(x, y, out_grad))

    forward.__doc__ = f"{summary}\n\nWith beta = 0, input is not read. With alpha = 0, x and y need not be."
    made = kernel(Family(rule, *forms, form(f"{batch} 1", Role.CORNER)), REAL, name=name, polynomial=True)(forward)
    reading: dict[str, Any] = {
        "input_grad": reads("out_grad"),
        "x_grad": reads("y", "out_grad"),
        "y_grad": reads("x", "out_grad"),
    }
    return [made, gradient(made, "input_grad x_grad y_grad", name=f"{name}_grad", **reading)(backward)]


SUMS = [
    *_added_to("addmm", "", "beta·input + alpha·(x @ y) for matrices. input broadcasts, and a vector is one row."),
    *_added_to("baddbmm", "b", "addmm for each matrix of a batch. An input of rank 2 is [batch, n], as in PHI."),
]


def _chain_shapes(x: list[Any]) -> list[Shape]:
    """A first vector is a row, and a last one a column."""
    shapes = [each.shape for each in x]
    return [(1,) * (x[0].ndim == 1) + shapes[0], *shapes[1:-1], shapes[-1] + (1,) * (x[-1].ndim == 1)]


def _chain_shape(x: list[Any]) -> Shape:
    shapes = _chain_shapes(x)
    if len(x) < 2 or any(len(each) != 2 for each in shapes) or any(a[1] != b[0] for a, b in pairwise(shapes)):
        raise InvalidArgument(f"the shapes {[list(each.shape) for each in x]} are no chain of two or more matrices")
    return x[0].shape[:-1] + x[-1].shape[1:]


def _chain_work(x: list[Any]) -> int:
    """Some order makes the product of the two longest sides."""
    return prod(sorted([x[0].shape[0], *(each.shape[-1] for each in x[:-1]), *x[-1].shape[1:]])[-2:])


def _chained(matrices: list[Value]) -> Value:
    """With the widest bound that any bracketing has."""

    @cache
    def span(start: int, stop: int) -> Value:
        if stop == start + 1:
            return matrices[start]
        ways = [lambda at=at: matrix_product(span(start, at), span(at, stop)) for at in range(start + 1, stop)]
        return either(ways[0](), *ways[1:]) if ways[1:] else ways[0]()

    return span(0, len(matrices))


def _chain(text: str, role: Role) -> Form:
    return Form({f"x[{at}]": each for at, each in enumerate(text.split(", "))}, role=role)


_CHAINS = Family(
    _chain_shape,
    _chain("m k, k l, l n", Role.MAIN),
    *(_chain(text, Role.VARIANT) for text in ("m k, k n", "m k, k l, l 3, 3 n", "k, k l, l")),
    *(_chain(text, Role.CORNER) for text in ("k, k", "k, k n", "m k, k", "k, k l, l n", "m k, k l, l j, j")),
    # The cheapest orders start from the left, from the right and from the middle.
    *(_chain(text, Role.CORNER) for text in ("2 9, 9 8, 8 7", "7 8, 8 9, 9 2", "9 2, 2 8, 8 7, 7 2, 2 9")),
    work=_chain_work,
)


@kernel(_CHAINS, REAL, polynomial=True)
def multi_dot(x: list[Value]) -> Value:
    """x[0] @ x[1] @ …, with brackets anywhere. The first and the last may be vectors, whose own axes are left out."""
    return _chained(list(map(Value.reshape, x, _chain_shapes(x)))).reshape(_chain_shape(x))


@gradient(multi_dot, "x_grad[]")
def multi_dot_grad(x: list[Value], out_grad: Value) -> list[Value]:
    """x_grad[i] = (the product before x[i])ᵀ @ out_grad @ (the product after it)ᵀ."""
    shapes = _chain_shapes(x)
    turned, up = list(map(_turned, map(Value.reshape, x, shapes))), out_grad.reshape((shapes[0][0], shapes[-1][1]))
    return [_chained([*turned[:at][::-1], up, *turned[:at:-1]]).reshape(each.shape) for at, each in enumerate(x)]


class _Product:
    """matmul and its two gradients, in one call's shapes. Each takes pairs of factors, and adds their products up."""

    def __init__(self, x: Value, y: Value, dout: Value, transpose_x: bool, transpose_y: bool) -> None:
        self._like, self._flags = (x, y, dout), (transpose_x, transpose_y)

    def _total(self, place: int, *pairs: tuple[Value | None, Value | None]) -> Value:
        """`place` is that of the result among x, y and dout, and a pair holds the other two."""
        found = []
        for pair in pairs:
            given = (*pair[:place], self._like[place], *pair[place:])
            x, y, dout = (
                zeros(like.shape) if each is None else each for each, like in zip(given, self._like, strict=True)
            )
            if place == 2:
                term = matmul.matmul.reference(x, y, *self._flags)
            else:
                term = matmul.matmul_grad.reference(x, y, dout, *self._flags)[place]
            absent = any(each is None for each in pair)
            found.append(_vanished(term) if absent and not np.isfinite(term.numbers).all() else term)
        return reduce(add, found)

    def dx(self, *y_and_dout: tuple[Value | None, Value | None]) -> Value:
        return self._total(0, *y_and_dout)

    def dy(self, *x_and_dout: tuple[Value | None, Value | None]) -> Value:
        return self._total(1, *x_and_dout)

    def out(self, *x_and_y: tuple[Value | None, Value | None]) -> Value:
        return self._total(2, *x_and_y)


@gradient(matmul.matmul_grad, "dx dy ddout")
def matmul_double_grad(
    x: Value, y: Value, dout: Value, ddx: Value | None, ddy: Value | None, transpose_x: bool, transpose_y: bool
) -> tuple[Value, ...]:
    """dx = dout @ ddyᴴ, dy = ddxᴴ @ dout and ddout = ddx @ y + x @ ddy. An absent input counts as zero."""
    of = _Product(x, y, dout, transpose_x, transpose_y)
    return of.dx((ddy, dout)), of.dy((ddx, dout)), of.out((ddx, y), (x, ddy))


@gradient(matmul_double_grad, "out_d_x out_d_y out_d_dout out_d_ddx out_d_ddy")
def matmul_triple_grad(
    x: Value,
    y: Value,
    dout: Value,
    ddx: Value | None,
    ddy: Value | None,
    d_dx: Value | None,
    d_dy: Value | None,
    d_ddout: Value | None,
    transpose_x: bool,
    transpose_y: bool,
) -> tuple[Value, ...]:
    """The gradients of matmul_double_grad by each input. An absent input counts as zero, and has no gradient."""
    of = _Product(x, y, dout, transpose_x, transpose_y)
    return (
        of.dx((ddy, d_ddout)),
        of.dy((ddx, d_ddout)),
        of.out((d_dx, ddy), (ddx, d_dy)),
        of.dx((d_dy, dout), (y, d_ddout)),
        of.dy((d_dx, dout), (x, d_ddout)),
    )
