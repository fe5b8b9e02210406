"""Factorisations of matrices."""

import numpy as np


def qr(x: np.ndarray, mode: str) -> tuple[np.ndarray, np.ndarray]:
    return (np.zeros(0, x.dtype), np.linalg.qr(x, "r")) if mode == "r" else np.linalg.qr(x, mode)  # type: ignore


def cholesky(x: np.ndarray, upper: bool) -> np.ndarray:
    return np.linalg.cholesky(x, upper=upper)
