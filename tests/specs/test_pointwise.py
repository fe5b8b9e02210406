"""Pointwise kernels as others write them: right formulas pass, and tempting wrong ones fail."""

from math import log

import numpy as np
import pytest
from scipy import special

from phi_run.backends import InvalidArgument
from phi_run.runner import call

from .judging import failures, of_values, plain


def logistic(x):
    return 1 / (1 + np.exp(-x))


HONEST = {
    "sigmoid": lambda x: 0.5 * np.tanh(0.5 * x) + 0.5,
    "silu": lambda x: x / (1 + np.exp(-x)),
    "swish_grad": lambda x, up: up * (x * logistic(x) + logistic(x) * (1 - x * logistic(x))),
    "softplus": lambda x, beta, limit: np.where(beta * x > limit, x, np.log(1 + np.exp(beta * x)) * (1 / beta)),
    "logsigmoid": lambda x: np.minimum(x, 0) - np.log1p(np.exp(-np.abs(x))),
    "elu": lambda x, alpha: np.where(x > 0, x, alpha * np.exp(x) - alpha),
    "hardswish": lambda x: x * np.clip(x * (1 / 6) + 0.5, 0, 1),
    "exp": lambda x: np.exp2(x * (1 / log(2))),
    "log2": lambda x: np.log(x) * (1 / log(2)),
    "rsqrt": lambda x: np.sqrt(x) ** -1,
    "tan": lambda x: np.sin(x) / np.cos(x),
    "tanh_shrink_grad": lambda x, up: up - up / np.cosh(x) ** 2,
    "asin_grad": lambda x, up: up / np.sqrt((1 - x) * (1 + x)),
    "atan2_grad": lambda x, y, up: (up * (y / (x * x + y * y)), -up * (x / (x * x + y * y))),
    "reciprocal_grad": lambda out, up: -up * out * out,
    "lerp": lambda x, y, weight: x * (1 - weight) + y * weight,
    "softshrink": lambda x, gap: np.sign(x) * np.maximum(np.abs(x) - gap, 0),
}
WRONG = {
    "expm1": lambda x: np.exp(x) - 1,
    "log1p": lambda x: np.log(1 + x),
    "sigmoid": lambda x: np.exp(x) / (1 + np.exp(x)),
    "logsigmoid": lambda x: np.log(logistic(x)),
    "softplus": lambda x, beta, limit: np.log1p(np.exp(beta * x)) / beta,
    "sinh": lambda x: (np.exp(x) - np.exp(-x)) / 2,
    "asinh": lambda x: np.log(x + np.sqrt(x * x + 1)),
    "sin": lambda x: np.sin(np.fmod(x, 6.2832)),
    "erf": lambda x: np.tanh(1.12838 * x + 0.10278 * x**3),
    "lgamma": lambda x: np.log(np.abs(special.gamma(x))),
    "hardswish": lambda x: x * np.clip(x + 3, 0, 6) * 0.16667,
    "leaky_relu_grad": lambda x, up, alpha: np.where(x > 0, up, alpha * up),
    "hardtanh_grad": lambda x, up, low, high: np.where((x >= low) & (x <= high), up, 0),
    "clip_grad": lambda x, up, low, high: np.where((x > low) & (x < high), up, 0),
    "abs": lambda x: np.where(x < 0, -x, x),
    "abs_grad": lambda x, up: np.where(x < 0, -up, up),
    "rint": lambda x: np.copysign(np.floor(np.abs(x) + 0.5), x),
    "trunc": lambda x: np.where(np.isfinite(x), np.copysign(x.astype(np.int32), x), x),
    "remainder": np.fmod,
    "floor_divide": lambda x, y: np.trunc(x / y),
    "minimum": np.fmin,
    "fmax": np.maximum,
    "copysign": lambda x, y: np.where(y < 0, -np.abs(x), np.abs(x)),
    "equal": lambda x, y: (np.abs(x - y) < 1e-8) | (x == y),
    "greater_equal": lambda x, y: ~(x < y),
    "elementwise_pow": lambda x, y: np.exp(y * np.log(x)),
    "pow": lambda x, factor: np.abs(x) ** factor,
    "atan2": lambda x, y: np.arctan(x / y),
    "where": lambda condition, x, y: condition * x + ~condition * y,
}
WRONG_IN_INTEGERS = {
    "divide": np.floor_divide,
    "less_than": lambda x, y: x - y < 0,
    "fmax": lambda x, y: np.fmax(x.astype(float), y.astype(float)),
    "bitwise_left_shift": lambda x, y, arithmetic: x << (y & 63),
    "logical_and": lambda x, y: (x & y) != 0,
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_formula_passes(name, sweep):
    for dtype in ("float32", "float64", "bfloat16") if sweep else ["float32"]:
        wanted = lambda case: sweep or of_values(case)  # noqa: E731
        assert not list(failures(name, plain(name, HONEST[name]), dtype, wanted))


@pytest.mark.parametrize(
    ("name", "dtype"), [*((n, "float32") for n in WRONG), *((n, "int64") for n in WRONG_IN_INTEGERS)]
)
def test_a_wrong_formula_fails_a_probe(name, dtype):
    kernel = plain(name, (WRONG if dtype == "float32" else WRONG_IN_INTEGERS)[name])
    assert next(failures(name, kernel, dtype, lambda case: case.generated), None)


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("divide", {"x": np.int32([1]), "y": np.int32([0])}, "y holds a 0"),
        ("pow", {"x": np.int32([2]), "factor": -1}, "only a whole power"),
        ("clip", {"x": np.float32([2]), "min": 1, "max": 0}, "above max"),
    ],
)
def test_arguments_that_break_a_rule_are_refused(name, arguments, words):
    with pytest.raises(InvalidArgument, match=words):
        call(name, backend="cpu:numpy", **arguments)
