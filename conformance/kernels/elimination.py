"""The LU factorisation with row exchanges, and the kernels that read its packed form."""

from dataclasses import dataclass
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *
from . import solves
from .spectra import ANY, BOTH, SMOOTH, Spectral, adjoint, extents, finite_matrices, oblong, work


def _order(pivots: np.ndarray, rows: int) -> np.ndarray:
    """The row of x that each row of L·U is."""
    flat = np.clip(pivots.reshape(prod(pivots.shape[:-1]), pivots.shape[-1]), 1, rows) - 1
    order, each = np.tile(np.arange(rows), (len(flat), 1)), np.arange(len(flat))
    for at, other in enumerate(flat.T):
        order[:, at], order[each, other] = order[each, other], order[:, at].copy()
    return order.reshape(*pivots.shape[:-1], rows)


def _rows(matrices: np.ndarray, order: np.ndarray) -> np.ndarray:
    return np.take_along_axis(matrices, order[..., None], -2)


def _factors(packed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    m, k = packed.shape[-2], min(packed.shape[-2:])
    return np.where(np.eye(m, k), packed.dtype.type(1), np.tril(packed[..., :k], -1)), np.triu(packed[..., :k, :])


def _eliminated(matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The packed factors and the pivots, by Crout's order: a column of L and then a row of U."""
    (batch, m, n), k = extents(matrices), min(matrices.shape[-2:])
    a = matrices.reshape(prod(batch), m, n).copy()
    each, pivots = np.arange(len(a)), np.zeros((len(a), k), np.int64)
    for at in range(k):
        a[:, at:, at, None] -= a[:, at:, :at] @ a[:, :at, at, None]
        other = pivots[:, at] = at + np.abs(a[:, at:, at]).argmax(-1)
        a[:, at], a[each, other] = a[each, other], a[:, at].copy()
        a[:, at + 1 :, at] /= np.where(a[:, at, at] == 0, 1, a[:, at, at])[:, None]
        a[:, at, None, at + 1 :] -= a[:, at, None, :at] @ a[:, :at, at + 1 :]
    return a.reshape(matrices.shape), pivots.reshape(*batch, k) + 1


def _lu_shapes(x: Any, pivot: bool) -> list[Shape]:
    batch, m, n = extents(x)
    if not pivot:
        raise InvalidArgument("pivot is false, which is not specified")
    return [x.shape, (*batch, min(m, n)), batch]


def _with_permutation(x: Any) -> int:
    return work(x=x) + prod(x.shape[:-1]) * prod(x.shape[-2:-1])


def _names_a_zero(out: np.ndarray, infos: np.ndarray, first: bool) -> np.ndarray:
    zero = out.diagonal(0, *BOTH) == 0
    places = np.arange(1, zero.shape[-1] + 1)
    earlier = zero & ((places < infos[..., None]) | (infos[..., None] == 0))
    return ((infos == 0) | (zero & (places == infos[..., None])).any(-1)) & ~(first & earlier.any(-1))


@kernel(
    oblong(_lu_shapes),
    REAL + COMPLEX,
    "out pivots infos",
    x=ANY,
    pivot=(tries(True), INERT),
    pivots="int32",
    infos="int32",
)
def lu(x: Value, pivot: bool = True) -> tuple[Valid, Valid, Valid]:
    """P·x = L·U by partial pivoting. out holds U, and below it L, whose diagonal is 1. `pivot=false` is refused.

    Step i exchanges row i with row pivots[i], both counted from 1. infos is the place of U's first zero pivot, or 0.
    """
    (finite, a), (_, m, n), own = finite_matrices(x), extents(x), format_of(arithmetic().dtype)
    out, pivots = _eliminated(a)
    lower, upper = _factors(out)
    zero = np.concatenate([np.zeros((*out.shape[:-2], 1), bool), upper.diagonal(0, *BOTH) == 0], -1)
    # LAPACK compares complex numbers by |re| + |im|.
    most = (2**0.5 if a.dtype.kind == "c" else 1) * (1 + step_error(0) + own.roundoff)
    beside = np.abs(a) + np.sqrt(np.abs(lower) ** 2 @ np.abs(upper) ** 2)
    product = Residual(
        "L·U − P·x",
        lambda out, pivots: np.matmul(*_factors(out)) - _rows(a, _order(pivots, m)),
        *(beside, min(m, n) + 2),
        **{"axes": BOTH, "factors": 2, "unless": ~finite},
    )
    chosen = Holds("no element of L may exceed 1", lambda out: (np.abs(np.tril(out, -1)) <= most) | ~finite)
    later = Holds("each must name its own row or a later one", lambda own: (own > np.arange(min(m, n))) & (own <= m))
    # A pivot may become 0 only when it is rounded to float16.
    first = own.name != "float16"
    named = Holds(
        "it must name U's first zero", lambda out, infos: _names_a_zero(out, infos, first) | ~finite[..., 0, 0]
    )
    return Valid(out, product, chosen), Valid(pivots, later), Valid(zero.argmax(-1), named)


@gradient(lu.restricted(oblong(_lu_shapes, _with_permutation), x=SMOOTH), "x_grad", upstream={"out": "out_grad"})
def lu_grad(x: Value, out: Value, pivots: Value, out_grad: Value, pivot: bool) -> Near:
    """Pᵀ·L⁻ᴴ·(tril(Lᴴ·out_grad, −1) + triu(out_grad·Uᴴ))·U⁻ᴴ for a square x, and by blocks for another.

    It is open where U is singular.
    """
    k, packed, up = min(x.shape[-2:]), Matrices.saved(out), Matrices.of(out_grad)
    lower, upper = packed[..., :k, :k].tril(-1) + np.eye(k), packed[..., :k, :k].triu()
    corner, beside, below = up[..., :k, :k], up[..., :k, k:], up[..., k:, :k]
    middle = (lower.H @ corner - beside @ packed[..., :k, k:].H).tril(-1)
    middle = middle + (corner @ upper.H - packed[..., k:, :k].H @ below).triu()
    left, right = lower.inverse().H, upper.inverse().H
    rest, axis = (below @ right, -2) if x.shape[-2] > k else (left @ beside, -1)
    back = np.argsort(_order(pivots.numbers, x.shape[-2]))
    return near(Matrices.blocks([left @ middle @ right, rest], axis).moved(lambda each: _rows(each, back)))


@dataclass(frozen=True)
class _Pivots(Domain):
    """Exchanges of the rows of another input."""

    of: str

    def _count(self, arguments: Any) -> int:
        return prod(arguments[self.of].shape[-2:-1])

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        rows = max(self._count(arguments), 1)
        return np.asarray(
            rng.integers(np.minimum(np.indices(drawn.shape)[-1], rows - 1) if drawn.ndim else 0, rows) + 1
        )

    def refuses(self, dtype: np.dtype) -> bool:
        return True

    def check(self, name: str, array: np.ndarray, arguments: Any) -> None:
        if ((array < 1) | (array > self._count(arguments))).any():
            raise InvalidArgument(f"{name} must name rows of {self.of}, from 1 to {self._count(arguments)}")


def _unpacked(x: Any, unpack_ludata: bool, unpack_pivots: bool) -> dict[str, Shape | None]:
    (batch, m, n), k = extents(x), min(x.shape[-2:])
    if not (unpack_ludata or unpack_pivots):
        raise InvalidArgument("unpack_ludata and unpack_pivots are both false, which leaves no output")
    made = {"l": (*batch, m, k), "u": (*batch, k, n)} if unpack_ludata else dict.fromkeys("lu")
    return {"pivots": (*batch, k), "pmat": (*batch, m, m) if unpack_pivots else None, **made}


@kernel(
    oblong(_unpacked, _with_permutation),
    REAL + COMPLEX,
    "pmat l u",
    polynomial=True,
    pivots=("int32", _Pivots("x")),
    pmat=reads("pivots"),
    l=reads("x"),
    u=reads("x"),
)
def lu_unpack(x: Value, pivots: Value, unpack_ludata: bool = True, unpack_pivots: bool = True) -> tuple[Value, ...]:
    """What `lu` packed, so that pmat·l·u is the matrix. Each attribute turns its outputs off."""
    pmat = np.arange(x.shape[-2])[:, None] == _order(pivots.numbers, x.shape[-2])[..., None, :]
    return value(pmat.astype(x.array.dtype)), *map(value, _factors(x.array))


def _all_unpacked(x: Any, unpack_ludata: bool, unpack_pivots: bool) -> dict[str, Shape | None]:
    if not (unpack_ludata and unpack_pivots):
        raise InvalidArgument(
            "the gradient takes all of pmat, l and u, so unpack_ludata and unpack_pivots must be true"
        )
    return _unpacked(x, True, True)


@gradient(
    lu_unpack.restricted(oblong(_all_unpacked, _with_permutation)),
    "x_grad",
    upstream={"l": "l_grad", "u": "u_grad"},
    x_grad=reads("l_grad", "u_grad"),
    unpack_ludata=(tries(True), INERT),
    unpack_pivots=(tries(True), INERT),
)
def lu_unpack_grad(
    x: Value,
    pivots: Value,
    l: Value,  # noqa: E741
    u: Value,
    pmat: Value,
    l_grad: Value,
    u_grad: Value,
    **attrs: bool,
) -> Value:
    """l_grad below the diagonal, and u_grad on it and above."""
    packed, k = np.zeros(x.shape, x.array.dtype), min(x.shape[-2:])
    packed[..., :k] += np.tril(l_grad.array, -1)
    packed[..., :k, :] += np.triu(u_grad.array)
    return about(packed)


class _Packed(Spectral):
    def finished(self, matrices: np.ndarray, drawn: np.ndarray, dtype: np.dtype, arguments: Any) -> np.ndarray:
        return _eliminated(matrices)[0]


def _unfactored(lu: Value, pivots: Value, trans: str) -> np.ndarray:
    a = _rows(np.matmul(*_factors(lu.numbers)), np.argsort(_order(pivots.numbers, lu.shape[-1])))
    return {"N": a, "T": a.mT, "C": adjoint(a)}[trans]


@kernel(
    Family("... n k, ... n n, ... n -> ... n k", work=work),
    REAL + COMPLEX,
    lu=_Packed(singular=False),
    pivots=("int32", _Pivots("lu")),
)
def lu_solve(b: Value, lu: Value, pivots: Value, trans: Literal["N", "T", "C"] = "N") -> Valid:
    """a·out = b, for the a of which `lu` gave lu and pivots; for `T` and `C`, its transpose and its conjugate one.

    Batches do not broadcast.
    """
    return solves.solution(_unfactored(lu, pivots, trans), b.numbers, "(a·out − b) / |a||out|")


@gradient(lu_solve.restricted(lu=_Packed(smooth=True)), "b_grad lu_grad")
def lu_solve_grad(b: Value, lu: Value, pivots: Value, out: Value, out_grad: Value, trans: str) -> tuple[Near, Near]:
    """As `solve_grad`, with conjugates. With W for P times a's gradient, lu_grad is tril(W·Uᴴ, −1) + triu(Lᴴ·W)."""
    lower, upper = map(Matrices.of, _factors(lu.numbers))
    order = _order(pivots.numbers, lu.shape[-1])

    def turned(matrices: Matrices) -> Matrices:
        return matrices if trans == "N" else matrices.T if trans == "T" else matrices.H

    inverse = (upper.inverse() @ lower.inverse()).T.moved(lambda each: _rows(each, np.argsort(order))).T
    b_grad = turned(inverse).H @ Matrices.of(out_grad)
    whole = turned(-b_grad @ Matrices.saved(out).H).moved(lambda each: _rows(each, order))
    return near(b_grad), near((whole @ upper.H).tril(-1) + (lower.H @ whole).triu())
