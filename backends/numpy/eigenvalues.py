"""Eigenvalues and eigenvectors."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from .linalg import adjoint, solved


def finite(x: Array) -> Array:
    """LAPACK refuses a matrix that is not, or never converges on it."""
    return np.where(np.isfinite(x), x, 0)


def _over_gaps(matrices: Array, w: Array, diagonal: Array) -> Array:
    return np.where(np.eye(w.shape[-1]), diagonal[..., None], matrices / (w[..., None, :] - w[..., None]))


def eigh(x: Array, uplo: Any) -> Any:
    return np.linalg.eigh(finite(x), uplo)


def eigh_grad(out_w: Array, out_v: Array, dout_w: Array, dout_v: Array) -> Array:
    whole = out_v @ _over_gaps(adjoint(out_v) @ dout_v, out_w, dout_w) @ adjoint(out_v)
    return (whole + adjoint(whole)) / 2


def eigvalsh(x: Array, uplo: Any, is_test: bool) -> Any:
    return (np.linalg.eigvalsh(finite(x), uplo), None) if is_test else eigh(x, uplo)


def eigvalsh_grad(out_v: Array, out_w_grad: Array, uplo: str, is_test: bool) -> Array:
    return out_v @ (out_w_grad[..., None] * adjoint(out_v))


def eig(x: Array) -> Any:
    return np.linalg.eig(finite(x))


def eig_grad(out_w: Array, out_v: Array, dout_w: Array | None, dout_v: Array | None) -> Array:
    up = np.zeros_like(out_v) if dout_v is None else dout_v
    turn = adjoint(out_v) @ (up - out_v * np.real(out_v.conj() * up).sum(-2, keepdims=True))
    inner = _over_gaps(turn, out_w.conj(), np.zeros_like(out_w) if dout_w is None else dout_w)
    return solved(adjoint(out_v), inner @ adjoint(out_v))


def eigvals(x: Array) -> Array:
    return np.linalg.eigvals(finite(x))
