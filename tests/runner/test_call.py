import numpy as np
import pytest

from phi_run.backends import Backend, Coo, InvalidArgument, Unimplemented, Unsupported
from phi_run.runner import call

X, Y = np.arange(6.0).reshape(2, 3), np.ones(3)


def test_outputs_come_in_order_with_none_for_the_unwanted():
    dx, dy = call("add_grad", backend="cpu", outputs=["dy"], x=X, y=Y, dout=X)
    assert dx is None and dy.tolist() == [3, 5, 7]


def test_a_view_is_made_contiguous_and_a_single_output_is_bare():
    assert call("mv", x=X.T, vec=np.ones(2)).tolist() == [3, 5, 7]


def test_scalars_are_rounded_to_float32_and_defaults_are_filled_in():
    backend = Backend("echo")
    backend.kernel("addmm_coo_dense", ["float64"])(lambda ctx, input, x, y, beta, alpha: (beta, alpha))
    arguments = {"input": X, "x": Coo(np.zeros((2, 0), np.int64), np.zeros(0), (2, 2)), "y": X}
    assert call("addmm_coo_dense", backend=backend, alpha=0.1, **arguments) == (1.0, float(np.float32(0.1)))
    with pytest.raises(Unimplemented, match="Not support CPU kernel"):
        call("addmm_coo_dense", **arguments)


@pytest.mark.parametrize(
    ("error", "arguments"),
    [
        (InvalidArgument, {"x": X, "vec": np.ones(2)}),
        (InvalidArgument, {"x": X, "vec": Y.astype(np.float32)}),
        (InvalidArgument, {"x": X}),
        (Unsupported, {"x": X.astype(np.float16), "vec": Y.astype(np.float16)}),
        (TypeError, {"x": X, "vec": Y, "axis": 0}),
    ],
)
def test_refusals(error, arguments):
    with pytest.raises(error):
        call("mv", **arguments)


def test_the_dtype_is_found_where_no_input_has_it():
    assert call("arange", backend="cpu:numpy", end=3, dtype="int32").dtype == np.int32
    assert call("imag_grad", backend="cpu:numpy", dout=np.ones(1, np.float32)).dtype == np.complex64
