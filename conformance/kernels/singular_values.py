"""The singular value decomposition, and the ranks and least squares that follow from it."""

from dataclasses import dataclass, replace
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *
from .eigenvalues import over_gaps, phases, without_phase
from .spectra import (
    ANY,
    BOTH,
    SMOOTH,
    Hermitian,
    Spectral,
    adjoint,
    extents,
    finite_matrices,
    hermitian_of,
    oblong,
    orthonormal,
    work,
)


def _svd_shapes(x: Any, full_matrices: bool) -> list[Shape]:
    (batch, m, n), k = extents(x), min(x.shape[-2:])
    return [(*batch, m, m if full_matrices else k), (*batch, k), (*batch, n if full_matrices else k, n)]


def _svd_work(x: Any, full_matrices: bool) -> int:
    return 2 * work(x=x) + full_matrices * prod(x.shape[:-2]) * max(x.shape[-2:], default=0) ** 3 // 16


def _descending(s: np.ndarray, x: Value, finite: Any) -> Near:
    ordered = Holds("it must descend, to 0 at least", lambda own: (np.diff(own, append=0) <= 0) | ~finite[..., 0])
    return Near(s, 2 * step_error(max(x.shape[-2:])) * s, ordered, axes=(-1,), unless=~finite[..., 0])


@kernel(oblong(_svd_shapes, _svd_work), REAL + COMPLEX, "u s vh", x=ANY, s=DtypeRule.REAL)
def svd(x: Value, full_matrices: bool = False) -> tuple[Valid, Valid, Valid]:
    """x = u·diag(s)·vh, where s descends, and u's columns and vh's rows are orthonormal. Any such vectors are right.

    With `full_matrices`, u and vh are square. A matrix that is not finite leaves all three open.
    """
    (finite, a), k = finite_matrices(x), min(x.shape[-2:])
    u, s, vh = np.linalg.svd(a, full_matrices)
    turn = phases(u[..., :k])
    u[..., :k], vh[..., :k, :] = u[..., :k] / turn, vh[..., :k, :] * turn.mT

    def test(u: np.ndarray, s: np.ndarray, vh: np.ndarray) -> np.ndarray:
        return u[..., :k] * s[..., None, :] @ vh[..., :k, :] - a

    product = Residual("u·s·vh − x", test, a, max(x.shape[-2:]) + 2, axes=BOTH, factors=3, unless=~finite)
    left, right = orthonormal("uᴴ·u − I", u, ~finite), orthonormal("vh·vhᴴ − I", vh, ~finite, rows=True)
    return Valid(u, left), _descending(s, x, finite), Valid(vh, right, product)


def _determined(
    u: np.ndarray, vh: np.ndarray, s: np.ndarray, u_grad: np.ndarray, vh_grad: np.ndarray
) -> dict[str, Any]:
    left, right = (up * (np.arange(up.shape[-1]) < s.shape[-1]) for up in (u_grad, adjoint(vh_grad)))
    return {"u_grad": without_phase(u, left), "vh_grad": adjoint(without_phase(adjoint(vh), right))}


def _with_projections(x: Any, full_matrices: bool) -> int:
    """A kernel may form I − u·uᴴ."""
    return _svd_work(x, full_matrices) + prod(x.shape[:-2]) * max(x.shape[-2:], default=0) ** 2


