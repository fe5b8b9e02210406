"""Other right formulas pass, and well-known wrong ones fail with a message that names the cause."""

from math import pi, prod, sqrt

import numpy as np
import pytest
from scipy import sparse, special

from phi_run.backends import Backend
from phi_run.backends.numpy import activation, dropout, optimizer, pool
from phi_run.backends.tensors import with_values
from phi_run.conformance.files.case import Case, Generated
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS

from .judging import failures, numpy_kernel, of_values, plain, small

K, C = sqrt(2 / pi), 0.044715


def cubic(x):
    return K * x * (1 + C * x * x)


def gelu_by(exact, approximated):
    return lambda x, approximate: approximated(x) if approximate else exact(x)


def gelu_slope(cdf):
    def gradient(x, up, approximate):
        if not approximate:
            return up * cdf(x) + up * x * np.exp(x * x / -2) * (1 / sqrt(2 * pi))
        s = special.expit(2 * cubic(x))
        return up * (s + x * s * (1 - s) * 2 * K * (1 + 3 * C * x * x))

    return gradient


def summed_to(array, like):
    array = array.sum(tuple(range(array.ndim - like.ndim)))
    return array.sum(tuple(at for at, extent in enumerate(like.shape) if extent == 1), keepdims=True)


def maximum_grad_by(share):
    return lambda x, y, up: (summed_to(share(x, y, up), x), summed_to(share(y, x, up), y))


def online_softmax(x, axis):
    rows = np.moveaxis(np.atleast_1d(x), axis, 0)
    peak, total = np.full(rows.shape[1:], np.finfo(x.dtype).min), np.zeros(rows.shape[1:], x.dtype)
    for start in range(0, len(rows), 256):
        higher = np.maximum(peak, rows[start : start + 256].max(0))
        peak, total = higher, total * np.exp(peak - higher) + np.exp(rows[start : start + 256] - higher).sum(0)
    return np.moveaxis(np.exp(rows - peak) * (1 / total), 0, axis).reshape(x.shape)


def layer_norm_by(statistics, normed):
    def layer_norm(x, scale, bias, epsilon, axis):
        rows = x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:]))
        mean, variance = statistics(rows)
        out = normed(rows, mean, variance, epsilon) * (1 if scale is None else scale) + (0 if bias is None else bias)
        return out.reshape(x.shape), mean.reshape(x.shape[:axis]), variance.reshape(x.shape[:axis])

    return layer_norm


def two_pass(rows, fewer=0):
    mean = rows.sum(1, keepdims=True) / rows.shape[1]
    return mean, np.square(rows - mean).sum(1, keepdims=True) / (rows.shape[1] - fewer)


def in_sequence(rows):
    def total(terms):
        return np.cumsum(terms, 1)[:, -1:] if terms.shape[1] else terms.sum(1, keepdims=True)

    mean = total(rows) * np.reciprocal(rows.dtype.type(rows.shape[1]))
    return mean, total((rows - mean) ** 2) / rows.shape[1]


def divided(rows, mean, variance, epsilon):
    return (rows - mean) / np.sqrt(variance + epsilon)


def folded(rows, mean, variance, epsilon):
    inverse = (variance + epsilon) ** -0.5
    return rows * inverse - mean * inverse


def layer_norm_grad_by(recompute):
    def gradient(x, scale, bias, mean, variance, up, epsilon, axis):
        shape = (mean.size, prod(x.shape[axis:]))
        rows, up, n = x.reshape(shape), up.reshape(shape), shape[1]
        mean, variance = two_pass(rows) if recompute else (mean.reshape(-1, 1), variance.reshape(-1, 1))
        h, g = divided(rows, mean, variance, epsilon), up if scale is None else up * scale
        dx = (g - (g.sum(1, keepdims=True) + h * (g * h).sum(1, keepdims=True)) / n) / np.sqrt(variance + epsilon)
        return dx.reshape(x.shape), np.einsum("ij,ij->j", up, h), up[::-1].sum(0)

    return gradient


def scattered(ids, weight, up, padding):
    kept = np.flatnonzero(ids.ravel() != padding)
    picks = sparse.csr_array((np.ones(len(kept), up.dtype), (ids.ravel()[kept], kept)), (len(weight), ids.size))
    return picks @ up.reshape(ids.size, weight.shape[1])


