"""Where an output lies is part of its result."""

import numpy as np
import pytest

from phi_run.conformance.inputs.scope import Scope
from phi_run.conformance.kernels import SPECS

from .judging import failures, numpy_kernel, small


def first_failure(name, kernel):
    return next(failures(name, kernel, "float32", lambda case: case.generated and small(case)))[1]


@pytest.mark.parametrize("name", ["as_strided", "view_shape", "tensor_unfold"])
def test_a_copy_is_no_view(name):
    right = numpy_kernel(name)
    assert "must be a view of input" in first_failure(name, lambda ctx, **arguments: right(ctx, **arguments).copy())


def test_a_view_that_takes_its_input_for_contiguous_fails():
    def flat(ctx, x, index, dim):
        whole = np.lib.stride_tricks.as_strided(x, strides=np.empty(x.shape, x.dtype).strides)
        return np.moveaxis(whole, dim, 0)[index, ...]

    assert first_failure("index_select_strided", flat)


def test_the_views_of_a_buffer_lie_in_it():
    def apart(ctx, **arguments):
        views, fused = numpy_kernel("coalesce_tensor")(ctx, **arguments)
        return views, fused.copy()

    assert "must be a view of fused_output" in first_failure("coalesce_tensor", apart)


@pytest.mark.parametrize("slip", ["offset", "gaps"])
def test_a_strided_copy_writes_at_its_offset_and_nowhere_else(slip):
    def wrong(ctx, input, dims, out_stride, offset):
        memory = ctx.empty(offset + 4 + 4 * int(np.dot(dims, out_stride)), np.uint8)
        if slip == "gaps":
            memory[...] = 0
        out = np.ndarray(dims, input.dtype, memory, offset * (slip != "offset"), [4 * each for each in out_stride])
        out[...] = input
        return out

    assert "must have the strides" in first_failure("strided_copy", wrong)


def test_add_raw_is_judged_as_add_unless_it_is_named():
    registered = {"add", "add_raw", "sum_raw"}
    assert set(Scope(SPECS).kernels(registered, core=False)) == {"add", "sum_raw"}
    assert Scope(SPECS, ["add_raw"]).kernels(registered, core=False) == ["add_raw"]
