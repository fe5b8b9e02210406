"""Determinants. Elimination moves each singular value by a few roundings of the largest, which bounds their product."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..language import *
from .spectra import ANY, SMOOTH, Spectral, finite_matrices, square


@dataclass(frozen=True)
class _Balanced(Spectral):
    """A matrix of many rows is scaled to a determinant that every dtype holds."""

    def finished(self, matrices: np.ndarray, drawn: np.ndarray, dtype: np.dtype, arguments: Any) -> np.ndarray:
        order = matrices.shape[-1]
        if order <= 3 or order != matrices.shape[-2]:
            return matrices
        logs = np.linalg.slogdet(matrices)[1][..., None, None]
        gain = np.exp((np.clip(logs, -8, 8) - np.where(np.isfinite(logs), logs, -8)) / order)
        return matrices * np.fmin(gain, 1000 / norm(matrices))


def _moved(x: Value) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The sign and the log of each determinant, the singular values, and how far rounding may move one."""
    finite, a = finite_matrices(x)
    sizes = np.linalg.svd(a, compute_uv=False)
    reach = step_error(x.shape[-1]) / 2 * sizes.max(-1, keepdims=True, initial=0)
    return *np.linalg.slogdet(a), sizes, np.where(finite[..., 0], reach, np.inf)


@kernel(square("... n n -> ..."), REAL + COMPLEX, x=_Balanced())
def determinant(x: Value) -> Value:
    """The determinant, which is 1 for a matrix of no rows. One that is not finite leaves it open."""
    (sign, logs, sizes, reach), rules = _moved(x), arithmetic()
    # A product of some of the pivots may leave the range, though that of all is inside it.
    highest = np.maximum(sizes + reach, 1).prod(-1)
    radius = np.exp(np.log(sizes + reach).sum(-1)) - np.exp(np.log(sizes).sum(-1))
    radius = (
        radius
        + highest * rules.working.smallest * x.shape[-1]
        + rules.roundoff * np.abs(logs.clip(-1e3)) * np.exp(logs)
    )
    return about(
        sign * np.exp(logs), np.nan_to_num(radius, nan=np.inf, posinf=np.inf), highest > rules.working.largest / 16
    )


def _column(each: Value) -> Matrices:
    return Matrices.of(each[..., None, None])


@gradient(determinant.restricted(x=_Balanced(smooth=True)), "x_grad")
def determinant_grad(x: Value, out: Value, out_grad: Value) -> Near:
    """out_grad·conj(out)·x⁻ᴴ. A singular x leaves it open."""
    again = Matrices.saved(out[..., None, None])
    again = Matrices.of(again.numbers, again.radius + determinant.reference(x).radius[..., None, None])
    return near(_column(out_grad) * again.H * Matrices.of(x).inverse().H)


def _signed_log(x: Value) -> tuple[Value, Value]:
    sign, logs, sizes, reach = _moved(x)
    shares = np.where(reach > 0, reach / sizes, 0)
    lost = np.where((shares < 0.5).all(-1), -np.log1p(-shares).sum(-1), np.inf)
    summing = step_error(x.shape[-1]) / 2 * np.abs(np.log(np.where(reach > 0, sizes, 1))).sum(-1)
    turned = lost if sign.dtype.kind == "c" else np.where(np.isinf(lost), np.inf, 0.0)
    return about(sign, turned), about(logs, lost + np.nan_to_num(summing, nan=np.inf))


def _log_slope(x: Value, sign: Value, sign_grad: Value, log_grad: Value) -> Near:
    up = _column(real(log_grad))
    if arithmetic().dtype.kind == "c":
        turn = _column(sign_grad) * Matrices.saved(sign[..., None, None]).H
        up = up + (turn - turn.H) / 2
    return near(up * Matrices.of(x).inverse().H)


@kernel(square("... n n -> 2 ..."), REAL + COMPLEX, x=ANY)
def slogdet(x: Value) -> Value:
    """The determinant's sign in out[0], and the log of its magnitude in out[1], which does not overflow with it.

    Zeros give 0 and −∞. A matrix that rounding may make singular, or that is not finite, leaves both open.
    """
    return joined(np.stack, _signed_log(x))


@gradient(slogdet.restricted(x=SMOOTH), "x_grad")
def slogdet_grad(x: Value, out: Value, out_grad: Value) -> Near:
    """(Re out_grad[1] + i·Im(out_grad[0]·conj(out[0])))·x⁻ᴴ. A singular x leaves it open."""
    return _log_slope(x, out[0], out_grad[0], out_grad[1])


@kernel(square("... n n -> ..., ..."), REAL + COMPLEX, "sign logdet", x=ANY, logdet=DtypeRule.REAL)
def slogdet_v2(x: Value) -> tuple[Value, Value]:
    """`slogdet` in two outputs, of which logdet is real."""
    return _signed_log(x)


@gradient(slogdet_v2.restricted(x=SMOOTH), "x_grad")
def slogdet_v2_grad(x: Value, sign: Value, logdet: Value, sign_grad: Value, logdet_grad: Value) -> Near:
    """(logdet_grad + i·Im(sign_grad·conj(sign)))·x⁻ᴴ. A singular x leaves it open."""
    return _log_slope(x, sign, sign_grad, logdet_grad)
