"""Factorisations of matrices. They are judged by their residuals, as LAPACK's own tests judge them."""

from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *


def _adjoint(matrices: np.ndarray) -> np.ndarray:
    return matrices.mT.conj()


def _finite(x: Value) -> tuple[Any, np.ndarray]:
    """Which matrices are finite, and all of them with zeros for the others."""
    finite = np.isfinite(x.numbers).all((-2, -1), keepdims=True)
    return finite, np.where(finite, x.numbers, 0)


def _conditioned(drawn: np.ndarray, rng: np.random.Generator, digits: float) -> np.ndarray:
    """Half of the matrices get singular values that fall by up to so many digits. The others may lack rank."""
    wide = drawn.astype(np.complex128 if drawn.dtype.kind == "c" else np.float64)
    wide = np.where((np.abs(wide) > 1e-6) & (np.abs(wide) < 100), wide, 0)
    if drawn.ndim < 2 or not drawn.size:
        return wide
    left, sizes, right = np.linalg.svd(wide, full_matrices=False)
    fall = 10 ** -(rng.uniform(0, digits, (*sizes.shape[:-1], 1)) * np.linspace(0, 1, sizes.shape[-1]))
    return np.where(rng.random((*sizes.shape[:-1], 1, 1)) < 0.5, wide, left * fall[..., None, :] @ right)


class _Conditioned(Domain):
    native = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        return _conditioned(drawn, rng, format_of(drawn.dtype).bits * 0.3).astype(drawn.dtype)


class _PositiveDefinite(Domain):
    native = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        if drawn.ndim < 2 or drawn.shape[-1] != drawn.shape[-2] or not drawn.size:
            return drawn
        own, order = format_of(drawn.dtype), drawn.shape[-1]
        factor = _conditioned(drawn, rng, own.bits * 0.15)
        gram = factor @ _adjoint(factor)
        peak = gram.max((-2, -1), keepdims=True)
        # The shift outweighs the rounding of the input, and that of a factorisation.
        shift = order * max(2 * own.roundoff, 32 * min(own.roundoff, 2.0**-24))
        return (3 * (gram / np.where(peak > 0, peak, 1) + shift * np.eye(order))).astype(drawn.dtype)


def _work(x: Any) -> int:
    return x.size * min(x.shape[-2:], default=0) // 16


def _qr_shapes(x: Any, mode: str) -> list[Shape]:
    if x.ndim < 2:
        raise InvalidArgument(f"x must be [..., m, n], not {list(x.shape)}")
    *batch, m, n = x.shape
    k = m if mode == "complete" else min(m, n)
    return [(0,) if mode == "r" else (*batch, m, k), (*batch, k, n)]


_QR = Family(
    _qr_shapes,
    *(Form({"x": "m n"}), Form({"x": "b m n"}, role=Role.VARIANT), Form({"x": "a b m m"}, role=Role.CORNER)),
    work=lambda x, mode: _work(x) + (mode == "complete") * prod(x.shape[:-1]) * prod(x.shape[-2:-1]) ** 2 // 16,
)


@kernel(_QR, REAL + COMPLEX, "q r", x=_Conditioned())
def qr(x: Value, mode: Literal["reduced", "complete", "r"] = "reduced") -> tuple[Valid, Valid]:
    """x = q·r, where q has orthonormal columns and r is upper triangular. Each row of r may have either sign.

    q is square in the mode `complete`, and empty in the mode `r`. A matrix that is not finite leaves both open.
    """
    (finite, a), steps = _finite(x), max(x.shape[-2:]) + 2
    q, r = np.linalg.qr(a, "complete" if mode == "complete" else "reduced")
    upper = Holds("it must be upper triangular", lambda r: (np.tril(r, -1) == 0) | ~finite)
    columns: dict[str, Any] = {"axes": (-2,), "factors": 2, "unless": ~finite}
    if mode == "r":
        sizes, k = np.linalg.norm(a, axis=-2, keepdims=True), r.shape[-2]

        def gram(r: np.ndarray) -> np.ndarray:
            """Its first rows, since a wide matrix has too many, and its diagonal."""
            diagonal = np.linalg.norm(r, axis=-2, keepdims=True) ** 2 - sizes**2
            return np.concatenate([_adjoint(r[..., :k]) @ r - _adjoint(a[..., :k]) @ a, diagonal], -2)

        beside = np.concatenate([sizes[..., :k].mT * sizes, sizes**2], -2)
        return Valid(np.zeros(0)), Valid(r, upper, Residual("rᴴ·r − xᴴ·x", gram, beside, steps, **columns))
    eye = np.eye(q.shape[-1])
    return (
        Valid(
            q,
            Residual("qᴴ·q − I", lambda q: _adjoint(q) @ q - eye, eye, steps, axes=(-2, -1), factors=2, unless=~finite),
        ),
        Valid(r, upper, Residual("q·r − x", lambda q, r: q @ r - a, a, steps, **columns)),
    )


@kernel(Family("... n n -> ... n n", work=_work), REAL, x=_PositiveDefinite())
def cholesky(x: Value, upper: bool = False) -> Valid:
    """x = out·outᵀ, where out is lower triangular with a positive diagonal; or with `upper`, x = outᵀ·out.

    The other triangle is zero. x is symmetric. A matrix that is not positive definite leaves the result open.
    """
    finite, a = _finite(x)
    definite, eye = finite & (np.linalg.eigvalsh(a)[..., None] > 0).all(-2, keepdims=True), np.eye(x.shape[-1])
    factor = np.linalg.cholesky(np.where(definite, a, eye), upper=upper)
    sizes = np.sqrt(np.abs(a.diagonal(0, -2, -1)))[..., None]

    def lower(out: np.ndarray) -> np.ndarray:
        return out.mT if upper else out

    return Valid(
        factor,
        Holds("the other triangle must be zero", lambda out: lower(np.triu(lower(out), 1) == 0) | ~definite),
        Holds("its diagonal must be positive", lambda out: (out > 0) | (eye == 0) | ~definite),
        Residual(
            "outᵀ·out − x" if upper else "out·outᵀ − x",
            lambda out: lower(out) @ lower(out).mT - a,
            sizes * sizes.mT,
            x.shape[-1] + 1,
            factors=2,
            unless=~definite,
        ),
    )
