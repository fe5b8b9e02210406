"""Linear systems, inverses and powers. A solution is judged by its backward error, which no condition number widens."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..language import *
from .spectra import BOTH, INVERTIBLE, SMOOTH, Spectral, Triangular, extents, finite_matrices, square, work


def _regular(matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With the identity for each that is singular or not finite; the 2-norms; 1 over the conditions, in roundoffs."""
    a = finite_matrices(matrices)[1]
    sizes = np.linalg.svd(a, compute_uv=False)[..., None]
    top = sizes.max(-2, keepdims=True, initial=0)
    margin = np.nan_to_num(sizes.min(-2, keepdims=True, initial=np.inf) / top) / arithmetic().accumulator.roundoff
    margin = margin * (np.linalg.slogdet(a)[0] != 0)[..., None, None]
    return np.where(margin > 1, a, np.eye(a.shape[-1])), top, margin


def _backward(
    words: str, residual: Callable[[np.ndarray], np.ndarray], example: np.ndarray, top: Any, margin: Any, axes: Shape
) -> Valid:
    """`residual` gives norms along `axes`. They count beside the matrix's norm times that of the kernel's answer."""
    rules, own_format, order = arithmetic(), format_of(arithmetic().dtype), example.shape[-2]
    least = (order + 1) * (own_format.smallest_normal + rules.accumulator.smallest_normal / rules.accumulator.roundoff)
    size = np.abs(example).max(axes, keepdims=True, initial=0)
    held = (size < own_format.largest / 16) & (size * top * order < rules.working.largest / 16)

    def share(own: np.ndarray) -> np.ndarray:
        found = residual(own) / (top * norm(own, axes) + (top + 1) * least)
        # Within a few roundings of a singular matrix, a pivot may come out as 0.
        return np.where((margin < 8) & ~np.isfinite(found), 0, found)

    return Valid(example, Residual(words, share, np.ones((1, 1)), order + 2, axes=axes, unless=(margin <= 1) | ~held))


def solution(matrices: np.ndarray, right: np.ndarray, words: str) -> Valid:
    """Of matrices·out = right, column by column. It is open where the matrix is singular, or the column not finite."""
    a, top, margin = _regular(matrices)
    example = np.linalg.solve(a, right)
    return _backward(words, lambda own: norm(a @ own - right, (-2,)), example, top, margin, (-2,))


def _system(matrix: Any, right: Shape) -> Shape:
    batch, order, _ = extents(matrix, square=True)
    pairs = zip(batch[::-1], right[-3::-1], strict=False)
    if len(right) < 2 or right[-2] != order or not all(a == b or 1 in (a, b) for a, b in pairs):
        raise InvalidArgument(f"matrices of {list(matrix.shape)} do not fit right-hand sides of {list(right)}")
    return np.broadcast_shapes(batch, right[:-2]) + right[-2:]


_SYSTEMS = {
    Role.MAIN: [("b n n", "b n k"), ("n n", "n k")],
    Role.VARIANT: [("n n", "b n k"), ("b n n", "1 n k")],
    Role.CORNER: [("a 1 n n", "1 b n k"), ("a b n n", "n k"), ("1 n n", "a b n k"), ("a b c n n", "a b c n 1")],
}


def _systems(rule: Callable[..., Shape], names: str, *more: Form) -> Family:
    rows = ((pair, role) for role in _SYSTEMS for pair in _SYSTEMS[role])
    return Family(
        rule, *(Form(dict(zip(names, pair, strict=True)), role=role) for pair, role in rows), *more, work=work
    )


def _is_vector(x: Any, y: Any) -> bool:
    return y.ndim == 1 or y.shape == x.shape[:-1]


def _solved(x: Any, y: Any) -> Shape:
    return _system(x, (*y.shape, 1))[:-1] if _is_vector(x, y) else _system(x, y.shape)


_VECTORS = [("n n", "n", Role.VARIANT), ("b n n", "b n", Role.VARIANT), ("a b n n", "n", Role.CORNER)]


@kernel(_systems(_solved, "xy", *(Form({"x": x, "y": y}, role=role) for x, y, role in _VECTORS)), REAL, x=INVERTIBLE)
def solve(x: Value, y: Value) -> Valid:
    """x·out = y, where batches broadcast. y holds vectors if it has rank 1, or x's shape less the last axis.

    A singular x leaves out open.
    """
    right = y.numbers[..., None] if _is_vector(x, y) else y.numbers
    return solution(x.numbers, right, "(x·out − y) / |x||out|").reshaped(_solved(x, y))


@gradient(solve.restricted(x=SMOOTH), "dx dy")
def solve_grad(x: Value, y: Value, out: Value, dout: Value) -> tuple[Valid, Valid]:
    """dy = x⁻ᵀ·dout and dx = −dy·outᵀ, each summed over broadcast batches."""
    columns, out, dout = (each[..., None] if _is_vector(x, y) else each for each in (y, out, dout))
    dy = Matrices.of(x).inverse().T @ Matrices.of(dout)
    return near((-dy @ Matrices.saved(out).T).sum_to(x.shape)), near(dy.sum_to(columns.shape)).reshaped(y.shape)


def _triangle(numbers: np.ndarray, upper: bool, strict: bool = False) -> np.ndarray:
    return np.triu(numbers, strict) if upper else np.tril(numbers, -strict)


def _operator(x: Value, upper: bool, transpose: bool, unitriangular: bool) -> np.ndarray:
    read = _triangle(x.numbers, upper, unitriangular) + unitriangular * np.eye(x.shape[-1])
    return read.mT if transpose else read


