"""The LU factorisation with row exchanges, and the kernels that read its packed form."""

from typing import Any

import numpy as np
import scipy
from numpy import ndarray as Array

from .linalg import adjoint
from .solves import triangular_solve


def lu(x: Array, pivot: bool) -> tuple[Array, Array, Array]:
    getrf: Any = scipy.linalg.get_lapack_funcs("getrf", dtype=x.dtype)
    out, pivots = np.empty(x.shape, x.dtype), np.zeros((*x.shape[:-2], min(x.shape[-2:])), np.int32)
    infos = np.zeros(x.shape[:-2], np.int32)
    for at in np.ndindex(infos.shape) if x.size else ():
        out[at], pivots[at], infos[at] = getrf(x[at])
    return out, pivots + 1, infos


def _exchanged(matrices: Array, pivots: Array, undo: bool = False) -> Array:
    out, batch = np.array(matrices), np.indices(pivots.shape[:-1], sparse=True)
    for at in range(pivots.shape[-1])[:: -1 if undo else 1]:
        other = (*batch, pivots[..., at] - 1)
        out[..., at, :], out[other] = out[other].copy(), out[..., at, :].copy()
    return out


def _factors(x: Array) -> tuple[Array, Array]:
    k = min(x.shape[-2:])
    return np.tril(x[..., :k], -1) + np.eye(x.shape[-2], k, dtype=x.dtype), np.triu(x[..., :k, :])


def lu_unpack(x: Array, pivots: Array, unpack_ludata: bool, unpack_pivots: bool) -> tuple[Array, ...]:
    eye = np.broadcast_to(np.eye(x.shape[-2], dtype=x.dtype), (*x.shape[:-1], x.shape[-2]))
    return _exchanged(eye, pivots, undo=True), *_factors(x)


def lu_unpack_grad(
    x: Array, pivots: Array, lower: Array, upper: Array, pmat: Array, l_grad: Array, u_grad: Array, *_: bool
) -> Array:
    rows, columns = np.indices(x.shape[-2:]).clip(max=max(min(x.shape[-2:]) - 1, 0))
    below = np.tri(x.shape[-2], x.shape[-1], -1, bool)
    return np.where(below, l_grad.take(columns[0], -1), u_grad.take(rows[:, 0], -2)) if x.size else x


def lu_grad(x: Array, out: Array, pivots: Array, out_grad: Array, pivot: bool) -> Array:
    """Back through the elimination, a pivot at a time."""
    grad, packed = np.array(out_grad), out.conj()
    for at in reversed(range(min(x.shape[-2:]))):
        one, rest = slice(at, at + 1), slice(at + 1, None)
        grad[..., one, rest] -= packed[..., rest, one].mT @ grad[..., rest, rest]
        grad[..., rest, one] -= grad[..., rest, rest] @ packed[..., one, rest].mT
        grad[..., rest, one] /= packed[..., one, one]
        grad[..., one, one] -= packed[..., rest, one].mT @ grad[..., rest, one]
    return _exchanged(grad, pivots, undo=True)


def lu_solve(b: Array, lu: Array, pivots: Array, trans: str) -> Array:
    if trans == "N":
        return triangular_solve(lu, triangular_solve(lu, _exchanged(b, pivots), False, False, True), True, False, False)
    lu = lu.conj() if trans == "C" else lu
    return _exchanged(triangular_solve(lu, triangular_solve(lu, b, True, True, False), False, True, True), pivots, True)


def lu_solve_grad(b: Array, lu: Array, pivots: Array, out: Array, out_grad: Array, trans: str) -> tuple[Array, Array]:
    b_grad = lu_solve(out_grad, lu.conj() if trans == "T" else lu, pivots, "C" if trans == "N" else "N")
    left, right = {"N": (b_grad, out), "T": (out.conj(), b_grad.conj()), "C": (out, b_grad)}[trans]
    (lower, upper), left = _factors(lu), -_exchanged(left, pivots)
    return b_grad, np.tril(left @ adjoint(upper @ right), -1) + np.triu(adjoint(lower) @ left @ adjoint(right))