def row_by_row(ids, weight, up, padding):
    total = np.zeros(weight.shape, up.dtype)
    for row in np.unique(ids[ids != padding]):
        total[row] = up[ids == row].sum(0)
    return total


def overwriting(ids, weight, up, padding):
    total = np.zeros(weight.shape, up.dtype)
    total[ids[ids != padding]] = up[ids != padding]
    return total


def placed(x, axis):
    parts = [np.moveaxis(each, axis, 0) for each in x]
    out, at = np.empty((sum(map(len, parts)), *parts[0].shape[1:]), x[0].dtype), 0
    for part in parts:
        out[at : at + len(part)], at = part, at + len(part)
    return np.moveaxis(out, 0, axis)


def cut(x, up, axis):
    owners = np.repeat(np.arange(len(x)), [each.shape[axis] for each in x])
    return [up.compress(owners == at, axis) for at in range(len(x))]


def in_float64(function):
    def wide(each):
        return each.astype(float) if isinstance(each, np.ndarray) and each.dtype == np.float32 else each

    return lambda *arguments: function(*map(wide, arguments))


def each_window(x, *attrs):
    """Pooling a window at a time, by NumPy's own reductions."""
    windows = pool._Pooling(x, *attrs)
    out, (rows, cols) = np.zeros(windows.shape, x.dtype), windows.axes
    for i, j in np.ndindex(out.shape[2:]):
        part = windows.x[:, :, rows.starts[i] : rows.stops[i], cols.starts[j] : cols.stops[j]]
        out[:, :, i, j] = (
            part.max((2, 3), initial=-np.inf) if windows.largest else (part / windows.divisor[i, j]).sum((2, 3))
        )
    return out.transpose(np.argsort(windows.order))


def each_window_grad(x, out, up, *attrs):
    windows = pool._Pooling(x, *attrs)
    dx, up, (rows, cols) = np.zeros(windows.x.shape, x.dtype), up.transpose(windows.order), windows.axes
    for i, j in reversed(list(np.ndindex(up.shape[2:]))):
        box = (..., slice(rows.starts[i], rows.stops[i]), slice(cols.starts[j], cols.stops[j]))
        part, share = windows.x[box], up[:, :, i, j, None, None]
        if windows.largest and part.size:
            first = part.reshape(*part.shape[:2], -1).argmax(2)[..., None, None]
            dx[box] += np.where(np.arange(prod(part.shape[2:])).reshape(part.shape[2:]) == first, share, 0)
        elif not windows.largest:
            dx[box] += share * (1 / windows.divisor[i, j])
    return dx.transpose(np.argsort(windows.order))


def adamw_by(deviation):
    def adamw(param, grad, rate, m, v, peak, power1, power2, master, skip, *attrs):
        beta1, _, epsilon, ratio, coeff, decay, _, _, mixed, _, _ = attrs
        _, m2, v2, peak2, *powers, _ = optimizer.adamw(
            param, grad, rate, m, v, peak, power1, power2, master, skip, *attrs
        )
        if skip is not None and skip[0]:
            return param, m, v, peak, power1, power2, master
        m2 = m + (grad - m) * (1 - beta1)
        weights = master if mixed else param
        step = m2 / (1 - power1[0]) / deviation(peak2 / (1 - power2[0]), epsilon) + (coeff * weights if decay else 0)
        weights = weights - rate.flat[0] * ratio * step
        return weights, m2, v2, peak2, *powers, weights

    return adamw


def dropout_by(apply, draw=lambda rng, shape, p: rng.integers(1 << 24, size=shape) >= p * (1 << 24)):
    def kernel(x, seeds, p, is_test, mode, seed, fix_seed):
        chosen = seed * fix_seed if seeds is None else int(seeds[0])
        mask = np.asarray(draw(np.random.Generator(np.random.Philox(chosen or None)), x.shape, p))
        return apply(mask, x, p, is_test, mode), mask

    return kernel


def multiplied(mask, up, p, is_test, mode):
    scale = 1.0 if mode != "upscale_in_train" else 1 / (1 - p) if p < 1 else 0.0
    return dropout.dropout_grad(mask, up, p, is_test, mode) if is_test else up * (mask != 0) * scale