@kernel(_systems(lambda x, y: _system(x, y.shape), "xy"), REAL + COMPLEX, x=Triangular())
def triangular_solve(
    x: Value, y: Value, upper: bool = True, transpose: bool = False, unitriangular: bool = False
) -> Valid:
    """x·out = y, or xᵀ·out = y with no conjugate. Batches broadcast.

    Only one triangle of x is read, and with `unitriangular` its diagonal is taken as 1.
    """
    return solution(_operator(x, upper, transpose, unitriangular), y.numbers, "(x·out − y) / |x||out|")


@gradient(triangular_solve.restricted(x=Triangular(smooth=True)), "dx dy")
def triangular_solve_grad(
    x: Value, y: Value, out: Value, dout: Value, upper: bool, transpose: bool, unitriangular: bool
) -> tuple[Near, Near]:
    """As `solve_grad`, with conjugates. dx is 0 where x is not read."""
    dy = Matrices.of(_operator(x, upper, transpose, unitriangular)).inverse().H @ Matrices.of(dout)
    whole = (-dy @ Matrices.saved(out).H).sum_to(x.shape)
    dx = (whole.T if transpose else whole).moved(lambda each: _triangle(each, upper, unitriangular))
    return near(dx), near(dy.sum_to(y.shape))


def _lower(y: Value, upper: bool) -> np.ndarray:
    return np.tril(y.numbers.mT if upper else y.numbers)


@kernel(_systems(lambda x, y: _system(y, x.shape), "yx"), REAL, y=Triangular(digits=0.5))
def cholesky_solve(x: Value, y: Value, upper: bool = False) -> Valid:
    """y·yᵀ·out = x, or with `upper`, yᵀ·y·out = x. Only that triangle of y is read. Batches broadcast."""
    factor = _lower(y, upper)
    return solution(factor @ factor.mT, x.numbers, "(a·out − x) / |a||out|, for the a whose factor is y")


class _Factor(Triangular):
    """As `cholesky` gives it, with zeros in the other triangle."""

    def finished(self, matrices: np.ndarray, drawn: np.ndarray, dtype: np.dtype, arguments: Any) -> np.ndarray:
        return super().finished(matrices, 0 * drawn, dtype, arguments)


@gradient(cholesky_solve.restricted(y=_Factor(smooth=True)), "dx dy")
def cholesky_solve_grad(x: Value, y: Value, out: Value, dout: Value, upper: bool) -> tuple[Near, Near]:
    """dx solves the same system for dout. For a lower y, dy is tril(−(dx·outᵀ + out·dxᵀ)·y).

    dy is open unless y's other triangle is zero, since libraries differ on whether they read it.
    """
    factor = Matrices.of(_lower(y, upper))
    inverse, stray = factor.inverse(), _triangle(y.numbers, not upper, True).any(BOTH, keepdims=True)
    dx = inverse.T @ (inverse @ Matrices.of(dout))
    half = (dx @ Matrices.saved(out).T).sum_to(y.shape)
    dy = (-(half + half.T) @ Matrices.of(factor.numbers, unless=stray)).tril()
    return near(dx.sum_to(x.shape)), near(dy.T if upper else dy)


@kernel(square("... n n -> ... n n"), REAL + COMPLEX, x=INVERTIBLE)
def inverse(x: Value) -> Valid:
    """x⁻¹. Either x·out or out·x must be I, since a stable method assures only one. A singular x leaves it open."""
    (a, top, margin), eye = _regular(x.numbers), np.eye(x.shape[-1])

    def residual(own: np.ndarray) -> np.ndarray:
        return np.minimum(norm(a @ own - eye), norm(own @ a - eye))

    return _backward("(x·out − I) / |x||out|", residual, np.linalg.inv(a), top, margin, BOTH)


@gradient(inverse.restricted(x=SMOOTH), "in_grad")
def inverse_grad(out: Value, out_grad: Value) -> Near:
    """−outᴴ·out_grad·outᴴ."""
    return near(-Matrices.of(out).H @ Matrices.of(out_grad) @ Matrices.of(out).H)


def _power(base: Matrices, n: int, step: Matrices | None = None) -> tuple[Matrices, Any]:
    """baseⁿ for n from 1 up, and its slope along `step`."""
    if n == 1:
        return base, step
    left, left_slope = _power(base, n - 1 if n % 2 else n // 2, step)
    right, right_slope = (base, step) if n % 2 else (left, left_slope)
    return left @ right, None if right_slope is None else left_slope @ right + left @ right_slope


_POWERS = tries(0, 1, 3, 4, 5, 11, -1, -2, -3)


@kernel(square("... m m -> ... m m"), REAL + COMPLEX, x=Spectral(digits=0.3, singular=False), n=_POWERS)
def matrix_power(x: Value, n: int = 2) -> Near | Value:
    """xⁿ. For n = 0 that is I whatever x holds, and for a negative n it is a power of x⁻¹."""
    if n in (0, 1):
        return x if n else value(np.eye(x.shape[-1])).broadcast_to(x.shape)
    return near(_power(Matrices.of(x) if n > 0 else Matrices.of(x).inverse(), abs(n))[0])


@gradient(matrix_power.restricted(x=SMOOTH), "x_grad")
def matrix_power_grad(x: Value, out: Value, out_grad: Value, n: int) -> Near | Value:
    """The sum of (xᴴ)ⁱ·out_grad·(xᴴ)ʲ over i + j = n − 1. For n < 0, `inverse_grad` of that for x⁻¹."""
    if n in (0, 1):
        return out_grad if n else zeros(x.shape)
    base, up = Matrices.of(x).H, Matrices.of(out_grad)
    if n < 0:
        base = Matrices.saved(out).H if n == -1 else base.inverse()
        up = -base @ up @ base
    return near(_power(base, abs(n), up)[1])
