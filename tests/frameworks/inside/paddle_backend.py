"""The Paddle backend, on the CPU and on the plugin device `toy`, which has only mv and mv_grad."""

import sys

import numpy as np
import pytest

from phi_run.backends import Coo, InvalidArgument, Unavailable, Unimplemented, Unsupported
from phi_run.backends.dtypes import COMPLEX, DTYPES, REAL
from phi_run.backends.paddle import load
from phi_run.backends.protocol import Context
from phi_run.conformance.execute.loading import check_backend
from phi_run.conformance.execute.subject import invoke
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.kernels.registered import SMALL, WIDE
from phi_run.runner import call

ONES = np.ones((2, 3), np.float32)


def registered(variant):
    backend = load(variant)
    check_backend(backend, SPECS)
    return backend


def test_an_unknown_device_lists_the_known_ones():
    with pytest.raises(Unavailable, match=r"no device 'npu' here; it has cpu.*, toy, toy:0"):
        load("npu")


def test_dtypes_come_from_the_registry():
    assert set(registered("toy").kernels) == {(name, dtype) for name in ("mv", "mv_grad") for dtype in REAL}
    assert {dtype for name, dtype in registered("cpu").kernels if name == "add_grad"} == set(WIDE + SMALL + COMPLEX)


@pytest.mark.parametrize(
    ("axis", "reason"), [(-1, "no add kernel for this device"), (0, r"ran the kernel on Place\(cpu\), not on toy")]
)
def test_a_fallback_to_the_cpu_is_never_a_result(monkeypatch, axis, reason):
    """The flag stops the eager call. An operator ignores the flag, and is caught by its output's place."""
    monkeypatch.setattr("phi_run.backends.paddle.registered_dtypes", lambda *_, **__: {"add": ["float32"]})
    backend = registered("toy")
    ctx, x = Context({"out": ONES.shape}, ["out"], backend.device.empty, 1), backend.device.upload(ONES)
    with pytest.raises(Unsupported, match=reason):
        invoke(backend.kernels["add", "float32"], ctx, {"x": x, "y": x, "axis": axis}, backend.device)


@pytest.mark.parametrize("variant", ["cpu", "toy"])
@pytest.mark.parametrize("shape", [(), (2, 0), (2, 3)])
@pytest.mark.parametrize("dtype", DTYPES.values(), ids=DTYPES)
def test_a_round_trip_keeps_every_bit(variant, shape, dtype):
    """Or the dtype is refused. A kernel gets int4 as bytes."""
    device, data = load(variant).device, np.arange(np.prod(shape)).astype(dtype).reshape(shape)
    if dtype.name in ("int4", "uint16"):
        for make in (lambda: device.upload(data), lambda: device.empty(shape, dtype)):
            with pytest.raises(Unsupported, match=f"has no tensors of {dtype}"):
                make()
        return
    tensor = device.upload(data)
    assert device.numpy_dtype(tensor.dtype) == dtype and (not data.size or tensor.place._equals(device.place))
    back = device.download(tensor)
    assert (back.shape, back.dtype, back.tobytes()) == (shape, dtype, data.tobytes())


def test_a_subset_of_the_outputs_honours_axis():
    dout = np.arange(4, dtype=np.float32).reshape(2, 2)
    dx, dy = call("add_grad", backend="paddle", outputs=["dy"], x=dout, y=dout[0], dout=dout, axis=0)
    assert dx is None and dy.tolist() == [1, 5]


def test_refusals_are_paddles_own():
    with pytest.raises(InvalidArgument, match=r"Broadcast dimension mismatch"):
        call("add", backend="paddle", x=ONES, y=np.ones(2, np.float32))
    x = Coo(np.array([[0], [1]]), np.ones(1, np.float32), (2, 2))
    with pytest.raises(Unimplemented, match=r"Not support CPU kernel of 'sparse\.addmm' now\."):
        call("addmm_coo_dense", backend="paddle", input=ONES, x=x, y=ONES)
    with pytest.raises(Unsupported, match="paddle has no empty_like_coo"):
        call("empty_like_coo", backend="paddle", x=x)


def test_torch_is_not_imported():
    load("cpu")
    assert "torch" not in sys.modules
