"""Matrices of chosen condition and rank, and what else the kernels of linear algebra share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..language import *

BOTH = (-2, -1)
_DRAWN, _FALLING, _REPEATED, _DEFICIENT, _MILD = range(5)


def adjoint(matrices: np.ndarray) -> np.ndarray:
    return matrices.mT.conj()


def finite_matrices(x: Value | np.ndarray) -> tuple[Any, np.ndarray]:
    """Which matrices are finite, and all of them with zeros for the others."""
    numbers = x.numbers if isinstance(x, Value) else x
    finite = np.isfinite(numbers).all(BOTH, keepdims=True)
    return finite, np.where(finite, numbers, 0)


def hermitian_of(numbers: np.ndarray, upper: bool) -> np.ndarray:
    """The matrices that one triangle stands for."""
    strict = np.triu(numbers, 1) if upper else np.tril(numbers, -1)
    return strict + adjoint(strict) + np.where(np.eye(numbers.shape[-1]), np.real(numbers), 0)


def orthonormal(words: str, like: np.ndarray, unless: Any, rows: bool = False) -> Residual:
    """The rule of an output with orthonormal columns, or rows."""
    eye, steps = np.eye(like.shape[-2 if rows else -1]), max(like.shape[-2:]) + 2

    def gram(own: np.ndarray) -> np.ndarray:
        return (own @ adjoint(own) if rows else adjoint(own) @ own) - eye

    return Residual(words, gram, eye, steps, axes=BOTH, factors=2, unless=unless)


def extents(x: Any, square: bool = False) -> tuple[Shape, int, int]:
    """The batch, the rows and the columns."""
    if x.ndim < 2 or (square and x.shape[-1] != x.shape[-2]):
        raise InvalidArgument(f"a matrix must be [..., {'n' if square else 'm'}, n], not {list(x.shape)}")
    return x.shape[:-2], *x.shape[-2:]


def complex_of(kernel: str) -> str:
    return "complex128" if kernel in ("float64", "complex128") else "complex64"


def work(**arguments: Any) -> int:
    """A small matrix costs more than its size, since each is a call of LAPACK."""
    shapes = [each.shape for each in arguments.values() if getattr(each, "ndim", 0) > 1]
    order = max((min(shape[-2:]) for shape in shapes), default=0)
    return max((int(np.prod(shape)) for shape in shapes), default=0) * (order + 32) // 8


def oblong(rule: Any, cost: Any = work) -> Family:
    """Of one input, x. Square matrices have forms of their own, since two extents are seldom drawn equal."""
    roles = {"m n": Role.MAIN, "b m n": Role.VARIANT, "b n n": Role.VARIANT, "a b m n": Role.CORNER}
    return Family(rule, *(Form({"x": text}, role=role) for text, role in roles.items()), work=cost)


def square(shapes: str) -> Family:
    return Family(shapes, work=work)


def _frames(rng: np.random.Generator, shape: Shape, kind: str) -> np.ndarray:
    drawn = rng.standard_normal(shape)
    return np.linalg.qr(drawn + 1j * rng.standard_normal(shape) if kind == "c" else drawn)[0]


@dataclass(frozen=True)
class Spectral(Domain):
    """Each matrix is as drawn, or has singular values that fall steeply, repeat, end in zeros or stay near 1.

    The steepest reach a condition number of 1/(4ε), beyond which rounding may make a matrix singular.
    """

    #: The share of that condition number's digits that they reach.
    digits: float = 1.0
    singular: bool = True
    #: Only singular values that are well apart, and none small: what the gradient of a factorisation needs.
    smooth: bool = False
    #: The share of square matrices that are Hermitian, with those values and either sign for eigenvalues.
    hermitian: float = 0.0
    native = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        if drawn.ndim < 2 or not drawn.size:
            return drawn
        wide = drawn.astype(np.complex128 if drawn.dtype.kind == "c" else np.float64)
        with np.errstate(all="ignore"):
            wide = np.where((np.abs(wide) > 1e-4) & (np.abs(wide) < 100), wide, 0)
            chosen = self._chosen(wide, rng, 2.0 ** ((format_of(drawn.dtype).bits - 3) * self.digits))
            return self.finished(chosen, wide, drawn.dtype, arguments).astype(drawn.dtype)

    def finished(self, matrices: np.ndarray, drawn: np.ndarray, dtype: np.dtype, arguments: Any) -> np.ndarray:
        """The input, from matrices of the chosen kinds. `drawn` is there to fill what must not be read."""
        return matrices

    def _chosen(self, drawn: np.ndarray, rng: np.random.Generator, most: float) -> np.ndarray:
        (batch, m, n), k = extents(drawn), min(drawn.shape[-2:])
        each, slope = (*batch, 1), np.linspace(0, 1, k)
        kinds = np.full(each, _MILD) if self.smooth else rng.choice(5, each, p=[0.3, 0.25, 0.1, 0.15, 0.2])
        hermitian = (rng.random(each) < self.hermitian) & (m == n)
        drawn = np.where(hermitian[..., None], hermitian_of(drawn, False), drawn) if hermitian.any() else drawn
        if not self.singular:
            kinds[kinds == _DEFICIENT] = _FALLING
            found = np.linalg.svd(drawn[kinds[..., 0] == _DRAWN], compute_uv=False)
            kinds[kinds == _DRAWN] = np.where(found[:, -1] * most > found[:, 0], _DRAWN, _MILD)
        if (kinds == _DRAWN).all():
            return drawn
        mild = rng.uniform(2, 16 if most > 256 else 3, each) ** -slope
        falling, repeated = (
            most ** -(np.minimum(rng.uniform(0, 1.3, each), 1) * slope),
            0.5 ** (slope > rng.random(each)),
        )
        sizes = np.choose(kinds, [mild, falling, repeated, mild * (np.arange(k) < rng.integers(k, size=each)), mild])
        sizes = sizes * np.clip(np.abs(drawn).max(BOTH)[..., None], 2.0**-8, 16)
        sizes = sizes * np.where(hermitian, rng.choice([-1, 1], sizes.shape), 1)
        left = _frames(rng, (*batch, m, k), drawn.dtype.kind)
        right = left if hermitian.all() else _frames(rng, (*batch, n, k), drawn.dtype.kind)
        right = np.where(hermitian[..., None], left, right) if hermitian.any() else right
        return np.where(kinds[..., None] == _DRAWN, drawn, left * sizes[..., None, :] @ adjoint(right))


ANY, INVERTIBLE, SMOOTH = Spectral(), Spectral(singular=False), Spectral(smooth=True)


@dataclass(frozen=True)
class Hermitian(Spectral):
    """The triangle that `uplo` names, or else the lower. Unless it is `smooth`, the other holds something else."""

    hermitian: float = 1.0

    def finished(self, matrices: np.ndarray, drawn: np.ndarray, dtype: np.dtype, arguments: Any) -> np.ndarray:
        if matrices.shape[-1] != matrices.shape[-2]:
            return matrices
        upper, ones = arguments.get("uplo") == "U", np.ones(matrices.shape[-2:], bool)
        return np.where(self.smooth | (np.triu(ones) if upper else np.tril(ones)), hermitian_of(matrices, upper), drawn)

    def tangent(self, step: Any) -> Any:
        return (step + adjoint(step)) / 2


@dataclass(frozen=True)
class PositiveDefinite(Hermitian):
    def finished(self, matrices: np.ndarray, drawn: np.ndarray, dtype: np.dtype, arguments: Any) -> np.ndarray:
        own, order = format_of(dtype), matrices.shape[-1]
        if order != matrices.shape[-2]:
            return matrices
        gram = matrices @ adjoint(matrices)
        peak = gram.max(BOTH, keepdims=True)
        # The shift outweighs the rounding of the input, and that of a factorisation.
        shift = order * max(2 * own.roundoff, 32 * min(own.roundoff, 2.0**-24))
        return hermitian_of(3 * (gram / np.where(peak > 0, peak, 1) + shift * np.eye(order)), False)


@dataclass(frozen=True)
class Triangular(Spectral):
    """The triangle that `upper` names. What is not read, with `unitriangular` the diagonal too, is as drawn."""

    singular: bool = False

    def finished(self, matrices: np.ndarray, drawn: np.ndarray, dtype: np.dtype, arguments: Any) -> np.ndarray:
        if matrices.shape[-1] != matrices.shape[-2]:
            return matrices
        r, unit = np.asarray(np.linalg.qr(matrices, "r")), arguments.get("unitriangular", False)
        r = np.clip((r / r.diagonal(0, *BOTH)[..., None]).view(np.float64), -8, 8).view(r.dtype) if unit else r
        r = np.where(np.triu(np.ones(r.shape[-2:], bool), unit), r, drawn)
        return np.ascontiguousarray(r if arguments["upper"] else r.mT)
