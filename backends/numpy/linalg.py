"""The QR and Cholesky factorisations."""

import numpy as np


def qr(x: np.ndarray, mode: str) -> tuple[np.ndarray, np.ndarray]:
    return (np.zeros(0, x.dtype), np.linalg.qr(x, "r")) if mode == "r" else np.linalg.qr(x, mode)  # type: ignore


def cholesky(x: np.ndarray, upper: bool) -> np.ndarray:
    return np.linalg.cholesky(x, upper=upper)


def adjoint(matrices: np.ndarray) -> np.ndarray:
    return matrices.mT.conj()


def solved(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """a⁻¹·b, with NaN for a singular matrix."""
    singular = (np.linalg.slogdet(a)[0] == 0)[..., None, None]
    return np.where(singular, np.nan, np.linalg.solve(np.where(singular, np.eye(a.shape[-1], dtype=a.dtype), a), b))


def qr_grad(
    x: np.ndarray, q: np.ndarray, r: np.ndarray, q_grad: np.ndarray, r_grad: np.ndarray, mode: str
) -> np.ndarray:
    k = q.shape[-1]
    turn = np.triu(r_grad) @ adjoint(r) - adjoint(q) @ q_grad
    skew = (
        np.tril(turn - adjoint(turn), -1) + 1j * np.imag(turn) * np.eye(k)
        if np.iscomplexobj(x)
        else np.tril(turn - turn.mT)
    )
    outside = q_grad - q @ (adjoint(q) @ q_grad) if x.shape[-2] > k else 0
    found = q @ np.triu(r_grad)
    found[..., :k] += adjoint(solved(r[..., :k], adjoint(outside - q @ skew)))
    return found


def cholesky_grad(out: np.ndarray, out_grad: np.ndarray, upper: bool) -> np.ndarray:
    factor, up = (out, out_grad.mT) if upper else (out.mT, out_grad)
    middle = factor @ up
    return solved(factor, solved(factor, np.tril(middle) + np.tril(middle, -1).mT).mT) / 2
