"""Norms of vectors, logsumexp, and their gradients."""

import numpy as np

from .reduction import Dims, axes_of, kept


def squared_l2_norm(x: np.ndarray) -> np.ndarray:
    return np.square(x).sum().reshape(1)


def squared_l2_norm_grad(x: np.ndarray, dout: np.ndarray) -> np.ndarray:
    return 2 * dout[0] * x


def frobenius_norm(x: np.ndarray, axis: Dims, keep_dim: bool, reduce_all: bool) -> np.ndarray:
    return np.sqrt(np.square(np.abs(x)).sum(axes_of(x, axis, reduce_all), keepdims=keep_dim))


def frobenius_norm_grad(
    x: np.ndarray, out: np.ndarray, dout: np.ndarray, axis: Dims, keep_dim: bool, reduce_all: bool
) -> np.ndarray:
    norm, upstream = (kept(np.real(each), x, axes_of(x, axis, reduce_all)) for each in (out, dout))
    return np.where(norm == 0, 0, upstream * (x / norm))


def p_norm(x: np.ndarray, porder: float, axis: int, epsilon: float, keepdim: bool, asvector: bool) -> np.ndarray:
    axes, size = axes_of(x, [axis], asvector), np.abs(x)
    if porder == 0:
        return (x != 0).sum(axes, keepdims=keepdim)
    if porder == np.inf:
        return size.max(axes, keepdims=keepdim, initial=0)
    if porder == -np.inf:
        return size.min(axes, keepdims=keepdim, initial=np.inf)
    return (size**porder).sum(axes, keepdims=keepdim) ** (1 / porder)


def p_norm_grad(
    x: np.ndarray,
    out: np.ndarray,
    out_grad: np.ndarray,
    porder: float,
    axis: int,
    epsilon: float,
    keepdim: bool,
    asvector: bool,
) -> np.ndarray:
    if porder == 0:
        return np.zeros_like(x)
    norm, upstream = (kept(each, x, axes_of(x, [axis], asvector)) for each in (out, out_grad))
    slope = np.abs(x) == norm if np.isinf(porder) else (np.abs(x) / norm) ** (porder - 1)
    return np.where(x == 0, 0, upstream * np.sign(x) * slope)


def logsumexp(x: np.ndarray, axis: Dims, keepdim: bool, reduce_all: bool) -> np.ndarray:
    axes = axes_of(x, axis, reduce_all)
    peak = np.nan_to_num(x.max(axes, keepdims=True, initial=-np.inf), posinf=0, neginf=0)
    out = peak + np.log(np.exp(x - peak).sum(axes, keepdims=True))
    return out if keepdim else out.squeeze(axes)


def logsumexp_grad(
    x: np.ndarray, out: np.ndarray, out_grad: np.ndarray, axis: Dims, keepdim: bool, reduce_all: bool
) -> np.ndarray:
    axes = axes_of(x, axis, reduce_all)
    return kept(out_grad, x, axes) * np.exp(x - kept(out, x, axes))