@gradient(
    svd.restricted(oblong(_svd_shapes, _with_projections), x=SMOOTH),
    "x_grad",
    upstream={"u": "u_grad", "s": "s_grad", "vh": "vh_grad"},
    invariant=_determined,
)
def svd_grad(
    x: Value,
    u: Value,
    vh: Value,
    s: Value,
    u_grad: Value | None,
    vh_grad: Value | None,
    s_grad: Value | None,
    full_matrices: bool,
) -> Near:
    """U·(diag(s_grad) + (J·S + S·K)/(sⱼ² − sᵢ²) + diag(J)/2S)·Vᴴ, plus the gradients outside U and V, over S.

    J is Uᴴ·u_grad less its adjoint, and K the same of V. Only the first min(m, n) vectors count. With u_grad or vh_grad
    it is open where singular values repeat or vanish.
    """
    k, sizes = s.shape[-1], Matrices.of(s[..., None, :])
    left, right, eye = Matrices.saved(u)[..., :k], Matrices.saved(vh).H[..., :k], np.eye(k)

    def through(own: Matrices, up: Matrices, other: Matrices, phase: float) -> Matrices:
        inside = own.H @ up
        turn = inside - inside.H
        found = own @ (over_gaps(turn, sizes * sizes) * sizes + turn * (phase * eye) / sizes)
        return (found + (up - own @ inside) / sizes if own.shape[-2] > k else found) @ other.H

    total = left * Matrices.of((zeros(s.shape) if s_grad is None else s_grad)[..., None, :]) @ right.H
    total = total if u_grad is None else total + through(left, Matrices.of(u_grad)[..., :k], right, 0.5)
    return near(total if vh_grad is None else total + through(right, Matrices.of(vh_grad).H[..., :k], left, 0).H)


@kernel(oblong(lambda x: _svd_shapes(x, False)[1]), REAL, "s", x=ANY)
def svdvals(x: Value) -> Near:
    """The singular values, in descending order. A matrix that is not finite leaves them open."""
    finite, a = finite_matrices(x)
    return _descending(np.linalg.svd(a, compute_uv=False), x, finite)


@gradient(svdvals.restricted(x=SMOOTH), "x_grad")
def svdvals_grad(x: Value, s_grad: Value) -> Near:
    """U·diag(s_grad)·Vᵀ, of x's decomposition. It is open where singular values repeat or vanish."""
    finite, a = finite_matrices(x)
    u, s, vh = np.linalg.svd(a, full_matrices=False)
    # An error in x turns each vector toward the others, by its size over the gap between their values.
    gaps = np.abs(s[..., None] - s[..., None, :]) + s[..., None] * np.eye(s.shape[-1])
    turns = step_error(max(x.shape[-2:])) * (1 + norm(norm(a) / max(s.shape[-1], 1) ** 0.5 / gaps, (-2,)))
    unsure = ~finite | ~(turns < 0.25).all(-1, keepdims=True)
    left, right = (Matrices.of(each, turns / max(each.shape[-2], 1) ** 0.5, unsure) for each in (u, vh.mT))
    return near(left * Matrices.of(s_grad[..., None, :]) @ right.T)


def _ranks(x: Any, hermitian: bool, atol: Any = None, atol_tensor: Any = None, rtol: Any = None) -> Shape:
    batch = extents(x, square=hermitian)[0]
    for each in (each for each in (atol, atol_tensor, rtol) if each is not None):
        if not all(a == b or 1 in (a, b) for a, b in zip(batch[::-1], each.shape[::-1], strict=False)):
            raise InvalidArgument(f"a tolerance of {list(each.shape)} does not fit the batch {list(batch)}")
        batch = np.broadcast_shapes(batch, each.shape)
    return batch


def _ranked(*tolerances: str) -> Family:
    rows = [
        ("b n n", "b", Role.MAIN),
        ("m n", "", Role.VARIANT),
        ("b m n", "", Role.VARIANT),
        ("a b m n", "b", Role.CORNER),
    ]
    forms = (
        Form({"x": x, **dict.fromkeys(tolerances, batch)}, {"hermitian": False} if "m" in x else {}, role)
        for x, batch, role in rows
    )
    return Family(_ranks, *forms, work=work)


def _rank(x: Value, hermitian: bool, atol: Any, rtol: Any) -> Valid:
    """A singular value within a roundoff of the largest for each step of the tolerance may count or not."""
    (finite, a), rules = finite_matrices(hermitian_of(x.numbers, False) if hermitian else x), arithmetic()
    s, steps = np.linalg.svd(a, compute_uv=False), max(x.shape[-2:])
    top = s.max(-1, initial=0)
    tolerance = np.maximum(atol, rtol * top)[..., None]
    reach = rules.roundings(steps + 2) * (rules.running.roundoff + rules.factor_error) * top[..., None]
    reach = reach + (2 * step_error(steps) + 2 * format_of(rules.dtype).roundoff) * np.abs(tolerance)
    fewest, most = (s > tolerance + reach).sum(-1), (s > tolerance - reach).sum(-1)
    known = finite[..., 0, 0] & np.isfinite(tolerance[..., 0])
    counts = Holds(
        "it must count the singular values above the tolerance", lambda own: (fewest <= own) & (own <= most) | ~known
    )
    return Valid((s > tolerance).sum(-1), counts)


