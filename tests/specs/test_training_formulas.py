"""For the kernels of a training step: other right formulas pass, and wrong ones fail with their cause named."""

from math import prod

import numpy as np
import pytest
from scipy import special

from phi_run.backends.numpy import conv, creation, matmul, norm, optimizer, ranking, repeats, softmax

from .judging import cases_of, failures, plain, small


def split_k(x, y, transpose_x, transpose_y):
    x, y = (each.mT if flag and each.ndim > 1 else each for each, flag in ((x, transpose_x), (y, transpose_y)))
    y = np.moveaxis(y, max(y.ndim - 2, 0), 0)
    lanes = (x[..., lane::3] @ np.moveaxis(y[lane::3], 0, max(y.ndim - 2, 0)) for lane in (2, 1, 0))
    return sum(lanes)


def cut_to_tf32(array):
    return (np.ascontiguousarray(array).view(np.uint32) & 0xFFFFE000).view(np.float32).reshape(array.shape)


def tap_by_tap(x, w, *attrs):
    """It never multiplies by the padding."""
    unfolded, inside = conv.Unfolded(x, w, *attrs), conv.Unfolded(np.ones_like(x), w, *attrs)
    windows, real, groups = unfolded.windows(unfolded.padded), inside.windows(inside.padded), attrs[4]
    out = np.zeros((len(x), groups, len(w) // groups, *windows.shape[4:]), x.dtype)
    for i, j in np.ndindex(w.shape[2:]) if w.size and len(x) else ():
        taps = windows[:, :, i, j].reshape(len(x), groups, w.shape[1], *out.shape[3:])
        share = np.einsum("ngchw,goc->ngohw", taps, w[:, :, i, j].reshape(groups, -1, w.shape[1]))
        out += np.where(real[0, 0, i, j], share, 0)
    return out.reshape(len(x), len(w), *out.shape[3:]).transpose(np.argsort(unfolded.order))


def batch_norm_by(statistics, running=lambda old, new, momentum, count, _: old + (1 - momentum) * (new - old)):
    def batch_norm(x, mean, variance, scale, bias, is_test, momentum, epsilon, layout, frozen, trainable):
        axes, beside = norm._channels(x, layout)
        m, v, count = mean, variance, np.float32(prod(x.shape[at] for at in axes))
        if not (frozen or (is_test and not trainable)):
            m, v = statistics(x, axes)
            mean, variance = running(mean, m, momentum, count, False), running(variance, v, momentum, count, True)
        inverse = np.sqrt(1 / (v + epsilon))
        gain = inverse * (1 if scale is None else scale)
        shift = (0 if bias is None else bias) - m * gain
        return x * gain.reshape(beside) + shift.reshape(beside), mean, variance, m, inverse, None

    return batch_norm


def two_passes(x, axes):
    mean = norm._mean(x, axes)
    return mean.ravel(), norm._mean(np.square(x - mean), axes).ravel()


def running_variance_over(divisor):
    def running(old, new, momentum, count, spread):
        return momentum * old + (1 - momentum) * new * (count / divisor(count) if spread and count > 1 else 1)

    return batch_norm_by(two_passes, running)


def adam_with(larger):
    def adam(*given):
        given = list(given)
        if not given[-1] or (given[9] is not None and given[9][0]):
            return optimizer.adam(*given)
        _, first, second, _, *powers, _ = optimizer.adam(*given)
        peak, weights = larger(second, given[5]), given[8] if given[-3] else given[0]
        step = given[2].flat[0] / (1 - given[6][0]) * first / (np.sqrt(peak) / np.sqrt(1 - given[7][0]) + given[12])
        return weights - step, first, second, peak, *powers, weights - step

    return adam


def one_pass(x, axes):
    mean = norm._mean(x, axes).ravel()
    return mean, norm._mean(x * x, axes).ravel() - mean * mean


def batch_norm_grad_by_sums(
    x, scale, bias, mean, variance, m, r, _, up, momentum, epsilon, layout, test, frozen, trainable
):
    (axes, beside), frozen = norm._channels(x, layout), frozen or (test and not trainable)
    m, r = (each.reshape(beside) for each in ((mean, (variance + epsilon) ** -0.5) if frozen else (m, r)))
    total, moment = up.sum(axes, keepdims=True), (up * (x - m)).sum(axes, keepdims=True) * r
    gain, count = r * (1 if scale is None else scale.reshape(beside)), max(prod(x.shape[at] for at in axes), 1)
    return gain * (up if frozen else up - total / count - (x - m) * (r * moment / count)), moment.ravel(), total.ravel()


def entropy_by(logs_of, ignores=True):
    def entropy(x, label, soft, use_softmax, stable, ignored, axis):
        logs = logs_of(x, axis) if use_softmax else np.log(x)
        chances = softmax.softmax(x, axis) if use_softmax else x
        if soft:
            return chances, np.where(label == 0, 0, -label * logs).sum(axis, keepdims=True)
        kept = (label != ignored) if ignores else (label >= 0)
        return chances, np.where(kept, -np.take_along_axis(logs, label.clip(0, x.shape[axis] - 1), axis), 0)

    return entropy


def by_logsumexp(x, axis):
    peak = x.max(axis, keepdims=True, initial=-np.inf)
    return x - (peak + np.log(np.exp(x - peak).sum(axis, keepdims=True)))


def momentum_by(step):
    def momentum(param, grad, velocity, rate, master, mu, nesterov, method, coeff, mixed, rescale):
        weights, rate = master if mixed else param, rate.flat[0]
        grad = rescale * grad + coeff * weights if method else rescale * grad
        moved = velocity * mu + grad
        weights = step(weights, rate, grad, mu, velocity, moved) if nesterov else weights - moved * rate
        return weights, moved, weights

    return momentum


def last_of_ties(x, k, axis, largest, ordered):
    if not x.ndim:
        return ranking.topk(x, k, axis, largest, ordered)
    out, places = ranking.topk(np.flip(x, axis), k, axis, largest, ordered)
    return (each if ordered else np.flip(each, axis) for each in (out, x.shape[axis] - 1 - places))


def first_match(x, k, axis, largest, ordered):
    """Each value is looked up again, so equal ones get one place."""
    out, places = ranking.topk(x, k, axis, largest, ordered)
    if axis != -1 or not 0 < x.size < 5000 or not x.ndim or np.isnan(x).any():
        return out, places
    return out, (out[..., None] == x[..., None, :]).argmax(-1)


def drawing(draw):
    def gaussian(shape, mean, std, seed, dtype):
        return mean + std * draw(np.random.default_rng(seed or None), shape)

    return gaussian


def box_muller(rng, shape):
    radius, turn = (1 - rng.random(shape, np.float32) for _ in range(2))
    return np.sqrt(-2 * np.log(radius)) * np.cos(np.float32(2 * np.pi) * turn)


def unscaling(bad):
    return lambda xs, scale: ([x * (1 / scale[0]) for x in xs], np.array([bad(xs)]))


def overwriting_pad(x, up, paddings, mode, value, layout):
    if mode == "constant":
        return repeats.pad3d_grad(x, up, paddings, mode, value, layout)
    x_grad = np.zeros(x.size, up.dtype)
    x_grad[repeats.pad3d(np.arange(x.size).reshape(x.shape), paddings, mode, value, layout)] = up
    return x_grad.reshape(x.shape)


def gate(x, y):
    x, y = np.split(x, 2, -1) if y is None else (x, y)
    return x * y * special.expit(x)


HONEST = {
    "matmul": split_k,
    "conv2d": tap_by_tap,
    "batch_norm": batch_norm_by(two_passes),
    "batch_norm_grad": batch_norm_grad_by_sums,
    "log_softmax": by_logsumexp,
    "cross_entropy_with_softmax": entropy_by(by_logsumexp),
    "momentum": momentum_by(lambda w, rate, g, mu, old, new: w - rate * g - rate * mu * new),
    "topk": last_of_ties,
    "swiglu": gate,
    "gaussian": drawing(box_muller),
    "uniform": lambda shape, dtype, low, high, seed: (
        low + (high - low) * np.random.default_rng(seed or None).random(shape, np.float32)
    ),
    "check_finite_and_unscale": unscaling(lambda xs: not all(np.isfinite(x).all() for x in xs)),
}
WRONG = {
    "matmul in TF32": (
        "matmul",
        lambda x, y, *flags: matmul.matmul(cut_to_tf32(x), cut_to_tf32(y), *flags),
        "--allow tf32",
    ),
    "a flipped filter": ("conv2d", lambda x, w, *attrs: conv.conv2d(x, w[..., ::-1, ::-1], *attrs), "elements are off"),
    "a running variance over n − 1/2": ("batch_norm", running_variance_over(lambda n: n - 0.5), "variance_out"),
    "a running variance over n + 1": ("batch_norm", running_variance_over(lambda n: n + 1), "variance_out"),
    "a batch normalised by its variance over n − 1": (
        "batch_norm",
        batch_norm_by(lambda x, axes: (two_passes(x, axes)[0], x.var(axes, ddof=1))),
        "n − 1",
    ),
    "a maximum that makes 0 of NaN": (
        "adam",
        adam_with(lambda new, old: np.nan_to_num(np.maximum(new, old), posinf=np.inf)),
        "got 0",
    ),
    "PyTorch's momentum": (
        "batch_norm",
        batch_norm_by(two_passes, lambda old, new, m, *_: (1 - m) * old + m * new),
        "momentum weighted the batch",
    ),
    "a variance in one pass": ("batch_norm", batch_norm_by(one_pass), "elements are off"),
    "the logarithm of softmax": ("log_softmax", lambda x, axis: np.log(softmax.softmax(x, axis)), "got -inf"),
    "ignore_index as a class": (
        "cross_entropy_with_softmax",
        entropy_by(by_logsumexp, False),
        "ignore_index were counted",
    ),
    "Nesterov by the old velocity": (
        "momentum",
        momentum_by(lambda w, rate, g, mu, old, new: w - rate * (g + mu * old)),
        "use_nesterov=False",
    ),
    "sgd without master weights": ("sgd", lambda *given: optimizer.sgd(*given[:4], False), "multi_precision=False"),
    "one place for equal elements": ("topk", first_match, "indices"),
    "a gaussian cut at three deviations": (
        "gaussian",
        drawing(lambda rng, s: rng.normal(size=s).clip(-3, 3)),
        "should be",
    ),
    "a gaussian 3% too narrow": ("gaussian", drawing(lambda rng, s: rng.normal(0, 0.97, s)), "should be"),
    "a block of draws that repeats": (
        "uniform",
        lambda shape, *attrs: np.resize(creation.uniform([65536], *attrs), shape),
        "not independent",
    ),
    "a seed of 0 that is fixed": ("uniform", lambda *attrs: creation.uniform(*attrs[:4], attrs[4] or 1), "second call"),
    "unscaling that misses NaN": (
        "check_finite_and_unscale",
        unscaling(lambda xs: any(np.isinf(x).any() for x in xs)),
        "off",
    ),
    "unscaling that forgets earlier tensors": (
        "check_finite_and_unscale",
        unscaling(lambda xs: not np.isfinite(xs[-1]).all()),
        "found_infinite",
    ),
    "reflected padding that overwrites": ("pad3d_grad", overwriting_pad, "overwrote the one before"),
    "a triangle by multiplication": ("tril", lambda x, k: x * np.tri(*x.shape[-2:], k, x.dtype), "keep its sign"),
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_formula_passes(name, sweep):
    def wanted(case):
        return sweep or (small(case) and len(case.name) % 4 == 0)

    for dtype in ("float32", "float64", "bfloat16") if sweep else ["float32"]:
        assert not list(failures(name, plain(name, HONEST[name]), dtype, wanted))


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_cudnns_running_variance_passes_written_cases_and_probes(dtype):
    kernel = plain("batch_norm", running_variance_over(lambda n: n - 1))
    assert not list(failures("batch_norm", kernel, dtype, small))


@pytest.mark.parametrize("larger", [np.fmax, np.maximum, lambda new, old: np.where(new > old, new, old)])
def test_amsgrad_may_skip_a_nan_or_keep_it(larger):
    def wanted(case):
        return small(case) and case.attrs.get("amsgrad") and case.name.startswith(("special", "nans"))

    assert any(map(wanted, cases_of("adam")))
    assert not list(failures("adam", plain("adam", adam_with(larger)), "float32", wanted))


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_formula_fails_and_is_named(fault):
    name, function, words = WRONG[fault]
    assert any(words in message for _, message in failures(name, plain(name, function), "float32"))