def sparsely(function):
    return lambda *tensors: with_values(tensors[0], function(*(each.values for each in tensors)))


def with_zeros(function):
    """An absent input is a tensor of zeros, as in PHI."""
    return lambda first, *rest: function(first, *(np.zeros_like(first) if each is None else each for each in rest))


HONEST = {
    "gelu": [
        gelu_by(lambda x: x * (1 + special.erf(x / sqrt(2))) / 2, lambda x: x * special.expit(2 * cubic(x))),
        gelu_by(lambda x: 0.5 * x * special.erfc(-x * 0.5**0.5), lambda x: x - x / (1 + np.exp(2 * cubic(x)))),
    ],
    "gelu_grad": [
        gelu_slope(lambda x: (1 + special.erf(x / sqrt(2))) / 2),
        gelu_slope(lambda x: special.erfc(-x / sqrt(2)) / 2),
    ],
    "tanh": [in_float64(np.tanh), lambda x: np.copysign(np.expm1(-2 * abs(x)) / (2 + np.expm1(-2 * abs(x))), x)],
    "tanh_grad": [lambda y, up: up * (1 - y) * (1 + y), lambda y, up: up - up * y * y],
    "tanh_double_grad": [
        lambda y, up, ddx: (y * -2 * (up * ddx), ddx - ddx * y * y),
        lambda y, up, ddx: (-(ddx * y) * (up + up), (1 + y) * (1 - y) * ddx),
    ],
    "tanh_triple_grad": [
        with_zeros(
            lambda y, up, ddx, a, b: (
                -2 * (up * ddx * a) - 2 * (y * ddx * b),
                -2 * (y * ddx * a),
                (1 - y * y) * b - 2 * (y * up * a),
            )
        ),
        with_zeros(
            lambda y, up, ddx, a, b: (
                -2 * (ddx * (up * a) + ddx * (y * b)),
                y * a * ddx * -2,
                (1 - y) * (1 + y) * b - y * a * up * 2,
            )
        ),
    ],
    "maximum": [lambda x, y: np.where((x >= y) | np.isnan(x), x, y), lambda x, y: -np.minimum(-x, -y)],
    "maximum_grad": [
        maximum_grad_by(lambda a, b, up: np.where(a < b, 0, np.where(a == b, up / 2, up))),
        maximum_grad_by(lambda a, b, up: np.select([a > b, a == b], [up, 0.5 * up])),
    ],
    "softmax": [
        online_softmax,
        lambda x, axis: np.exp(x - special.logsumexp(x, axis, keepdims=True)).reshape(x.shape) if x.size else x,
    ],
    "softmax_grad": [
        lambda y, up, axis: y * up - y * (y * up).sum(axis, keepdims=True),
        in_float64(lambda y, up, axis: (up - (y * up).sum(axis, keepdims=True)) * y),
    ],
    "layer_norm": [layer_norm_by(two_pass, folded), layer_norm_by(in_sequence, divided)],
    "layer_norm_grad": [layer_norm_grad_by(recompute=False), layer_norm_grad_by(recompute=True)],
    "embedding": [
        lambda ids, table, pad: np.where((ids == pad)[..., None], 0, table.take(ids, 0, mode="clip")),
        lambda ids, table, pad: np.pad(table, [(0, 1), (0, 0)])[np.where(ids == pad, -1, ids)],
    ],
    "embedding_grad": [scattered, row_by_row],
    "concat": [
        placed,
        lambda x, axis: np.moveaxis(np.concatenate([np.moveaxis(a, axis, -1) for a in x], -1), -1, axis),
    ],
    "concat_grad": [cut, lambda x, up, axis: [np.flip(a, axis) for a in cut(x[::-1], np.flip(up, axis), axis)[::-1]]],
    "pool2d": [each_window, in_float64(pool.pool2d)],
    "pool2d_grad": [each_window_grad, in_float64(pool.pool2d_grad)],
    "adamw": [adamw_by(lambda v, epsilon: np.sqrt(v) + epsilon), in_float64(optimizer.adamw)],
    "dropout": [
        dropout_by(multiplied),
        dropout_by(dropout.dropout_grad, lambda rng, shape, p: rng.binomial(1, 1 - p, shape)),
    ],
    "dropout_grad": [multiplied, in_float64(dropout.dropout_grad)],
    "relu_csr": [sparsely(lambda x: np.where(x < 0, 0, x)), sparsely(lambda x: x.clip(0))],
    "relu_csr_grad": [
        sparsely(lambda y, up: np.where(y == 0, 0, up)),
        sparsely(lambda y, up: np.select([y > 0], [up])),
    ],
}
WRONG = {
    "gelu as tanh": ("gelu", lambda x, approximate: activation.gelu(x, True), "what approximate=True would give"),
    "gelu with a short constant": (
        "gelu",
        gelu_by(lambda x: x * (1 + special.erf(x * 0.7071)) / 2, lambda x: activation.gelu(x, True)),
        "there x is",
    ),
    "softmax without the peak": ("softmax", lambda x, axis: np.exp(x) / np.exp(x).sum(axis, keepdims=True), "peak"),
    "layer_norm with n − 1": ("layer_norm", layer_norm_by(lambda rows: two_pass(rows, 1), divided), "n − 1"),
    "layer_norm with epsilon outside": (
        "layer_norm",
        layer_norm_by(two_pass, lambda rows, mean, variance, epsilon: (rows - mean) / (np.sqrt(variance) + epsilon)),
        "epsilon were added outside",
    ),
    "layer_norm by E[x²] − E[x]²": (
        "layer_norm",
        layer_norm_by(lambda r: (two_pass(r)[0], two_pass(r * r)[0] - two_pass(r)[0] ** 2), divided),
        "got",
    ),
    "embedding_grad that overwrites": ("embedding_grad", overwriting, "overwrote the one before"),
    "adamw with epsilon inside": ("adamw", adamw_by(lambda v, epsilon: np.sqrt(v + epsilon)), "inside the square root"),
    "pooling that counts padding": (
        "pool2d",
        lambda x, *a: pool.pool2d(x, *a[:4], False, *a[5:]),
        "padding were counted",
    ),
    "dropout without its scale": (
        "dropout",
        dropout_by(lambda mask, x, p, test, mode: dropout.dropout_grad(mask, x, p * test, test, mode)),
        "not scaled",
    ),
    "dropout with one mask for all rows": (
        "dropout",
        dropout_by(multiplied, lambda rng, shape, p: np.broadcast_to(rng.random(shape[-1:]) >= p, shape)),
        "not independent",
    ),
    "dropout that keeps 1% too few": (
        "dropout",
        dropout_by(multiplied, lambda rng, shape, p: rng.random(shape) >= p + 0.04 * p * (1 - p)),
        "should be",
    ),
}


