"""The reference's arithmetic, against exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from phi_run.conformance.numerics.terms import BLOCK, Rows, blocks, terms

NUMBERS = st.floats(-1e30, 1e30).filter(lambda value: value == 0 or abs(value) > 1e-30)


def whole(stated, paired=True):
    return stated.evaluate(tuple(slice(0, extent) for extent in stated.shape), paired)


@seed(0)
@settings(max_examples=150, database=None, deadline=None)
@given(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=20), st.sampled_from([1.0, 0.3, -1.5]))
def test_a_sum_of_products_is_far_more_precise_than_float64(pairs, scalar):
    left, right = np.array(pairs).T
    exact = [Fraction(a) * Fraction(b) * Fraction(scalar) for a, b in pairs]
    into = np.zeros(len(pairs), np.int64)
    for stated in (terms(scalar, left, right, shape=(1,)), terms(scalar, left, right, shape=(1,), into=into)):
        total = whole(stated)
        error = Fraction(total.high.item()) + Fraction(total.low.item()) - sum(exact)
        assert abs(error) <= sum(map(abs, exact)) / 2**75


@pytest.mark.parametrize("exponent", [-1070, -1030, -1020, -1000, -975])
def test_a_product_near_underflow_is_known_to_half_the_smallest_subnormal(exponent):
    left, right = np.random.default_rng(0).normal(size=(2, 2000))
    right = np.ldexp(right, exponent)
    total = whole(terms(left, right, shape=left.shape))
    for a, b, high, low in zip(left, right, total.high, total.low, strict=True):
        exact = Fraction(a) * Fraction(b)
        assert abs(Fraction(high) + Fraction(low) - exact) <= Fraction(1, 2**1075) + abs(exact) / 2**100


def test_a_sum_longer_than_a_block_keeps_what_float64_would_lose():
    values = np.ones(3 * BLOCK + 2)
    values[0], values[-1] = 2.0**70, -(2.0**70)
    total = whole(terms(values, shape=(1,)))
    assert total.high + total.low == 3 * BLOCK


def test_scattered_rows_add_up_across_blocks():
    rng = np.random.default_rng(0)
    into, picks, table = rng.integers(0, 5, 3000), rng.integers(0, 7, 3000), rng.integers(-4, 5, (7, 40)).astype(float)
    expected = np.zeros((6, 40))
    np.add.at(expected, into, table[picks])
    assert np.array_equal(whole(terms(Rows(table, picks), shape=(6, 40), into=into)).high, expected)


def test_complex_products_are_split_into_real_ones():
    stated = terms(np.array([1 + 2j, 3 - 1j]), np.array([2 - 1j, 1j]), shape=(1,))
    assert (whole(stated.part(False)).high, whole(stated.part(True)).high) == (5, 6)


def test_infinity_and_nan_follow_ieee():
    values = np.array([[np.inf, 1, 1], [np.inf, -np.inf, 1], [1, np.nan, 1], [1, 2, 3]])
    with np.errstate(invalid="ignore"):
        total = whole(terms(values, shape=(4, 1)))
    assert np.array_equal(total.high.ravel(), [np.inf, np.nan, np.nan, 6], equal_nan=True)
    assert total.magnitude.ravel().tolist() == [2, 1, 2, 6]


@pytest.mark.parametrize("shape", [(5,), (3, 7), (2, 3, 11), (0, 4), (1, 1)])
def test_blocks_cover_each_element_once(shape):
    seen = np.zeros(shape, int)
    for block in blocks(shape, 4):
        assert seen[block].size <= 4
        seen[block] += 1
    assert (seen == 1).all()
