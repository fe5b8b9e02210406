"""Stable factorisations pass however ill-conditioned the matrix, and the classic unstable ones fail with no flag."""

import numpy as np
import pytest
from scipy import linalg

from phi_run.backends import Backend
from phi_run.conformance.files.case import Case, Written
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.reports.findings import message

from .judging import failures, plain, small

SYMMETRIC = ("cholesky", "eigh")


def conditioned(order, condition, dtype, symmetric):
    rng = np.random.default_rng(order)
    left, right = np.linalg.qr(rng.standard_normal((2, order, order)))[0]
    matrix = left * condition ** -np.linspace(0, 1, order) @ (left if symmetric else right).T
    return ((matrix + matrix.T) / 2 if symmetric else matrix).astype(dtype)


def fault(name, kernel, x):
    backend = Backend("under-test")
    backend.kernel(name, [x.dtype.name])(kernel)
    inputs = {"x": x, "y": x[:, :2] + 1} if name == "solve" else {"x": x}
    case = Case(name, "conditioned", {key: Written(each) for key, each in inputs.items()})
    outcome = Trial(backend, SPECS[name], case, x.dtype.name, Settings(0)).run(thorough=False)
    return outcome.finding and message(outcome.finding)


def getrf(x, pivot):
    packed, pivots, info = linalg.get_lapack_funcs("getrf", [x])(x)
    return packed, pivots + 1, np.int32(info)


# NumPy would compute float32 in float64.
LAPACK = {
    "qr": lambda x, mode: linalg.qr(x, mode="economic"),
    "lu": getrf,
    "svd": lambda x, full_matrices: linalg.svd(x, full_matrices),
    "svdvals": lambda x: linalg.svdvals(x),
    "eig": lambda x: linalg.eig(x),
    "eigvals": lambda x: linalg.eigvals(x),
    "inverse": lambda x: linalg.inv(x),
    "solve": lambda x, y: linalg.solve(x, y),
    "cholesky": lambda x, upper: linalg.cholesky(x, lower=not upper),
    "eigh": lambda x, uplo: linalg.eigh(x, driver="evd"),
}


def spoilt(function):
    def kernel(*arguments):
        found = function(*arguments)
        return (2 * found[0][::-1], *found[1:]) if isinstance(found, tuple) else 2 * found[::-1]

    return kernel


@pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", LAPACK)
def test_lapack_passes_up_to_a_condition_of_one_over_epsilon(name, dtype):
    # Nearer than this, rounding the input makes it indefinite, and then it has no Cholesky factor.
    most = 1 / float(np.finfo(dtype).eps) / (4 if name == "cholesky" else 1)
    for order in (5, 48):
        for condition in (1, most**0.5, most):
            x = conditioned(order, condition, dtype, name in SYMMETRIC)
            assert not fault(name, plain(name, LAPACK[name]), x)
        # The bound has not become so wide that anything passes. At 1/ε, no digit of an inverse is determined.
        x = conditioned(order, most / 1000, dtype, False) if name == "inverse" else x
        assert fault(name, plain(name, spoilt(LAPACK[name])), x)


def gram_schmidt(passes):
    """The classical method. With a second pass it is stable, unless the columns are dependent."""

    def qr(x, mode):
        q, r = x.copy(), np.zeros((*x.shape[:-2], x.shape[-1], x.shape[-1]), x.dtype)
        for at in range(x.shape[-1]):
            for _ in range(passes):
                along = q[..., :at].mT @ q[..., at, None]
                q[..., at, None] -= q[..., :at] @ along
                r[..., :at, at, None] += along
            r[..., at, at] = np.linalg.norm(q[..., at], axis=-1)
            q[..., at] /= r[..., at, at, None]
        return q, r

    return qr


def test_classical_gram_schmidt_fails_by_its_loss_of_orthogonality():
    once, twice = (plain("qr", gram_schmidt(passes)) for passes in (1, 2))
    assert not fault("qr", once, conditioned(20, 2, "float32", False))
    assert "qᴴ·q − I" in fault("qr", once, steep := conditioned(20, 1e3, "float32", False))
    assert not fault("qr", twice, steep)

    def where_it_is_defined(x, mode):
        """So that the shipped cases find it by precision alone, and not by a shape or a zero column."""
        if mode != "reduced" or not x.size or x.shape[-2] < x.shape[-1] or not np.isfinite(x).all():
            return (np.zeros(0, x.dtype), np.linalg.qr(x, "r")) if mode == "r" else np.linalg.qr(x, mode)
        independent = (np.linalg.matrix_rank(x) == x.shape[-1])[..., None, None]
        return tuple(map(np.where, [independent] * 2, gram_schmidt(1)(x, mode), np.linalg.qr(x)))

    assert "qᴴ·q − I" in next(failures("qr", plain("qr", where_it_is_defined), "float32", small))[1]


def test_lu_without_pivoting_fails():
    def lu(x, pivot):
        out, k = x.copy(), min(x.shape[-2:])
        for at in range(k):
            out[..., at + 1 :, at] /= np.where(out[..., at, at] == 0, 1, out[..., at, at])[..., None]
            out[..., at + 1 :, at + 1 :] -= out[..., at + 1 :, at, None] * out[..., at, None, at + 1 :]
        zero = np.insert(out.diagonal(0, -2, -1) == 0, 0, False, -1)
        return out, np.broadcast_to(np.arange(1, k + 1), (*x.shape[:-2], k)), zero.argmax(-1)

    dominant = conditioned(8, 10, "float32", False) + 4 * np.eye(8, dtype="float32")
    assert not fault("lu", plain("lu", lu), dominant)
    assert "no element of L may exceed 1" in next(failures("lu", plain("lu", lu), "float32", small))[1]


@pytest.mark.parametrize("twiddles", ["float32", "float16"])
def test_an_fft_needs_twiddles_of_its_own_precision(twiddles):
    def transform(x, sign):
        """Radix 2 along the last axis, down to an odd length."""
        if (n := x.shape[-1]) % 2:
            return np.fft.fft(x) if sign < 0 else np.fft.ifft(x, norm="forward")
        turns = np.exp(sign * 2j * np.pi * np.arange(n // 2) / n).view(np.float64)
        even, odd = transform(np.stack([x[..., ::2], x[..., 1::2]]), sign)
        odd = odd * turns.astype(twiddles).astype(np.float32).view(np.complex64)
        return np.concatenate([even + odd, even - odd], -1)

    def fft_c2c(x, axes, normalization, forward):
        power = 0.5 if normalization == "ortho" else int(forward == (normalization == "forward"))
        for axis in axes:
            x = transform(x.swapaxes(axis, -1), -1 if forward else 1).swapaxes(axis, -1) / x.shape[axis] ** power
        return x

    def wanted(case):
        return small(case) and case.name.startswith(("shape", "tile"))

    found = next(failures("fft_c2c", plain("fft_c2c", fft_c2c), "complex64", wanted), None)
    assert found is None if twiddles == "float32" else "out − the transform" in found[1]
