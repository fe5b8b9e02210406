"""The QR and Cholesky factorisations. They are judged by their residuals, as LAPACK's own tests judge them."""

from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *
from .spectra import ANY, SMOOTH, PositiveDefinite, adjoint, extents, finite_matrices, oblong, orthonormal, square, work


def _qr_shapes(x: Any, mode: str) -> list[Shape]:
    batch, m, n = extents(x)
    k = m if mode == "complete" else min(m, n)
    return [(0,) if mode == "r" else (*batch, m, k), (*batch, k, n)]


def _qr_work(x: Any, mode: str) -> int:
    return work(x=x) + (mode == "complete") * prod(x.shape[:-1]) * prod(x.shape[-2:-1]) ** 2 // 16


@kernel(oblong(_qr_shapes, _qr_work), REAL + COMPLEX, "q r", x=ANY)
def qr(x: Value, mode: Literal["reduced", "complete", "r"] = "reduced") -> tuple[Valid, Valid]:
    """x = q·r, where q has orthonormal columns and r is upper triangular. Each row of r may have either sign.

    q is square in the mode `complete`, and empty in the mode `r`. A matrix that is not finite leaves both open.
    """
    (finite, a), steps = finite_matrices(x), max(x.shape[-2:]) + 2
    q, r = np.linalg.qr(a, "complete" if mode == "complete" else "reduced")
    upper = Holds("it must be upper triangular", lambda r: (np.tril(r, -1) == 0) | ~finite)
    columns: dict[str, Any] = {"axes": (-2,), "factors": 2, "unless": ~finite}
    if mode == "r":
        sizes, k = np.linalg.norm(a, axis=-2, keepdims=True), r.shape[-2]

        def gram(r: np.ndarray) -> np.ndarray:
            """Its first rows, since a wide matrix has too many, and its diagonal."""
            diagonal = np.linalg.norm(r, axis=-2, keepdims=True) ** 2 - sizes**2
            return np.concatenate([adjoint(r[..., :k]) @ r - adjoint(a[..., :k]) @ a, diagonal], -2)

        beside = np.concatenate([sizes[..., :k].mT * sizes, sizes**2], -2)
        return Valid(np.zeros(0)), Valid(r, upper, Residual("rᴴ·r − xᴴ·x", gram, beside, steps, **columns))
    product = Residual("q·r − x", lambda q, r: q @ r - a, a, steps, **columns)
    return Valid(q, orthonormal("qᴴ·q − I", q, ~finite)), Valid(r, upper, product)


def _determined(x: Any, mode: str) -> list[Shape]:
    if mode == "r" or (mode == "complete" and extents(x)[1] > extents(x)[2]):
        raise InvalidArgument(f"the mode {mode} has no gradient for x of {list(x.shape)}")
    return _qr_shapes(x, mode)


@gradient(qr.restricted(oblong(_determined), x=SMOOTH), "x_grad", mode=tries("reduced", "complete"))
def qr_grad(x: Value, q: Value, r: Value, q_grad: Value, r_grad: Value, mode: str) -> Near:
    """(q_grad + q·M)·r⁻ᴴ, where M is Hermitian with the lower triangle of r·r_gradᴴ − q_gradᴴ·q.

    Columns past the square count as q·r. It is open unless the others are independent. The mode `r` is refused, and so
    is `complete` for a tall x.
    """
    k, basis, factor, up = q.shape[-1], Matrices.saved(q), Matrices.saved(r), Matrices.of(r_grad)
    dq = Matrices.of(q_grad) + Matrices.saved(x)[..., k:] @ up[..., k:].H
    half = (factor[..., :k] @ up[..., :k].H - dq.H @ basis).tril() * (1 - np.eye(k) / 2)
    first = (dq + basis @ (half + half.H)) @ factor[..., :k].inverse().H
    return near(Matrices.blocks([first, basis @ up[..., k:]], -1))


@kernel(square("... n n -> ... n n"), REAL, x=PositiveDefinite(digits=0.55))
def cholesky(x: Value, upper: bool = False) -> Valid:
    """x = out·outᵀ, where out is lower triangular with a positive diagonal; or with `upper`, x = outᵀ·out.

    The other triangle is zero. x is symmetric. A matrix that is not positive definite leaves the result open.
    """
    finite, a = finite_matrices(x)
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


@gradient(cholesky.restricted(x=PositiveDefinite(smooth=True)), "x_grad")
def cholesky_grad(out: Value, out_grad: Value, upper: bool) -> Near:
    """The symmetric part of L⁻ᵀ·P·L⁻¹, where L is the lower factor and P is tril(Lᵀ·L_grad) with half its diagonal."""
    factor, up = (each.T if upper else each for each in (Matrices.saved(out), Matrices.of(out_grad)))
    inverse = factor.inverse()
    whole = inverse.T @ ((factor.T @ up).tril() * (1 - np.eye(out.shape[-1]) / 2)) @ inverse
    return near((whole + whole.T) / 2)
