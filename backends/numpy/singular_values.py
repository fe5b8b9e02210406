"""The singular value decomposition, and the ranks and least squares that follow from it."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from ..dtypes import format_of
from ..protocol import Context
from .eigenvalues import finite
from .linalg import adjoint
from .precision import widen


def svd(x: Array, full_matrices: bool) -> Any:
    return np.linalg.svd(finite(x), full_matrices)


def svd_grad(
    x: Array,
    u: Array,
    vh: Array,
    s: Array,
    u_grad: Array | None,
    vh_grad: Array | None,
    s_grad: Array | None,
    full: bool,
) -> Array:
    k, row = s.shape[-1], s[..., None, :]
    u, v, eye = u[..., :k], adjoint(vh)[..., :k], np.eye(k, dtype=bool)

    def turned(own: Array, up: Array, phase: float) -> Array:
        inside = adjoint(own) @ up
        skew = (inside - adjoint(inside)) * np.where(eye, phase / row, row / ((row - row.mT) * (row + row.mT)))
        return own @ (skew - inside / row) + up / row if own.shape[-2] > k else own @ skew

    left = np.zeros_like(u) if s_grad is None else u * s_grad[..., None, :]
    found = (left if u_grad is None else left + turned(u, u_grad[..., :k], 0.5)) @ adjoint(v)
    return found if vh_grad is None else found + u @ adjoint(turned(v, adjoint(vh_grad)[..., :k], 0))


def svdvals(x: Array) -> Array:
    return np.linalg.svdvals(finite(x))


def svdvals_grad(x: Array, s_grad: Array) -> Array:
    v, _, uh = svd(x.mT, False)
    return (v @ (s_grad[..., None] * uh)).mT


def _rank(x: Array, hermitian: bool, atol: Any, rtol: Any) -> Array:
    s = np.abs(np.linalg.eigvalsh(finite(widen(x)))) if hermitian else svdvals(widen(x))
    return np.asarray((s > np.maximum(atol, rtol * s.max(-1, initial=0))[..., None]).sum(-1))


def _default(x: Array) -> float:
    return 2 * format_of(x.dtype).roundoff * max(x.shape[-2:])


def matrix_rank(ctx: Context, x: Array, tol: float, use_default_tol: bool, hermitian: bool) -> Array:
    return _rank(x, hermitian, *((0, _default(x)) if use_default_tol else (tol, 0)))


def matrix_rank_tol(ctx: Context, x: Array, atol_tensor: Array, use_default_tol: bool, hermitian: bool) -> Array:
    return _rank(x, hermitian, widen(atol_tensor), use_default_tol * _default(x))


def matrix_rank_atol_rtol(ctx: Context, x: Array, atol: Array, rtol: Array | None, hermitian: bool) -> Array:
    return _rank(x, hermitian, widen(atol), np.where(atol == 0, _default(x), 0) if rtol is None else widen(rtol))


def lstsq(x: Array, y: Array, rcond: float, driver: str) -> tuple[Array, ...]:
    rcond, s = 0 if driver == "gels" else rcond, svdvals(x)
    solution, tall = np.linalg.pinv(finite(x), rcond) @ y, x.shape[-2] > x.shape[-1] and driver != "gelsy"
    return solution, np.square(x @ solution - y).sum(-2) if tall else np.zeros(0), (s > rcond * s[..., :1]).sum(-1), s
