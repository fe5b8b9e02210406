"""Paths that the default suite takes in one dtype, or not at all."""

import numpy as np
import pytest

from phi_run.backends.cpu import blocks, grouping, memory, short_rows
from phi_run.backends.cpu.division import reciprocal
from phi_run.runner import call


@pytest.mark.parametrize("dtype", ["float32", "float64", "float16", "int8", "bool", "complex64"])
def test_short_rows_of_each_width(bind, dtype):
    rows = short_rows.SHORT_ROWS + 3
    for width in (2, 3, 4, 7, 8, 9, 17, 31, 32):
        dout = f"{{shape: [{rows}, {width}], draw: special}}"
        bound = bind(
            "add_grad", f"inputs: {{x: {dout}, y: {{shape: [{rows}, 1]}}, dout: {dout}}}, outputs: [dy]", dtype
        )
        assert bound.fault(bound.run(threads=2)) is None


def test_a_nan_stays_in_its_short_row():
    dout = np.ones((short_rows.SHORT_ROWS, 3), np.float32)
    dout[1::2, 0] = np.nan
    _, dy = call("add_grad", outputs=["dy"], x=dout, y=dout[:, :1].copy(), dout=dout)
    assert (dy[::2] == 3).all() and np.isnan(dy[1::2]).all()


@pytest.mark.parametrize("width", [16 * blocks.LEAST_COLUMNS - 1, 16 * blocks.LEAST_COLUMNS + 1])
def test_many_threads_split_few_rows_into_strips(bind, width):
    bound = bind("mv_grad", f"inputs: {{x: {{shape: [31, {width}]}}}}", "float64")
    assert bound.fault(bound.run(threads=16)) is None


@pytest.mark.parametrize("layout", ["coo", "csr"])
def test_slots_of_int64(bind, monkeypatch, layout):
    monkeypatch.setattr(grouping, "NARROW_SLOTS", 0)
    monkeypatch.setattr(grouping, "_plan", grouping._plan.__wrapped__)
    bound = bind(f"addmm_{layout}_dense_grad", "inputs: {x: {shape: [3, 40, 50], nnz: 900, index_dtype: int32}}")
    assert grouping._plan(1, (3, 40, 50), 900, True)[0] == np.int64
    assert bound.fault(bound.run()) is None


def test_a_large_output_starts_on_a_huge_page():
    x, y = np.arange(memory.FRESH_BYTES // 4096, dtype=np.float32)[:, None], np.arange(1024, dtype=np.float32)
    out = call("add", x=x, y=y)
    assert out.ctypes.data % memory.HUGE_PAGE == 0 and out.flags.c_contiguous
    assert np.array_equal(out, x + y)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_every_half_is_widened_and_rounded_as_numpy_does(dtype):
    x = np.arange(1 << 16, dtype=np.uint16).view(dtype)
    for y in (np.zeros_like(x), x, np.roll(x, 1), np.random.default_rng(0).permutation(x)):
        with np.errstate(all="ignore"):
            expected = (x.astype(np.float32) + y.astype(np.float32)).astype(dtype).astype(np.float32)
            np.testing.assert_array_equal(call("add", backend="cpu:full", x=x, y=y).astype(np.float32), expected)


@pytest.mark.parametrize("divisor", [1, 2, 3, 7, 5000, 2**31 - 1, 2**32 + 1, 2**62, 2**63 - 1])
def test_a_reciprocal_is_exact_below_2_to_the_63(divisor):
    multiplier, shift = reciprocal(divisor)
    last = (2**63 - 1) // divisor * divisor
    for dividend in (0, divisor - 1, divisor, last - 1, last, 2**63 - 1):
        assert 2 * dividend * (multiplier % 2**64) >> 64 + shift == dividend // divisor
