"""Kernels that are judged by rules, by a shape of their own, or together with their gradient."""

import numpy as np
import pytest
import scipy.fft

from phi_run.backends import Backend
from phi_run.backends.numpy import dropout, norm, ranking
from phi_run.conformance.judge.private import partners
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.reports.findings import message

from .judging import cases_of, failures, numpy_kernel, plain, small


def flipped_qr(x, mode):
    if mode == "r":
        return np.zeros(0), -np.linalg.qr(x, "r")
    q, r = np.linalg.qr(x, mode)
    return -q, -r


def gram_schmidt(x, mode):
    if mode != "reduced" or x.ndim > 2 or not 0 < x.shape[1] <= len(x) or np.linalg.matrix_rank(x) < x.shape[1]:
        return flipped_qr(x, mode)
    q = np.zeros_like(x)
    for at in range(x.shape[1]):
        rest = x[:, at] - q @ (q.T @ x[:, at])
        q[:, at] = rest / np.linalg.norm(rest)
    return q, np.triu(q.T @ x)


def transform(x, axes, normalization, forward):
    return (scipy.fft.fftn if forward else scipy.fft.ifftn)(x, axes=axes, norm=normalization)


def by_matrices(x, axes, normalization, forward, twiddles=np.float32):
    """The transform as a product with each axis's matrix, as devices without an FFT do it."""
    for axis in axes:
        matrix = transform(np.eye(x.shape[axis]), [0], normalization, forward)
        matrix = matrix.real.astype(twiddles) + np.complex64(1j) * matrix.imag.astype(twiddles)
        x = np.moveaxis(np.moveaxis(x, axis, -1) @ matrix, -1, axis)
    return x


def half_inputs(x, *attrs):
    return transform(x.real.astype(np.float16) + np.complex64(1j) * x.imag.astype(np.float16), *attrs)


def reversed_ties(input, axis, descending, stable):
    out, indices = ranking.argsort(np.flip(input, axis) if input.ndim else input, axis, descending, stable)
    return out, (input.shape or (1,))[axis] - 1 - indices


def short(case):
    return small(case) and all(
        extent < 300 for each in case.inputs.values() for extent in getattr(each, "shape", 0) or ()
    )


RIGHT = [
    ("qr", "float32", flipped_qr),
    ("fft_c2c", "complex64", by_matrices),
    (
        "argsort",
        "float32",
        lambda x, axis, down, stable: (ranking.argsort if stable else reversed_ties)(x, axis, down, stable),
    ),
]
WRONG = [
    ("qr", "float32", gram_schmidt, "qᴴ·q − I"),
    ("qr", "float32", lambda x, mode: (flipped_qr(x, mode)[0], -flipped_qr(x, mode)[1]), "q·r − x"),
    ("cholesky", "float64", lambda x, upper: -np.linalg.cholesky(x, upper=upper), "diagonal must be positive"),
    ("cholesky", "float32", lambda x, upper: np.linalg.cholesky(x, upper=upper) + 1e-30, "triangle must be zero"),
    ("fft_c2c", "complex64", half_inputs, "rounding the inputs to float16"),
    ("fft_c2c", "complex64", lambda *each: by_matrices(*each, np.float16), "the transform"),
    (
        "fft_c2c",
        "complex64",
        lambda x, axes, _, forward: transform(x, axes, "backward", forward),
        "normalization=backward",
    ),
    ("argsort", "int32", reversed_ties, "keep their order"),
    ("nonzero", "float32", lambda x: np.argwhere(np.abs(x) > 0), "has shape"),
    ("nonzero", "int64", lambda x: np.argwhere(x)[::-1], "elements are off"),
]


@pytest.mark.parametrize(("name", "dtype", "function"), RIGHT)
def test_another_right_answer_passes(name, dtype, function):
    assert not list(failures(name, plain(name, function), dtype, short))


@pytest.mark.parametrize(("name", "dtype", "function", "words"), WRONG)
def test_a_wrong_answer_fails(name, dtype, function, words):
    wanted = short if name == "fft_c2c" else small
    assert any(words in found for _, found in failures(name, plain(name, function), dtype, wanted))


def packed_dropout(ctx, x, **arguments):
    out, mask = numpy_kernel("dropout")(ctx, x=x, **arguments)
    return out, None if mask is None else np.packbits(mask.ravel())


def unpacking(order):
    def gradient(mask, out_grad, p, is_test, mode):
        kept = is_test or np.unpackbits(mask, count=out_grad.size, bitorder=order).reshape(out_grad.shape)
        return dropout.dropout_grad(kept, out_grad, p, is_test, mode)

    return plain("dropout_grad", gradient)


def saves_inverse(x, scale, bias, epsilon, axis):
    out, mean, variance = norm.layer_norm(x, scale, bias, epsilon, axis)
    return out, mean, 1 / np.sqrt(variance + epsilon)


def reads_inverse(x, scale, bias, mean, inverse, out_grad, epsilon, axis):
    variance = 1 / inverse.astype(np.float64) ** 2 - epsilon
    return norm.layer_norm_grad(x, scale, bias, mean, variance.astype(inverse.dtype), out_grad, epsilon, axis)


PAIRS = {
    "dropout": (packed_dropout, unpacking("big"), unpacking("little")),
    "layer_norm": (
        plain("layer_norm", saves_inverse),
        plain("layer_norm_grad", reads_inverse),
        numpy_kernel("layer_norm_grad"),
    ),
}


def faults_of_pair(kernels, name):
    backend = Backend("device")
    for each, kernel in kernels.items():
        backend.kernel(each, ["float32"])(kernel)
    for case in [case for case in cases_of(name) if small(case) and "float32" in (case.dtypes or ["float32"])][::3]:
        outcome = Trial(backend, SPECS[name], case, "float32", Settings(), partner=partners(SPECS)[name]).run()
        if outcome.verdict.breaks:
            yield f"{case.name}: {message(outcome.finding)}"


@pytest.mark.parametrize("order", ["", "_grad"])
@pytest.mark.parametrize("name", PAIRS)
def test_a_private_form_is_judged_through_the_gradient(name, order):
    forward, right, misreading = PAIRS[name]
    assert not list(faults_of_pair({name: forward, f"{name}_grad": right}, name + order))
    assert next(faults_of_pair({name: forward, f"{name}_grad": misreading}, name + order), None)
    alone = {name + order: right if order else forward}
    assert next(faults_of_pair(alone, name + order), None)
