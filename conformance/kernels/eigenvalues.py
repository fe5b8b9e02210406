"""Eigenvalues and eigenvectors. Any basis of an eigenspace is right, and any phase of a vector."""

from typing import Any, Literal

import numpy as np

from ..language import *
from .spectra import (
    BOTH,
    SMOOTH,
    Hermitian,
    Spectral,
    complex_of,
    extents,
    finite_matrices,
    hermitian_of,
    orthonormal,
    square,
    work,
)

_PAIRS = "... n n -> ... n, ... n n"


def without_phase(vectors: np.ndarray, up: np.ndarray) -> np.ndarray:
    """The gradient of unit columns, less the part that would only turn their phases."""
    turn = (vectors.conj() * up).sum(-2, keepdims=True)
    return up - vectors * (turn - turn.conj()) / 2


def phases(vectors: np.ndarray) -> np.ndarray:
    """Columns over these depend smoothly on their matrix, where LAPACK's signs may turn on a rounding."""
    along = np.cos(np.arange(vectors.shape[-2]))[None] @ vectors
    return np.where(along == 0, 1, np.sign(along))


def _phaseless(out_v: np.ndarray, dout_v: np.ndarray) -> dict[str, np.ndarray]:
    return {"dout_v": without_phase(out_v, dout_v)}


def over_gaps(matrices: Matrices, row: Matrices) -> Matrices:
    """Element i, j over row[j] − row[i], and 0 on the diagonal."""
    eye = np.eye(row.shape[-1])
    return matrices * (1 - eye) / ((row - row.T).moved(lambda each: each * (1 - eye)) + eye)


def _row(tensor: Value) -> Matrices:
    return Matrices.of(tensor[..., None, :])


def _pairs(a: np.ndarray, unless: Any) -> Residual:
    def test(out_w: np.ndarray, out_v: np.ndarray) -> np.ndarray:
        return a @ out_v - out_v * out_w[..., None, :]

    return Residual("x·out_v − out_v·out_w", test, a, a.shape[-1] + 2, axes=BOTH, factors=3, unless=unless)


@kernel(square(_PAIRS), REAL + COMPLEX, "out_w out_v", x=Hermitian(), out_w=DtypeRule.REAL)
def eigh(x: Value, uplo: Literal["L", "U"] = "L") -> tuple[Valid, Valid]:
    """The ascending eigenvalues of a Hermitian x, and orthonormal eigenvectors in columns. One triangle of x is read.

    A matrix that is not finite leaves both open.
    """
    finite, a = finite_matrices(hermitian_of(x.numbers, uplo == "U"))
    w, v = np.linalg.eigh(a)
    v = v / phases(v)
    ascending = Holds("it must ascend", lambda own: (np.diff(own) >= 0) | ~finite[..., 0])
    values = Near(w, 2 * step_error(x.shape[-1]) * np.abs(w), ascending, axes=(-1,), unless=~finite[..., 0])
    return values, Valid(v, orthonormal("out_vᴴ·out_v − I", v, ~finite), _pairs(a, ~finite))


@gradient(eigh.restricted(x=Hermitian(smooth=True)), "dx", invariant=_phaseless)
def eigh_grad(out_w: Value, out_v: Value, dout_w: Value, dout_v: Value) -> Near:
    """V·(diag(dout_w) + S/(wⱼ − wᵢ))·Vᴴ, where S is the skew-Hermitian part of Vᴴ·dout_v, off its diagonal.

    It is Hermitian, and open where eigenvalues repeat.
    """
    v = Matrices.saved(out_v)
    turn = v.H @ Matrices.of(dout_v)
    return near(v @ (over_gaps((turn - turn.H) / 2, _row(out_w)) + _row(dout_w) * np.eye(v.shape[-1])) @ v.H)


def _tested(x: Any, is_test: bool) -> list[Shape | None]:
    batch, n, _ = extents(x, square=True)
    return [(*batch, n), None if is_test else x.shape]


_ROLES = {"b n n": Role.MAIN, "n n": Role.VARIANT, "a b n n": Role.CORNER}
_TESTED = Family(_tested, *(Form({"x": text}, role=role) for text, role in _ROLES.items()), work=work)


@kernel(_TESTED, REAL + COMPLEX, "out_w out_v", x=Hermitian(), out_w=DtypeRule.REAL)
def eigvalsh(x: Value, uplo: Literal["L", "U"] = "L", is_test: bool = False) -> tuple[Valid, Valid]:
    """`eigh`. out_v is for the gradient, and with `is_test` there is none."""
    return eigh.reference(x, uplo)


def _trained(x: Any, is_test: bool) -> list[Shape | None]:
    if is_test:
        raise InvalidArgument("is_test is true, which saves no eigenvectors for a gradient")
    return _tested(x, is_test)


