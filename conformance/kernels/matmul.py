"""The dense matrix product, and its gradient."""

import itertools
from typing import Any

import numpy as np

from ..language import *


def _matrices(x: Any, y: Any, transpose_x: bool, transpose_y: bool) -> tuple[Any, Any]:
    """Arrays or Values, as [..., m, k] and [..., k, n]."""
    left = x[None] if x.ndim == 1 else _swapped(x) if transpose_x else x
    return left, y[:, None] if y.ndim == 1 else _swapped(y) if transpose_y else y


def _swapped(x: Any) -> Any:
    return x.transpose((*range(x.ndim - 2), x.ndim - 1, x.ndim - 2))


def _shape(x: Any, y: Any, transpose_x: bool, transpose_y: bool) -> Shape:
    if x.ndim and y.ndim:
        left, right = (each.shape for each in _matrices(x, y, transpose_x, transpose_y))
        batches = list(itertools.zip_longest(left[-3::-1], right[-3::-1], fillvalue=1))
        if left[-1] == right[-2] and all(a == b or 1 in (a, b) for a, b in batches):
            return np.broadcast_shapes(left[:-2], right[:-2]) + left[-2:-1] * (x.ndim > 1) + right[-1:] * (y.ndim > 1)
    words = [f"{list(each.shape)}{', transposed,' * flag}" for each, flag in ((x, transpose_x), (y, transpose_y))]
    raise InvalidArgument(f"shapes {words[0]} and {words[1]} cannot be multiplied")


def _form(x: str, y: str, transpose_x: bool, transpose_y: bool, role: Role = Role.CORNER) -> Form:
    def stored(text: str, transposed: bool) -> str:
        extents = text.split()
        return " ".join(extents[:-2] + extents[-2:][:: -1 if transposed else 1])

    flags = {"transpose_x": transpose_x, "transpose_y": transpose_y}
    return Form({"x": stored(x, transpose_x), "y": stored(y, transpose_y)}, flags, role)


_OPERANDS = [
    *(("k", "k"), ("k", "k n"), ("m k", "k"), ("k", "b k n"), ("b m k", "k"), ("m k", "k n"), ("m k", "b k n")),
    *(("b m k", "k n"), ("b m k", "b k n"), ("1 m k", "b k n"), ("a 1 m k", "b k n"), ("a b m k", "a 1 k n")),
    *(("a 1 c 1 m k", "1 b 1 d k n"), ("b m 1", "b 1 n"), ("b 1 k", "k 1"), ("b m 0", "0 n"), ("0 m k", "1 k n")),
    *(("1031", "1031"), ("259", "2 259 67"), ("2 67 259", "259")),
    # Decoding: one token against a weight of several tiles.
    ("1 576", "576 520"),
]
# A linear layer on each rank, and attention with and without an axis of heads.
_USUAL = [("m k", "k n"), ("b m k", "k n"), ("a b m k", "k n"), ("b m k", "b k n"), ("a b m k", "a b k n")]
_MATMUL = Family(
    _shape,
    _form("m k", "k n", False, False, Role.MAIN),
    _form("b m k", "k n", False, True, Role.MAIN),
    _form("b m k", "b k n", True, False, Role.MAIN),
    *(
        _form(*pair, *flags, Role.VARIANT)
        for pair in _USUAL
        for flags in ((False, False), (False, True), (True, False))
    ),
    _form("m k", "k n", True, True, Role.VARIANT),
    # Heads that share their keys.
    _form("a b m k", "a 1 k n", False, True, Role.VARIANT),
    *(_form(*pair, *flags) for pair in _OPERANDS for flags in itertools.product((False, True), repeat=2)),  # type: ignore
)


@kernel(_MATMUL, (*REAL, *COMPLEX, "int32", "int64"), polynomial=True)
def matmul(x: Value, y: Value, transpose_x: bool = False, transpose_y: bool = False) -> Value:
    """x @ y, as NumPy has it: batches broadcast, and a vector's own axis is left out. A vector is never transposed."""
    return matrix_product(*_matrices(x, y, transpose_x, transpose_y)).reshape(
        _shape(x.array, y.array, transpose_x, transpose_y)
    )


@gradient(matmul, "dx dy", dtypes=REAL + COMPLEX, dx=reads("y", "dout"), dy=reads("x", "dout"))
def matmul_grad(x: Value, y: Value, dout: Value, transpose_x: bool, transpose_y: bool) -> tuple[Value, Value]:
    """dx = dout @ yᴴ and dy = xᴴ @ dout, each transposed as its operand is, and summed over broadcast batches."""
    left, right = _matrices(x.conj(), y.conj(), transpose_x, transpose_y)
    up = dout.reshape((*np.broadcast_shapes(left.shape[:-2], right.shape[:-2]), left.shape[-2], right.shape[-1]))

    def product(a: Value, b: Value, like: Value, transposed: bool) -> Value:
        return matrix_product(*((_swapped(b), _swapped(a), _swapped(like).shape) if transposed else (a, b, like.shape)))  # type: ignore

    dx, dy = product(up, _swapped(right), left, transpose_x), product(_swapped(left), up, right, transpose_y)
    return dx.reshape(x.shape), dy.reshape(y.shape)
