"""What `cuda` and `cuda:sim` say of themselves, and the device of the CUDA runtime."""

from ctypes import c_size_t, c_void_p

import numpy as np
import pytest

from phi_run.backends.dtypes import DTYPES
from phi_run.backends.emulator.device import gpu
from phi_run.backends.errors import DeviceFault

pytestmark = pytest.mark.usefixtures("cuda_extra")


def test_results_are_marked_and_have_no_limit_of_elements(phi, mv_cases):
    ran = phi("check", mv_cases(5, 20_000), "--backend", "cuda:sim", rows=True)
    assert {(row["verdict"], row["simulated"]) for row in ran.rows} == {("pass", True)} and len(ran.rows) == 2
    assert "simulated on the GPU emulator, not run on hardware" in ran.out


def test_bench_refuses_to_time_it(phi):
    ran = phi("bench", "mv", "--shape", "x=2x2", "--backend", "cuda:sim", rows=True)
    assert (ran.code, ran.rows) == (2, []) and "cuda:sim is emulated here" in ran.err


def test_cuda_without_a_card_says_why_and_never_falls_back(phi, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    ran = phi("check", "--backend", "cuda", rows=True)
    assert (ran.code, ran.rows) == (2, [])
    assert "no usable NVIDIA GPU" in ran.err and "--backend cuda:sim" in ran.err


@pytest.mark.parametrize(
    ("variable", "words"), [("NUMBA_ENABLE_CUDASIM", "NUMBA_ENABLE_CUDASIM is set"), ("NVCC", 'pip install ".[cuda]"')]
)
def test_a_wrong_environment_is_named(phi, monkeypatch, variable, words):
    monkeypatch.setenv(variable, "1")
    ran = phi("check", "--backend", "cuda:sim")
    assert ran.code == 2 and words in " ".join(ran.err.split())


@pytest.mark.parametrize("shape", [(), (0, 3), (2, 3, 5)])
def test_tensors_come_back_as_they_went(shape):
    device = gpu(emulated=True)
    for dtype in DTYPES.values():
        host = np.random.default_rng(0).integers(0, 2, shape).astype(dtype)
        back = device.download(device.upload(host))
        assert (back.shape, back.dtype, back.tobytes()) == (shape, dtype, host.tobytes())


def test_a_strided_view_keeps_its_allocation_and_no_more():
    device = gpu(emulated=True)
    view = device.view(device.upload(np.arange(12, dtype=np.int32)), 44, (2, 3), np.dtype(np.int32), (-24, -8))
    assert device.download(view).tolist() == [[11, 9, 7], [5, 3, 1]]
    address = c_void_p(view.address)
    del view
    device.cuda.cudaMemset(address, 0, c_size_t(4))
    with pytest.raises(DeviceFault, match="in memory that has been freed"):
        device.synchronize()