@pytest.mark.parametrize(
    ("name", "which"),
    [pytest.param(name, which, marks=[pytest.mark.sweep] * which) for name in HONEST for which in (0, 1)],
)
def test_an_honest_formula_passes(name, which, sweep):
    def wanted(case):
        # A window at a time is too slow for the long ones.
        whole = sweep and not (name.startswith("pool2d") and not small(case))
        return whole or of_values(case)

    for dtype in ("float32", "float64", "bfloat16") if sweep else [("float32", "bfloat16")[which]]:
        assert not list(failures(name, plain(name, HONEST[name][which]), dtype, wanted))


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_formula_fails_and_is_named(fault):
    name, function, words = WRONG[fault]
    assert any(words in message for _, message in failures(name, plain(name, function), "float32"))


def test_a_running_sum_of_two_million_squares_passes():
    def norm(x, *_):
        return np.sqrt(np.add.accumulate(x**2, dtype=np.float32)[-1])

    case = Case("p_norm", "long", {"x": Generated((1 << 21,))}, generated=True)
    for kernel, verdict in ((norm, "pass"), (lambda x, *_: norm(x[: x.size // 32 * 31]), "fail")):
        backend = Backend("under-test")
        backend.kernel(case.kernel, ["float32"])(plain(case.kernel, kernel))
        assert Trial(backend, SPECS[case.kernel], case, "float32", Settings()).run().verdict == verdict


def test_a_power_of_a_broadcast_base_that_is_not_finite_is_judged():
    assert not list(failures("elementwise_pow", numpy_kernel("elementwise_pow"), "float32", of_values))
