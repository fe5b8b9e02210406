"""The float64 reference is good enough, by mpmath, and a radius holds what float32 really does."""

import mpmath
import numpy as np
import pytest

from phi_run.backends.dtypes import DTYPES
from phi_run.conformance.numerics import functions, library
from phi_run.conformance.numerics.allowances import Allowance
from phi_run.conformance.numerics.arithmetic import Arithmetic
from phi_run.conformance.numerics.values import Value

#: Where mpmath has another name, or no such function.
EXACT = {
    "log2": lambda x: mpmath.log(x, 2),
    "exp2": lambda x: mpmath.power(2, x),
    "lgamma": lambda x: mpmath.log(abs(mpmath.gamma(x))),
    "trigamma": lambda x: mpmath.polygamma(1, x),
    "i0e": lambda x: mpmath.besseli(0, x) * mpmath.exp(-abs(x)),
    "i1e": lambda x: mpmath.besseli(1, x) * mpmath.exp(-abs(x)),
    "rsqrt": lambda x: 1 / mpmath.sqrt(x),
}
LIBRARY = {name: each for name, each in vars(library).items() if isinstance(each, library.Library)}
RNG = np.random.default_rng(0)
POINTS = np.concatenate([RNG.standard_normal(40) * scale for scale in (1e-9, 0.01, 1, 6, 60)])


def ball(formula, *arrays, dtype="float64", allow=()):
    with Arithmetic(DTYPES[dtype], allow=frozenset(allow)).in_force():
        return formula(*(Value.of_array(np.asarray(each, dtype)) for each in arrays)).ball


@pytest.mark.parametrize("name", LIBRARY)
def test_the_references_own_error_is_within_half_its_radius(name):
    points = POINTS[(LIBRARY[name].low < POINTS) & (LIBRARY[name].high > POINTS)]
    points = points if len(points) > 20 else LIBRARY[name].low + np.abs(POINTS)
    found, exact = ball(LIBRARY[name], points), EXACT.get(name) or getattr(mpmath, name)
    with mpmath.workdps(40):
        errors = [abs(exact(mpmath.mpf(x)) - mpmath.mpf(y)) for x, y in zip(points, found.centre, strict=True)]
    assert all(error <= radius / 2 for error, radius in zip(errors, found.radius, strict=True))


@pytest.mark.parametrize(("name", "exact"), [("power", mpmath.power), ("atan2", mpmath.atan2)])
def test_a_function_of_two_operands_is_within_half_its_radius(name, exact):
    first, second = np.abs(POINTS), RNG.permutation(POINTS).clip(-20, 20)
    found = ball(getattr(library, name), first, second)
    with mpmath.workdps(40):
        errors = [abs(exact(x, y) - mpmath.mpf(z)) for x, y, z in zip(first, second, found.centre, strict=True)]
    assert all(error <= radius / 2 for error, radius in zip(errors, found.radius, strict=True))
    assert (found.radius < 1e-12 * np.abs(found.centre)).all()


@pytest.mark.parametrize("s", [2, 3, 7])
def test_zeta_is_within_half_its_radius_on_both_sides_of_zero(s):
    found = ball(lambda x: library.zeta(s, x), POINTS[::4])
    with mpmath.workdps(40):
        exact = (abs(mpmath.polygamma(s - 1, x)) / mpmath.factorial(s - 1) for x in POINTS[::4])
        errors = [abs(x - abs(mpmath.mpf(y))) for x, y in zip(exact, found.centre, strict=True)]
    assert all(error <= radius / 2 for error, radius in zip(errors, found.radius, strict=True))
    assert (found.radius < 1e-9 * np.abs(found.centre)).all()


def test_gammaincc_is_within_half_its_radius():
    first, second = np.abs(POINTS[::2]), np.abs(RNG.permutation(POINTS)[::2])
    found = ball(library.gammaincc, first, second)
    with mpmath.workdps(40):
        exact = (mpmath.gammainc(a, x, regularized=True) for a, x in zip(first, second, strict=True))
        errors = [abs(x - mpmath.mpf(y)) for x, y in zip(exact, found.centre, strict=True)]
    assert all(error <= radius / 2 for error, radius in zip(errors, found.radius, strict=True))
    assert (found.radius < 1e-11).all()


def test_signs_count_in_power_and_atan2():
    powers = ball(library.power, [-2, -2, 0, np.nan], [3, 0.5, 0, 0], dtype="float32")
    assert np.array_equal(powers.centre, [-8, np.nan, 1, 1], equal_nan=True) and powers.radius.max() < 1e-4
    angles = ball(library.atan2, [0.0, -0.0, 0.0], [-1, -1, -0.0], dtype="float32")
    assert angles.centre.tolist() == [np.pi, -np.pi, np.pi] and angles.radius.max() < 1e-5


def test_a_radius_that_spans_a_wave_or_a_pole_holds_all_of_it():
    # One rounding of this is a whole period, so that both ends agree with the centre.
    wave = ball(library.sin, [2 * np.pi * 2**24], dtype="float32")
    assert 1 + wave.size <= wave.radius <= 2
    assert np.isinf(ball(library.tan, [np.pi / 2, 1.57], dtype="float32").radius).tolist() == [True, False]


def test_a_radius_holds_float32_arithmetic_and_is_not_far_above_it():
    def formula(x, y):
        return (x * y - 0.3) / (1 + x * x) + y

    x, y = RNG.standard_normal((2, 4000), np.float32)
    found = ball(formula, x, y, dtype="float32")
    shares = np.abs(formula(x, y) - found.centre) / found.radius
    assert 0.1 < shares.max() <= 1


def test_special_values():
    quotient = ball(lambda x, y: x / y, [1, 0, np.nan, np.inf], [0, 0, 1, np.inf])
    assert np.array_equal(quotient.centre, [np.inf, np.nan, np.nan, np.nan], equal_nan=True)
    assert quotient.radius.tolist() == [0, 0, 0, np.inf]
    saturated = ball(lambda x: library.tanh(x * x * x), [1e30], dtype="float32")
    assert saturated.centre == 1 and saturated.radius < 1e-5 and not np.any(saturated.spill)


def test_rounding_may_decide_a_comparison_but_not_of_exact_numbers():
    computed = ball(lambda x: functions.where(x / 3 > 1, 1, 0), [3, 4], dtype="float32")
    assert np.broadcast_to(computed.radius, 2).tolist() == [1, 0]
    assert not np.any(ball(lambda x: functions.where(x > 3, 1, 0), [3, 4], dtype="float32").radius)


def test_fast_math_has_the_error_of_the_intrinsic():
    plain, fast = (ball(library.tanh, [0.5], dtype="float32", allow=allow) for allow in ((), [Allowance.FAST_MATH]))
    assert plain.radius < 1e-6 and 2.0**-11 * np.tanh(0.5) < fast.radius < 1e-3