@gradient(
    eigvalsh.restricted(
        Family(_trained, *(Form({"x": text}, role=role) for text, role in _ROLES.items()), work=work),
        x=Hermitian(smooth=True),
    ),
    "x_grad",
    uplo=INERT,
    is_test=(tries(False), INERT),
)
def eigvalsh_grad(out_v: Value, out_w_grad: Value, uplo: str, is_test: bool) -> Near:
    """V·diag(out_w_grad)·Vᴴ, in both triangles. `is_test` is refused."""
    return near(Matrices.of(out_v) * _row(out_w_grad) @ Matrices.of(out_v).H)


def _spectrum(a: np.ndarray, unless: Any) -> tuple[Valid, np.ndarray]:
    """The claim of eigenvalues in any order, and eigenvectors for them.

    Each may move by its condition number times the error in x. The sums of their powers move no more than x does, so
    those show a wrong multiplicity.
    """
    w, v = (each.astype(np.complex128) for each in np.linalg.eig(a))
    w, v = np.sort(w), np.take_along_axis(v / phases(v), np.argsort(w)[..., None, :], -1)
    size, steps, eye = np.maximum(norm(a), 1e-300), a.shape[-1] + 2, np.eye(a.shape[-1])
    defective = ~(np.abs(np.linalg.slogdet(v)[1]) < np.inf)[..., None, None]
    conditions = np.where(defective, np.inf, norm(np.linalg.inv(np.where(defective, eye, v)), (-1,))).mT
    conditions, unit = np.nan_to_num(conditions, nan=np.inf, posinf=np.inf), a / size
    traces = np.stack([(each * unit.mT).sum(BOTH) for each in (eye, unit, unit @ unit)], -1)

    def distance(own: np.ndarray) -> np.ndarray:
        apart = np.abs(own[..., None] - w[..., None, :])
        missed = apart.min(-2, initial=np.inf) / conditions.max(-1, initial=1)
        return np.maximum((apart / conditions).min(-1, initial=np.inf), missed)[..., None]

    def powers(own: np.ndarray) -> np.ndarray:
        return ((own[..., None] / size) ** np.arange(1, 4)).sum(-2) - traces

    rules = (
        Residual("the distance to x's eigenvalues", distance, size, steps, unless=unless),
        Residual("Σwᵖ − trace(xᵖ), for p of 1 to 3", powers, np.ones(steps), steps, unless=unless[..., 0]),
    )
    return Valid(w, *rules), v


_GENERAL = Spectral(hermitian=0.3)


def _costly(**arguments: Any) -> int:
    return 4 * work(**arguments)


@kernel(Family(_PAIRS, work=_costly), REAL + COMPLEX, "out_w out_v", x=_GENERAL, out_w=complex_of, out_v=complex_of)
def eig(x: Value) -> tuple[Valid, Valid]:
    """The eigenvalues in any order, and an eigenvector of length 1 for each, in columns. Both are complex.

    A matrix that is not finite leaves both open.
    """
    finite, a = finite_matrices(x)
    values, v = _spectrum(a, ~finite)
    ones, steps = np.ones((1, 1)), a.shape[-1] + 2
    unit = Residual("|out_v| − 1", lambda own: norm(own, (-2,)) - 1, ones, steps, axes=(-2,), unless=~finite)
    return values, Valid(v, unit, _pairs(a, ~finite))


@gradient(eig.restricted(x=SMOOTH), "dx", invariant=_phaseless, dx=complex_of)
def eig_grad(out_w: Value, out_v: Value, dout_w: Value | None, dout_v: Value | None) -> Near:
    """V⁻ᴴ·(diag(dout_w) + (G − Vᴴ·V·Re diag(G))/conj(wⱼ − wᵢ))·Vᴴ, where G = Vᴴ·dout_v.

    The quotient has no diagonal. dx is complex; for a real x, its real part is the gradient. It is open
    where eigenvalues repeat.
    """
    v = Matrices.saved(out_v)
    inner = _row(zeros(out_w.shape) if dout_w is None else dout_w) * np.eye(v.shape[-1])
    turn = v.H @ Matrices.of(zeros(out_v.shape) if dout_v is None else dout_v)
    inner = inner + over_gaps(turn - v.H @ (v * turn.diagonal().moved(np.real)), _row(out_w).moved(np.conj))
    return near(v.inverse().H @ inner @ v.H)


@kernel(Family("... n n -> ... n", work=_costly), REAL + COMPLEX, x=_GENERAL, out=complex_of)
def eigvals(x: Value) -> Valid:
    """The eigenvalues in any order, as complex numbers. A matrix that is not finite leaves them open."""
    finite, a = finite_matrices(x)
    return _spectrum(a, ~finite)[0]