def _default(x: Value) -> float:
    return 2 * format_of(arithmetic().dtype).roundoff * max(x.shape[-2:])


# A singular value is then either clear of the default tolerance or lost in rounding, unless the matrix is large.
_RANKED: dict[str, Any] = {"x": When("hermitian", Hermitian(digits=0.75), Spectral(digits=0.75)), "out": "int64"}
_TOLERANCE = DtypeRule.REAL, Among((0, 0, 2.0**-10, 0.05, 0.4, 1.5))


@kernel(_ranked(), REAL + COMPLEX, tol=tries(2.0**-10, 1.5, usual=0.4), **_RANKED)
def matrix_rank(x: Value, tol: float = 0.0, use_default_tol: bool = True, hermitian: bool = False) -> Valid:
    """How many singular values exceed `tol`, or with `use_default_tol`, ε·max(m, n) times the largest.

    With `hermitian`, only the lower triangle is read. A value within rounding of the tolerance may count or not.
    """
    return _rank(x, hermitian, 0 if use_default_tol else tol, use_default_tol * _default(x))


@kernel(_ranked("atol_tensor"), REAL + COMPLEX, atol_tensor=_TOLERANCE, **_RANKED)
def matrix_rank_tol(x: Value, atol_tensor: Value, use_default_tol: bool = True, hermitian: bool = False) -> Valid:
    """`matrix_rank`, with tolerances that broadcast with the batch. `use_default_tol` raises each to the default."""
    return _rank(x, hermitian, atol_tensor.numbers, use_default_tol * _default(x))


@kernel(_ranked("atol", "rtol"), REAL + COMPLEX, atol=_TOLERANCE, rtol=_TOLERANCE, **_RANKED)
def matrix_rank_atol_rtol(x: Value, atol: Value, rtol: Value | None, hermitian: bool = False) -> Valid:
    """`matrix_rank`, above both atol and rtol times the largest. With no rtol, the default holds where atol is 0."""
    return _rank(x, hermitian, atol.numbers, (atol.numbers == 0) * _default(x) if rtol is None else rtol.numbers)


def _fit_shapes(x: Any, y: Any, driver: str) -> list[Shape | None]:
    batch, m, n = extents(x)
    if extents(y)[:2] != (batch, m):
        raise InvalidArgument(f"y of {list(y.shape)} must have the batch and the rows of x, {list(x.shape)}")
    sums = (*batch, AtMost(y.shape[-1])) if m > n and driver != "gelsy" else (0,)
    sizes = (*batch, min(m, n)) if driver in ("gelsd", "gelss") else None
    return [(*batch, n, y.shape[-1]), sums, None if driver == "gels" else batch, sizes]


@dataclass(frozen=True)
class _Fitted(Spectral):
    def under(self, attrs: Any) -> Domain:
        return replace(self, singular=attrs["driver"] != "gels")


class _OfFullRank(Valid):
    """It may be empty, unless every matrix was found to have independent columns."""

    columns: int

    def malformed(self, got: Any) -> Any:
        return None if got.shape == (0,) else super().malformed(got)

    def check(self, got: np.ndarray, outputs: Any) -> Any:
        if got.shape == self.shape:
            return super().check(got, outputs)
        deficient = "rank" in outputs and (outputs["rank"] < self.columns).any()
        return None if deficient or not prod(self.shape) else self.fault("is empty, though x has full rank")


_FITS = {("m n", "m k"): Role.MAIN, ("b m n", "b m k"): Role.VARIANT, ("b n n", "b n k"): Role.VARIANT}
_FITS |= {("a b m n", "a b m 1"): Role.CORNER, ("1 m n", "1 m k"): Role.CORNER}
_FIT = Family(_fit_shapes, *(Form({"x": x, "y": y}, role=role) for (x, y), role in _FITS.items()), work=work)


@kernel(
    _FIT, REAL, "solution residuals rank singular_values", x=_Fitted(0.5), rcond=tries(0.2, usual=1e-4), rank="int32"
)
def lstsq(
    x: Value, y: Value, rcond: Scalar = 0.0, driver: Literal["gels", "gelsd", "gelss", "gelsy"] = "gels"
) -> tuple[Valid, ...]:
    """The shortest solution that minimises |x·solution − y|, with singular values up to rcond times the largest as 0.

    `gels` needs full rank, and gives no rank. `gelsy` estimates the rank, within a factor of min(m, n) on rcond. Only
    `gelsd` and `gelss` give singular_values. residuals are each column's squared error, for a tall x and not from
    `gelsy`; otherwise they are empty, as they may be if some x lacks rank.
    """
    (finite, a), (_, m, n), b = finite_matrices(x), extents(x), Matrices.of(y)
    u, s, vh = np.linalg.svd(a, full_matrices=False)
    top, share = s.max(-1, keepdims=True, initial=0), 2 * step_error(max(m, n))
    cut, doubt = max(float(rcond), 0) * (driver != "gels") * top, max(min(m, n), 1) if driver == "gelsy" else 1
    kept, fewest, most = (s > each for each in (cut, cut * doubt + share * top, cut / doubt - share * top))
    gains = np.where(kept, 1 / s, 0)
    solution = vh.mT * gains[..., None, :] @ (u.mT @ b.numbers)
    # Wedin's bound, for an error in x of `moved`. What `gelsy` drops is not what the decomposition does.
    dropped = (s * ~kept).max(-1, initial=0)[..., None, None]
    gain = 1 / (np.where(kept, s, np.inf).min(-1, initial=np.inf)[..., None, None] - dropped)
    moved = share * top[..., None] + (driver == "gelsy") * doubt * dropped
    lengths = [norm(each, (-2,)) for each in (solution, a @ solution - b.numbers, share * b.numbers + b.radius)]
    radius = gain * (moved * (2 * lengths[0] + gain * lengths[1]) + lengths[2]) / max(n, 1) ** 0.5
    unsure = ~finite | b.open | (fewest != most).any(-1)[..., None, None] | (moved * gain > 0.5)

    def counted(own: np.ndarray) -> np.ndarray:
        return (fewest.sum(-1) <= own) & (own <= most.sum(-1)) | ~finite[..., 0, 0]

    return (
        Near(solution, radius + b.radius.max(initial=0), axes=(-2,), unless=unsure),
        _squared_errors(a, b.numbers, solution, unsure) if m > n and driver != "gelsy" else Valid(np.zeros(0)),
        Valid(kept.sum(-1), Holds("it must count the singular values that are kept", counted)),
        _descending(s, x, finite),
    )


def _squared_errors(a: np.ndarray, b: np.ndarray, solution: np.ndarray, unless: Any) -> Valid:
    """A kernel may compute them from the solution, and so lose what rounding that loses."""
    length, own = norm(a @ solution - b, (-2,)), format_of(arithmetic().dtype)
    reach = (2 * step_error(a.shape[-2]) + 2 * own.roundoff) * (norm(a) * norm(solution, (-2,)) + norm(b, (-2,)))
    radius = reach * (2 * length + reach) + a.shape[-2] * arithmetic().accumulator.smallest_normal
    unless = unless | ~((length + reach) ** 2 < own.largest / 2)
    test = Residual(
        "residuals − |x·solution − y|²",
        lambda own: own - length**2,
        length**2,
        0,
        axes=(-2,),
        unless=unless,
        radius=radius,
    )
    claim = _OfFullRank(length**2, test).reshaped((*a.shape[:-2], b.shape[-1]))
    claim.columns = a.shape[-1]  # type: ignore
    return claim
